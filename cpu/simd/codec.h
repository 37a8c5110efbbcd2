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

/// With `streaming`, which needs `to` aligned, the numbers may bypass the cache.
PIXREF_INLINE void store_one(void* to, Vec value, bool streaming) {
  streaming ? stream(static_cast<float*>(to), value) : store(static_cast<float*>(to), value);
}
PIXREF_INLINE void store_four(void* to, const Quad& values, bool streaming) {
  auto* vectors = static_cast<Vec*>(to);
  store_one(vectors, values[0], streaming), store_one(vectors + 1, values[1], streaming);
  store_one(vectors + 2, values[2], streaming), store_one(vectors + 3, values[3], streaming);
}

PIXREF_INLINE void encode(std::byte* to, Format format, const Pixels& color, bool streaming) {
  if (format == Format::rgba8) return store_one(to, pack_bytes(as_quad(color * 255.0F)), streaming);
  if (format == Format::rgba32f) return store_four(to, to_pixels(as_quad(color)), streaming);
  encode_rare(to, format, {color.r, color.g, color.b, color.a});
}

/// The same from whole pixels, RGBA RGBA …
PIXREF_INLINE void encode(std::byte* to, Format format, const Quad& pixels, bool streaming) {
  if (format == Format::rgba8) {
    return store_one(to, pack_pixel_bytes(as_quad(as_color(pixels) * 255.0F)), streaming);
  }
  if (format == Format::rgba32f) return store_four(to, pixels, streaming);
  encode_rare(to, format, as_color(to_planes(pixels)));
}

/// A tile's rows are too short for the processor to see what comes next, so readers and writers
/// ask for the same columns some rows further down.
PIXREF_INLINE void prefetch_vector(const std::byte* pixels, Format format) {
  __builtin_prefetch(pixels, 0, 2);
  for (int line = 64; line < bytes_per_pixel(format) * kLanes; line += 64) {
    __builtin_prefetch(pixels + line, 0, 2);
  }
}

/// One row of an image that is being read.
class RowReader {
 public:
  RowReader() = default;
  RowReader(const Image& image, int y, int rows_ahead)
      : row_(image.row(y).data()),
        ahead_(image.row(std::min(y + rows_ahead, image.height() - 1)).data()),
        format_(image.format()) {}

  /// A stage's row of whole pixels.
  explicit RowReader(const float* row)
      : row_(reinterpret_cast<const std::byte*>(row)), ahead_(row_), format_(Format::rgba32f) {}

  Pixels read(int x) const { return read(x, format_); }
  /// For a caller that knows the format, or wants sRGB left encoded.
  Pixels read(int x, Format format) const {
    const ptrdiff_t offset = ptrdiff_t{x} * bytes_per_pixel(format);
    prefetch_vector(ahead_ + offset, format);
    return decode(row_ + offset, format);
  }

 private:
  const std::byte* row_ = nullptr;
  const std::byte* ahead_ = nullptr;
  Format format_ = Format::rgba8;
};

/// Whether the row is aligned, in an image too large to stay in the last-level cache anyway.
inline bool worth_streaming(const Image& image, int y) {
  return image.bytes().size() >= size_t{16} << 20 &&
         reinterpret_cast<uintptr_t>(image.row(y).data()) % 64 == 0;
}

/// One row of an image that is being written.
class RowWriter {
 public:
  RowWriter() = default;
  RowWriter(Image& image, int y, int rows_ahead)
      : row_(image.row(y).data()),
        ahead_(image.row(std::min(y + rows_ahead, image.height() - 1)).data()),
        format_(image.format()),
        width_(image.width()),
        streaming_(worth_streaming(image, y) &&
                   (format_ == Format::rgba8 || format_ == Format::rgba32f)) {}

  /// `color` is Pixels, or a Quad of whole pixels.
  void write(int x, const auto& color) const { write(x, color, format_); }
  void write(int x, const auto& color, Format format) const {
    if (x + kLanes <= width_) [[likely]] {
      return write_whole(x, color, format);
    }
    encode_some(row_ + x * bytes_per_pixel(format), format, planes_of(color), width_ - x);
  }
  /// For kLanes pixels that are all inside the row.
  void write_whole(int x, const auto& color, Format format) const {
    const ptrdiff_t offset = ptrdiff_t{x} * bytes_per_pixel(format);
    if (!streaming_) prefetch_vector(ahead_ + offset, format);
    encode(row_ + offset, format, color, streaming_);
  }

 private:
  static Pixels planes_of(const Pixels& color) { return {color.r, color.g, color.b, color.a}; }
  static Pixels planes_of(const Quad& pixels) { return as_color(to_planes(pixels)); }

  std::byte* row_ = nullptr;
  std::byte* ahead_ = nullptr;
  Format format_ = Format::rgba8;
  int width_ = 0;
  bool streaming_ = false;
};

}  // namespace pixref::cpu::PIXREF_ISA
