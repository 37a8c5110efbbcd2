// PNG, after https://www.w3.org/TR/png-3/. Reading is most of a `diff` and half of a `render`. A 4K
// photograph takes this 100 ms of processor time, on two threads; libpng takes 220 and spng 250, on
// one. The tests hold it against libpng.

#include <oneapi/tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/deflate.h"
#include "io/codecs/inflate.h"
#include "io/codecs/packed_pixels.h"
#include "io/codecs/png_filter.h"

namespace pixref::io {
namespace {

struct Header {
  Size size;
  int depth = 0;  ///< Bits of a sample.
  int channels = 0;
  bool indexed = false;
  bool interlaced = false;

  size_t row_bytes(int pixels) const { return (size_t{1} * pixels * channels * depth + 7) / 8; }
};

struct Chunks {
  Header header;
  std::string_view palette;
  std::string_view transparency;
  std::string_view exif;
  std::vector<std::string_view> data;
};

Header parse_header(std::string_view chunk) {
  ByteReader in(chunk, std::endian::big);
  const uint32_t width = in.u32();
  const uint32_t height = in.u32();
  Header header{.size = checked_size(width, height), .depth = static_cast<int>(in.u8())};
  const uint32_t color_type = in.u8();
  const uint32_t methods = in.u16();
  const uint32_t interlace = in.u8();

  constexpr std::array kChannels = {1, 0, 3, 1, 2, 0, 4};
  header.channels = color_type < kChannels.size() ? kChannels[color_type] : 0;
  header.indexed = color_type == 3;
  header.interlaced = interlace == 1;
  if (header.channels == 0 || !std::has_single_bit(static_cast<unsigned>(header.depth)) ||
      header.depth < (header.channels > 1 ? 8 : 1) || header.depth > (header.indexed ? 8 : 16) ||
      methods != 0 || interlace > 1) {
    throw corrupt("its header is invalid");
  }
  return header;
}

Chunks parse_chunks(std::string_view file) {
  ByteReader in(file, std::endian::big);
  in.take(kPngSignature.size());
  Chunks chunks;
  for (bool first = true;; first = false) {
    const std::string_view chunk = in.take(size_t{4} + in.u32());
    if (crc32(chunk) != in.u32()) throw corrupt("a checksum is wrong");
    const std::string_view type = chunk.substr(0, 4);
    const std::string_view body = chunk.substr(4);
    if (first != (type == "IHDR")) throw corrupt("its header is out of place");
    if (type == "IEND") return chunks;

    if (first) {
      chunks.header = parse_header(body);
    } else if (type == "IDAT") {
      chunks.data.push_back(body);
    } else if (type == "PLTE") {
      chunks.palette = body;
    } else if (type == "tRNS") {
      chunks.transparency = body;
    } else if (type == "eXIf") {
      chunks.exif = body;
    } else if (constexpr int kAncillary = 0x20; (type[0] & kAncillary) == 0) {
      throw corrupt("it has an unknown critical chunk");
    }
  }
}

/// The pixels of one interlacing pass: a first one, and the steps to the others.
struct Grid {
  int x, y, dx, dy;

  Size within(Size size) const {
    return {(size.width - x + dx - 1) / dx, (size.height - y + dy - 1) / dy};
  }
};

constexpr std::array<Grid, 1> kWholeImage = {{{0, 0, 1, 1}}};
constexpr std::array<Grid, 7> kAdam7 = {{{0, 0, 8, 8},
                                         {4, 0, 8, 8},
                                         {0, 4, 4, 8},
                                         {2, 0, 4, 4},
                                         {0, 2, 2, 4},
                                         {1, 0, 2, 2},
                                         {0, 1, 1, 2}}};

/// Turns rows of samples into RGBA.
class Expander {
 public:
  explicit Expander(const Chunks& chunks) : header_(chunks.header) {
    ByteReader transparency(chunks.transparency, std::endian::big);
    if (header_.indexed) {
      for (ByteReader in(chunks.palette); in.rest().size() >= 3;) {
        const uint32_t alpha = transparency.rest().empty() ? 255 : transparency.u8();
        table_.push_back(in.number(3) | alpha << 24);
      }
      return;
    }
    const uint32_t largest = (1U << header_.depth) - 1;
    if (header_.channels % 2 == 1 && std::ssize(chunks.transparency) == 2 * header_.channels) {
      key_.emplace();
      for (int c = 0; c < header_.channels; ++c) (*key_)[c] = transparency.u16() & largest;
    }
    if (header_.channels == 1 && header_.depth <= 8) {
      for (uint32_t code = 0; code <= largest; ++code) {
        const uint32_t grey = code * 255 / largest;
        table_.push_back(pack_rgba(grey, grey, grey, key_ && (*key_)[0] == code ? 0 : 255));
      }
    }
  }

  /// Writes `count` pixels, each `step` pixels after the last.
  void operator()(const uint8_t* samples, int count, std::byte* out, int step) const {
    auto* pixels = reinterpret_cast<uint32_t*>(out);
    const int channels = header_.channels;
    if (header_.depth == 16) {
      spread(samples, count, reinterpret_cast<uint16_t*>(out), step);
    } else if (channels == 1) {
      look_up(samples, count, pixels, step);
    } else if (channels == 4 && step == 1) {
      std::memcpy(out, samples, sizeof(uint32_t) * count);
    } else if (channels == 3 && !key_) {
      for (int i = 0; i < count; ++i) pixels[i * step] = load<uint32_t>(samples + 3 * i) | kOpaque;
    } else {
      spread(samples, count, reinterpret_cast<uint8_t*>(out), step);
    }
  }

 private:
  void look_up(const uint8_t* samples, int count, uint32_t* out, int step) const {
    const int depth = header_.depth;
    for (int i = 0; i < count; ++i) {
      const int bit = i * depth;
      const size_t index = (samples[bit / 8] >> (8 - depth - bit % 8)) & ((1 << depth) - 1);
      if (index >= table_.size()) throw corrupt("a pixel is not in its palette");
      out[i * step] = table_[index];
    }
  }

  template <class T>
  void spread(const uint8_t* samples, int count, T* out, int step) const {
    const int channels = header_.channels;
    for (int i = 0; i < count; ++i, samples += channels * sizeof(T)) {
      const auto sample = [&](int c) { return std::byteswap(load<T>(samples + c * sizeof(T))); };
      T* pixel = out + 4 * i * step;
      pixel[0] = sample(0);
      pixel[1] = sample(channels < 3 ? 0 : 1);
      pixel[2] = sample(channels < 3 ? 0 : 2);
      pixel[3] = channels % 2 == 0 ? sample(channels - 1) : static_cast<T>(-1);
      if (key_ && std::equal(pixel, pixel + channels, key_->begin())) pixel[3] = 0;
    }
  }

  Header header_;
  std::vector<uint32_t> table_;                 ///< For a palette, or grey of up to 8 bits.
  std::optional<std::array<uint32_t, 3>> key_;  ///< The samples of the transparent colour.
};

/// Inflating and unfiltering are each serial, so one thread does each, a batch of rows apart.
void decode_grid(const Header& header, Grid grid, const Expander& expand, Inflater& inflater,
                 Image& image) {
  const Size size = grid.within(header.size);
  if (size.pixels() == 0) return;
  constexpr size_t kBatchBytes = 1 << 20;
  const size_t length = header.row_bytes(size.width);
  const size_t stride = 1 + length;
  const int batch_rows = std::min<int>(kBatchBytes / stride, size.height);
  const auto rows_from = [&](int first) { return std::min(batch_rows, size.height - first); };

  std::vector<uint8_t> batch(stride * batch_rows + kRowSlack);
  std::vector<uint8_t> next_batch(batch.size());
  std::vector<uint8_t> row(length + kRowSlack);
  std::vector<uint8_t> above(row.size());
  const auto inflate = [&](int first) {
    inflater.read({next_batch.data(), stride * rows_from(first)});
  };
  const auto unfilter = [&](int first) {
    for (int i = 0; i < rows_from(first); ++i) {
      const uint8_t* line = &batch[stride * i];
      unfilter_row(RowFilter{line[0]}, line + 1, above.data(), row.data(), length,
                   header.row_bytes(1));
      const auto out = image.row(grid.y + (first + i) * grid.dy);
      expand(row.data(), size.width, &out[grid.x * bytes_per_pixel(image.format())], grid.dx);
      std::swap(row, above);
    }
  };

  inflate(0);
  for (int first = 0; first < size.height; first += batch_rows) {
    std::swap(batch, next_batch);
    if (first + batch_rows < size.height) {
      tbb::parallel_invoke([&] { unfilter(first); }, [&] { inflate(first + batch_rows); });
    } else {
      unfilter(first);
    }
  }
}

}  // namespace

Image decode_png(std::string_view file) {
  const Chunks chunks = parse_chunks(file);
  const Header& header = chunks.header;
  constexpr size_t kBestDeflateRatio = 1032;
  if (header.row_bytes(header.size.width) * header.size.height / kBestDeflateRatio > file.size()) {
    throw truncated();
  }

  Image image(header.size, header.depth == 16 ? Format::rgba16 : Format::rgba8);
  const Expander expand(chunks);
  Inflater inflater(chunks.data);
  for (const Grid grid : header.interlaced ? std::span<const Grid>(kAdam7) : kWholeImage) {
    decode_grid(header, grid, expand, inflater, image);
  }
  inflater.finish();
  return upright(std::move(image), chunks.exif);
}

}  // namespace pixref::io
