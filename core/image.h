#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/format.h"

namespace pixref {

inline constexpr int kMaxImageSide = 16384;

struct Size {
  int width = 0;
  int height = 0;

  size_t pixels() const { return static_cast<size_t>(width) * static_cast<size_t>(height); }
  bool operator==(const Size&) const = default;
};

/// "640x480".
std::string to_string(Size size);
/// The reverse. Throws InputError, also past kMaxImageSide.
Size parse_size(std::string_view text);
/// Throws InputError unless each side is in 1..kMaxImageSide.
Size checked_size(int64_t width, int64_t height);

using Rgba = std::array<float, 4>;

/// A picture that owns its pixels. Row 0 is the top; rows are packed, with no padding.
/// Copies are deep.
class Image {
 public:
  Image() = default;
  /// The pixels start uninitialised. Throws InputError past kMaxImageSide.
  Image(Size size, Format format);
  Image(Size size, Format format, Rgba fill);
  Image(const Image& other);
  Image(Image&&) noexcept = default;
  Image& operator=(const Image& other) { return *this = Image(other); }
  Image& operator=(Image&&) noexcept = default;
  ~Image() = default;

  bool empty() const { return !data_; }
  Size size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  Format format() const { return format_; }
  size_t row_bytes() const { return static_cast<size_t>(width()) * bytes_per_pixel(format_); }

  std::span<std::byte> bytes() { return {data_.get(), empty() ? 0 : row_bytes() * height()}; }
  std::span<const std::byte> bytes() const {
    return {data_.get(), empty() ? 0 : row_bytes() * height()};
  }

  /// Row `y` as stored, in units of T: uint8_t, uint16_t or float, or whole pixels.
  template <class T = std::byte>
  std::span<T> row(int y) {
    return {reinterpret_cast<T*>(data_.get() + row_bytes() * y), row_bytes() / sizeof(T)};
  }
  template <class T = std::byte>
  std::span<const T> row(int y) const {
    return {reinterpret_cast<const T*>(data_.get() + row_bytes() * y), row_bytes() / sizeof(T)};
  }

  /// The value a shader would read. For single pixels; cpu::convert is the fast way to them all.
  Rgba at(int x, int y) const;
  /// Stores the nearest value that the format has. Integer formats clamp, and store NaN as 0.
  void set(int x, int y, Rgba value);

  /// Relabels the same bytes, as between rgba8 and srgb8. The pixel size must not change.
  void reinterpret(Format format);

  /// The same size, format and bytes.
  bool operator==(const Image& other) const;

 private:
  struct Free {
    void operator()(std::byte* data) const;
  };

  Size size_;
  Format format_ = Format::rgba8;
  std::unique_ptr<std::byte, Free> data_;
};

/// What an image effect reads. `depth` is r32f and of the same size, or empty.
struct Inputs {
  Image color;
  Image depth;
};

}  // namespace pixref
