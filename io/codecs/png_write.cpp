// Writes PNG in strips that are filtered and compressed apart, and join into one zlib stream.

#include <algorithm>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/deflate.h"
#include "io/codecs/png_filter.h"

namespace pixref::io {
namespace {

using namespace std::string_literals;

std::string big_endian(uint32_t value) { return std::string(bytes_of(std::byteswap(value))); }

std::string chunk(std::string_view type, std::string_view body) {
  std::string bytes = big_endian(body.size());
  bytes.reserve(body.size() + 12);
  bytes.append(type).append(body);
  bytes += big_endian(crc32(std::string_view(bytes).substr(4)));
  return bytes;
}

/// `Pixel` is a word that holds four samples, with alpha at the top.
template <class Pixel>
bool is_opaque(const Image& image) {
  constexpr int kColorBits = 6 * sizeof(Pixel);
  Pixel common = std::numeric_limits<Pixel>::max();
  for (int y = 0; y < image.height(); ++y) {
    for (const Pixel pixel : image.row<Pixel>(y)) common &= pixel;
    if (~common >> kColorBits != 0) return false;
  }
  return true;
}

/// Big-endian samples, `step` bytes a pixel. Where alpha is dropped, the next pixel overwrites it.
template <class Pixel>
void pack_row(std::span<const Pixel> pixels, size_t step, uint8_t* out) {
  for (Pixel pixel : pixels) {
    if constexpr (sizeof(Pixel) == 8) {
      constexpr Pixel kLowBytes = 0x00FF00FF00FF00FF;
      pixel = (pixel & kLowBytes) << 8 | (pixel >> 8 & kLowBytes);
    }
    std::memcpy(out, &pixel, sizeof pixel);
    out += step;
  }
}

template <class Pixel>
std::vector<uint8_t> filter_rows(const Image& image, int first, int count, size_t step) {
  const size_t length = step * image.width();
  std::vector<uint8_t> row(step + length + kRowSlack);
  std::vector<uint8_t> above(row.size());
  if (first > 0) pack_row(image.row<Pixel>(first - 1), step, &above[step]);

  std::vector<uint8_t> filtered((1 + length) * count + kRowSlack);
  for (int i = 0; i < count; ++i) {
    uint8_t* line = &filtered[(1 + length) * i];
    pack_row(image.row<Pixel>(first + i), step, &row[step]);
    line[0] = std::to_underlying(RowFilter::paeth);
    paeth_filter_row(&row[step], &above[step], line + 1, length, step);
    std::swap(row, above);
  }
  filtered.resize(filtered.size() - kRowSlack);
  return filtered;
}

template <class Pixel>
void write_pixels(const Image& image, const std::function<void(std::string_view)>& sink) {
  const bool opaque = is_opaque<Pixel>(image);
  const size_t step = sizeof(Pixel) / 4 * (opaque ? 3 : 4);
  const char depth = 2 * sizeof(Pixel);
  const char color_type = opaque ? 2 : 6;
  sink(kPngSignature);
  sink(chunk("IHDR", big_endian(image.width()) + big_endian(image.height()) + depth + color_type +
                         "\0\0\0"s));

  constexpr size_t kStripBytes = 384 << 10;
  const int strip_rows = static_cast<int>(kStripBytes / image.row_bytes());
  const int strips = (image.height() + strip_rows - 1) / strip_rows;
  const auto compress = [&](int index) {
    const int first = index * strip_rows;
    const std::vector<uint8_t> filtered =
        filter_rows<Pixel>(image, first, std::min(strip_rows, image.height() - first), step);
    std::string data =
        deflate(filtered, index + 1 < strips ? Framing::inner_strip : Framing::last_strip);
    if (index == 0) data.insert(0, kZlibHeader);
    return Strip{chunk("IDAT", data), Adler32::of(filtered)};
  };
  Adler32 checksum;
  stream_strips(strips, compress, [&](const Strip& strip) {
    sink(strip.bytes);
    checksum.append(strip.checksum);
  });
  sink(chunk("IDAT", big_endian(checksum.sum)) + chunk("IEND", ""));
}

}  // namespace

void write_png(const Image& image, const std::function<void(std::string_view)>& sink) {
  if (image.format() == Format::rgba16) return write_pixels<uint64_t>(image, sink);
  write_pixels<uint32_t>(image, sink);
}

}  // namespace pixref::io
