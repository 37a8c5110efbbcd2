// Truevision TGA 2.0. Like bmp.cpp and radiance.cpp, it is here because stb_image takes a truncated
// file for a whole one, or hangs on it.

#include <algorithm>
#include <vector>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/packed_pixels.h"

namespace pixref::io {
namespace {

constexpr size_t kHeaderBytes = 18;
constexpr size_t kLongestPacket = 128;

enum class Kind : uint8_t { indexed = 1, color = 2, grey = 3 };

struct Header {
  explicit Header(ByteReader& in)
      : id_length(in.u8()),
        has_palette(in.u8()),
        type(in.u8()),
        first_index(in.u16()),
        palette_length(in.u16()),
        palette_bits(in.u8()),
        origin(in.u32()),
        width(in.u16()),
        height(in.u16()),
        bits(in.u8()),
        descriptor(in.u8()) {}

  Kind kind() const { return static_cast<Kind>(type & ~8U); }
  bool run_length_coded() const { return (type & 8) != 0; }
  bool declares_alpha() const { return (descriptor & 15) != 0; }
  bool right_to_left() const { return (descriptor & 16) != 0; }
  bool top_down() const { return (descriptor & 32) != 0; }

  uint32_t id_length, has_palette, type, first_index, palette_length, palette_bits, origin, width,
      height, bits, descriptor;
};

bool is_color_depth(uint32_t bits) { return bits == 15 || bits == 16 || bits == 24 || bits == 32; }

/// The top bit of a 16-bit colour is left out: writers disagree on which value is opaque.
uint32_t read_color(ByteReader& in, uint32_t bits) {
  if (bits == 32) return std::rotr(std::byteswap(in.u32()), 8);
  if (bits == 24) return std::byteswap(in.number(3)) >> 8 | kOpaque;
  const uint32_t packed = in.u16();
  const auto field = [&](int shift) { return ((packed >> shift & 31) * 255 + 15) / 31; };
  return pack_rgba(field(10), field(5), field(0));
}

}  // namespace

bool resembles_tga(std::string_view file) {
  if (file.size() < kHeaderBytes) return false;
  ByteReader in(file);
  const Header header(in);
  const bool one_or_two_bytes = header.bits == 8 || header.bits == 16;
  if (header.has_palette > 1) return false;
  switch (header.kind()) {
    case Kind::indexed:
      return one_or_two_bytes && header.has_palette == 1 && is_color_depth(header.palette_bits);
    case Kind::color:
      return is_color_depth(header.bits);
    case Kind::grey:
      return one_or_two_bytes;
  }
  return false;
}

Image decode_tga(std::string_view file) {
  ByteReader in(file);
  const Header header(in);
  const Size size = checked_size(header.width, header.height);
  in.take(header.id_length);
  ByteReader entries(
      in.take(header.has_palette * header.palette_length * ((header.palette_bits + 7) / 8)));
  std::vector<uint32_t> palette;
  while (header.kind() == Kind::indexed && !entries.rest().empty()) {
    palette.push_back(read_color(entries, header.palette_bits));
  }

  const int pixel_bytes = static_cast<int>(header.bits + 7) / 8;
  const auto read_pixel = [&] {
    if (header.kind() == Kind::color) return read_color(in, header.bits);
    const uint32_t value = in.number(pixel_bytes);
    if (header.kind() == Kind::grey) {
      const uint32_t grey = value & 255;
      return pack_rgba(grey, grey, grey, pixel_bytes == 2 ? value >> 8 : 255);
    }
    const uint32_t index = value - header.first_index;
    if (index >= palette.size()) throw corrupt("a pixel is not in its palette");
    return palette[index];
  };

  in.require(size.pixels() / (header.run_length_coded() ? kLongestPacket : 1) * pixel_bytes);
  Image image(size, Format::rgba8);
  for (std::span rest = packed_pixels(image); !rest.empty();) {
    const uint32_t packet = header.run_length_coded() ? in.u8() : 0;
    const size_t count = header.run_length_coded() ? packet % kLongestPacket + 1 : rest.size();
    if (count > rest.size()) throw corrupt("a run passes the end of the picture");
    if (packet >= kLongestPacket) {
      std::ranges::fill(rest.first(count), read_pixel());
    } else {
      std::ranges::generate(rest.first(count), read_pixel);
    }
    rest = rest.subspan(count);
  }

  if (!header.declares_alpha()) drop_blank_alpha(image);
  for (int y = 0; !header.top_down() && y < size.height / 2; ++y) {
    std::ranges::swap_ranges(image.row<uint32_t>(y), image.row<uint32_t>(size.height - 1 - y));
  }
  for (int y = 0; header.right_to_left() && y < size.height; ++y) {
    std::ranges::reverse(image.row<uint32_t>(y));
  }
  return image;
}

}  // namespace pixref::io
