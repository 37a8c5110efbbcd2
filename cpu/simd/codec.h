// Between stored pixels and vectors of floats, kLanes pixels at a time.
#pragma once

#include "core/image.h"
#include "cpu/maths/functions.h"
#include "cpu/simd/intrinsics.h"

namespace pixref::cpu::PIXREF_ISA {

using Pixels = Color<Vec>;

PIXREF_INLINE Pixels as_color(const Quad& q) { return {q[0], q[1], q[2], q[3]}; }
PIXREF_INLINE Quad as_quad(const Pixels& c) { return {c.r, c.g, c.b, c.a}; }

/// The formats that are too long to inline into every kernel.
void decode_rare(const std::byte* from, Format format, Pixels& color);
void encode_rare(std::byte* to, Format format, const Pixels& color);
/// Stores only the first `count` pixels.
void encode_some(std::byte* to, Format format, const Pixels& color, int count);

/// May read past the end of a row; an Image is padded for that.
PIXREF_INLINE Pixels decode(const std::byte* from, Format format) {
  if (format == Format::rgba8) {
    return as_color(load_bytes(reinterpret_cast<const uint8_t*>(from))) * (1.0F / 255);
  }
  const auto* f = reinterpret_cast<const float*>(from);
  if (format == Format::rgba32f) {
    return as_color(
        to_planes({load(f), load(f + kLanes), load(f + 2 * kLanes), load(f + 3 * kLanes)}));
  }
  if (format == Format::r32f) return {load(f), load(f), load(f), Vec(1)};
  Pixels color;
  decode_rare(from, format, color);
  return {color.r, color.g, color.b, color.a};
}

/// With `streaming`, which needs `to` aligned, the pixels may bypass the cache.
PIXREF_INLINE void encode(std::byte* to, Format format, const Pixels& color, bool streaming) {
  const auto put = [&](int index, Vec value) {
    float* place = reinterpret_cast<float*>(to) + index * kLanes;
    streaming ? stream(place, value) : store(place, value);
  };
  if (format == Format::rgba8) {
    put(0, pack_bytes(as_quad(color * 255.0F)));
  } else if (format == Format::rgba32f) {
    const Quad pixels = to_pixels(as_quad(color));
    put(0, pixels[0]), put(1, pixels[1]), put(2, pixels[2]), put(3, pixels[3]);
  } else {
    encode_rare(to, format, {color.r, color.g, color.b, color.a});
  }
}

/// One row of an image that is being written.
class RowWriter {
 public:
  RowWriter() = default;
  RowWriter(Image& image, int y)
      : row_(image.row(y).data()),
        format_(image.format()),
        pixel_bytes_(bytes_per_pixel(format_)),
        width_(image.width()),
        streaming_(image.bytes().size() >= kStreamingBytes &&
                   reinterpret_cast<uintptr_t>(row_) % sizeof(Vec) == 0) {}

  PIXREF_INLINE void write(int x, const Pixels& color) const {
    if (x + kLanes <= width_) [[likely]] {
      encode(row_ + x * pixel_bytes_, format_, color, streaming_);
    } else if (x < width_) {
      encode_some(row_ + x * pixel_bytes_, format_, {color.r, color.g, color.b, color.a},
                  width_ - x);
    }
  }

 private:
  /// An image this large would not stay in the last-level cache beside its input anyway.
  static constexpr size_t kStreamingBytes = size_t{16} << 20;

  std::byte* row_ = nullptr;
  Format format_ = Format::rgba8;
  int pixel_bytes_ = 0;
  int width_ = 0;
  bool streaming_ = false;
};

}  // namespace pixref::cpu::PIXREF_ISA
