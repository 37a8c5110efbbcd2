#include "cpu/simd/codec.h"

namespace pixref::cpu::PIXREF_ISA {

[[gnu::flatten]] void decode_rare(const std::byte* from, Format format, Pixels& color) {
  if (format == Format::srgb8) {
    const Pixels stored = decode(from, Format::rgba8);
    color = {from_srgb(stored.r), from_srgb(stored.g), from_srgb(stored.b), stored.a};
    return;
  }
  const auto part = [&](int i) {
    const uint16_t* shorts = reinterpret_cast<const uint16_t*>(from) + i * kLanes;
    return format == Format::rgba16f ? load_halves(shorts) : load_shorts(shorts) * (1.0F / 65535);
  };
  color = as_color(to_planes({part(0), part(1), part(2), part(3)}));
}

[[gnu::flatten]] void encode_rare(std::byte* to, Format format, const Pixels& color) {
  if (format == Format::r32f) return store(reinterpret_cast<float*>(to), color.r);
  if (format == Format::srgb8) {
    const Pixels encoded = {to_srgb(color.r), to_srgb(color.g), to_srgb(color.b), color.a};
    return encode(to, Format::rgba8, encoded, false);
  }
  auto* shorts = reinterpret_cast<uint16_t*>(to);
  for (const Vec part : to_pixels(as_quad(color))) {
    if (format == Format::rgba16f) {
      store_halves(shorts, part);
    } else {
      store_shorts(shorts, clamp(part, 0, 1) * 65535.0F);
    }
    shorts += kLanes;
  }
}

void encode_some(std::byte* to, Format format, const Pixels& color, int count) {
  alignas(Vec) std::byte whole[sizeof(Pixels)];
  encode(whole, format, color, false);
  std::memcpy(to, whole, static_cast<size_t>(count) * bytes_per_pixel(format));
}

}  // namespace pixref::cpu::PIXREF_ISA
