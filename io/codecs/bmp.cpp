// Windows bitmaps, from BITMAPCOREHEADER to BITMAPV5HEADER.

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>
#include <vector>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/packed_pixels.h"

namespace pixref::io {
namespace {

enum class Compression : uint32_t { none = 0, rle8 = 1, rle4 = 2, masks = 3, alpha_masks = 6 };

struct Header {
  Size size;
  bool top_down = false;
  uint32_t bits = 0;
  Compression compression = Compression::none;
  std::array<uint32_t, 4> masks{};  ///< Of R, G, B and A within a pixel.
  std::vector<uint32_t> palette;
  std::string_view pixels;

  bool run_length_coded() const {
    return compression == Compression::rle8 || compression == Compression::rle4;
  }
  std::span<uint32_t> row(Image& image, int stored) const {
    return image.row<uint32_t>(top_down ? stored : size.height - 1 - stored);
  }
  uint32_t color(uint32_t index) const {
    if (index >= palette.size()) throw corrupt("a pixel is not in its palette");
    return palette[index];
  }
  /// The colour of pixel `x` among packed palette indices.
  uint32_t color(std::string_view indices, uint32_t x) const {
    const uint32_t bit = x * bits;
    return color(static_cast<uint8_t>(indices[bit / 8]) >> (8 - bits - bit % 8) &
                 ((1 << bits) - 1));
  }
};

bool is_supported(Compression compression, uint32_t bits) {
  switch (compression) {
    case Compression::none:
      return bits == 24 || (std::has_single_bit(bits) && bits <= 32);
    case Compression::rle8:
      return bits == 8;
    case Compression::rle4:
      return bits == 4;
    case Compression::masks:
    case Compression::alpha_masks:
      return bits == 16 || bits == 32;
  }
  return false;
}

Header parse_header(std::string_view file) {
  constexpr uint32_t kFileHeaderBytes = 14;
  constexpr uint32_t kCoreHeaderBytes = 12;
  constexpr uint32_t kInfoHeaderBytes = 40;
  constexpr uint32_t kAlphaHeaderBytes = 56;
  ByteReader in(file);
  in.take(10);
  const uint32_t pixels_offset = in.u32();
  const uint32_t header_bytes = in.u32();
  const bool core = header_bytes == kCoreHeaderBytes;
  if (!core && header_bytes < kInfoHeaderBytes) throw corrupt("its header is invalid");

  Header header;
  const int64_t width = static_cast<int32_t>(in.number(core ? 2 : 4));
  const int64_t height = static_cast<int32_t>(in.number(core ? 2 : 4));
  header.size = checked_size(width, std::abs(height));
  header.top_down = height < 0;
  in.take(2);  // Planes.
  header.bits = in.u16();
  if (!core) header.compression = Compression{in.u32()};
  if (!is_supported(header.compression, header.bits)) {
    throw InputError("BMP compression {} at {} bits a pixel is not supported; save it as PNG",
                     static_cast<uint32_t>(header.compression), header.bits);
  }

  if (header.compression >= Compression::masks) {
    in.take(20);  // Sizes and counts that the rest implies.
    const bool alpha =
        header.compression == Compression::alpha_masks || header_bytes >= kAlphaHeaderBytes;
    header.masks = {in.u32(), in.u32(), in.u32(), alpha ? in.u32() : 0};
  } else if (header.bits == 16) {
    header.masks = {0x7C00, 0x03E0, 0x001F, 0};
  } else {
    header.masks = {0xFF0000, 0xFF00, 0xFF, header.bits == 32 ? kOpaque : 0};
  }

  ByteReader body(file);
  ByteReader front(body.take(pixels_offset));
  header.pixels = body.rest();
  front.take(size_t{kFileHeaderBytes} + header_bytes);
  const size_t entry_bytes = core ? 3 : 4;
  while (header.palette.size() < 256 && front.rest().size() >= entry_bytes) {
    const uint32_t bgr = ByteReader(front.take(entry_bytes)).number(3);
    header.palette.push_back(std::byteswap(bgr) >> 8 | kOpaque);
  }
  return header;
}

/// One channel of a packed pixel, scaled to 8 bits.
class Field {
 public:
  Field(uint32_t mask, uint32_t absent)
      : shift_(mask == 0 ? 0 : std::countr_zero(mask)), largest_(mask >> shift_), absent_(absent) {}

  uint32_t operator()(uint32_t pixel) const {
    const uint64_t value = pixel >> shift_ & largest_;
    if (largest_ == 255) return value;
    return largest_ == 0 ? absent_ : (value * 255 + largest_ / 2) / largest_;
  }

 private:
  int shift_;
  uint32_t largest_;
  uint32_t absent_;
};

Image decode_rows(const Header& header) {
  const size_t stride = (size_t{header.bits} * header.size.width + 31) / 32 * 4;
  ByteReader in(header.pixels);
  in.require(stride * header.size.height);
  Image image(header.size, Format::rgba8);
  const auto [r, g, b, a] = std::array{Field(header.masks[0], 0), Field(header.masks[1], 0),
                                       Field(header.masks[2], 0), Field(header.masks[3], 255)};
  for (int y = 0; y < header.size.height; ++y) {
    ByteReader stored(in.take(stride));
    const std::span row = header.row(image, y);
    for (uint32_t x = 0; x < row.size(); ++x) {
      if (header.bits <= 8) {
        row[x] = header.color(stored.rest(), x);
      } else {
        const uint32_t pixel = stored.number(static_cast<int>(header.bits / 8));
        row[x] = pack_rgba(r(pixel), g(pixel), b(pixel), a(pixel));
      }
    }
  }
  if (header.compression == Compression::none) drop_blank_alpha(image);
  return image;
}

/// Pixels that the runs skip are transparent, as in browsers.
Image decode_runs(const Header& header) {
  enum Escape { kEndOfRow, kEndOfPicture, kSkip };
  Image image(header.size, Format::rgba8, {0, 0, 0, 0});
  ByteReader in(header.pixels);
  size_t x = 0;
  size_t y = 0;
  // Some writers code a row's padding too.
  const auto put = [&](uint32_t color) {
    if (std::cmp_greater_equal(y, header.size.height)) {
      throw corrupt("a run passes the end of the picture");
    }
    if (std::cmp_less(x, header.size.width)) header.row(image, static_cast<int>(y))[x] = color;
    ++x;
  };
  for (;;) {
    const uint32_t repeats = in.u8();
    const std::string_view value = in.take(1);
    const uint32_t code = static_cast<uint8_t>(value[0]);
    if (repeats > 0) {
      for (uint32_t i = 0; i < repeats; ++i) put(header.color(value, i % (8 / header.bits)));
    } else if (code == kEndOfPicture) {
      return image;
    } else if (code == kEndOfRow) {
      x = 0;
      ++y;
    } else if (code == kSkip) {
      x += in.u8();
      y += in.u8();
    } else {
      const std::string_view indices = in.take((code * header.bits + 15) / 16 * 2);
      for (uint32_t i = 0; i < code; ++i) put(header.color(indices, i));
    }
  }
}

}  // namespace

Image decode_bmp(std::string_view file) {
  const Header header = parse_header(file);
  return header.run_length_coded() ? decode_runs(header) : decode_rows(header);
}

}  // namespace pixref::io
