#include "core/image.h"

#include <sys/mman.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <limits>
#include <new>

#include "core/error.h"
#include "core/text.h"

namespace pixref {
namespace {

/// Aligned for any vector, and padded so that one can be loaded from the last pixel. Large blocks
/// ask for huge pages: faulting in 4 KiB pages one by one takes longer than most effects do.
std::byte* allocate(size_t bytes) {
  constexpr size_t kPadding = 256;
  constexpr size_t kHugePage = size_t{2} << 20;
  const size_t alignment = bytes >= kHugePage ? kHugePage : 64;
  const size_t rounded = (bytes + kPadding + alignment - 1) / alignment * alignment;
  void* data = std::aligned_alloc(alignment, rounded);
  if (data == nullptr) throw std::bad_alloc();
  if (alignment == kHugePage) madvise(data, rounded, MADV_HUGEPAGE);
  return static_cast<std::byte*>(data);
}

template <class T>
T to_unorm(double value) {
  return static_cast<T>(
      std::lrint((value > 0 ? std::min(value, 1.0) : 0) * std::numeric_limits<T>::max()));
}

}  // namespace

std::string to_string(Size size) { return formatted("{}x{}", size.width, size.height); }

Size checked_size(int64_t width, int64_t height) {
  if (std::min(width, height) < 1 || std::max(width, height) > kMaxImageSide) {
    throw InputError("an image of {}x{} pixels is outside the limits of 1x1 to {}x{}", width,
                     height, kMaxImageSide, kMaxImageSide);
  }
  return {static_cast<int>(width), static_cast<int>(height)};
}

Size parse_size(std::string_view text) {
  const std::vector<std::string> sides = split(lowercase(text), 'x');
  const auto whole = [](const std::string& side) {
    return !side.empty() && side.size() < 16 &&
           side.find_first_not_of("0123456789") == std::string::npos;
  };
  if (sides.size() != 2 || !std::ranges::all_of(sides, whole)) {
    throw InputError("'{}' is not a size; write it as WIDTHxHEIGHT, such as 640x480", text);
  }
  return checked_size(std::stoll(sides[0]), std::stoll(sides[1]));
}

void Image::Free::operator()(std::byte* data) const { std::free(data); }

Image::Image(Size size, Format format)
    : size_(checked_size(size.width, size.height)),
      format_(format),
      data_(allocate(row_bytes() * size.height)) {}

Image::Image(Size size, Format format, Rgba fill) : Image(size, format) {
  for (int x = 0; x < width(); ++x) set(x, 0, fill);
  for (int y = 1; y < height(); ++y) std::ranges::copy(row(0), row(y).begin());
}

Image::Image(const Image& other) : size_(other.size_), format_(other.format_) {
  if (other.empty()) return;
  data_.reset(allocate(other.bytes().size()));
  std::ranges::copy(other.bytes(), data_.get());
}

Rgba Image::at(int x, int y) const {
  Rgba value{};
  for (int c = 0; c < 4; ++c) {
    const int i = 4 * x + c;
    switch (format_) {
      case Format::rgba8:
        value[c] = row<uint8_t>(y)[i] / 255.0F;
        break;
      case Format::srgb8:
        value[c] = c < 3 ? srgb_to_linear(row<uint8_t>(y)[i] / 255.0) : row<uint8_t>(y)[i] / 255.0;
        break;
      case Format::rgba16:
        value[c] = row<uint16_t>(y)[i] / 65535.0F;
        break;
      case Format::rgba16f:
        value[c] = row<_Float16>(y)[i];
        break;
      case Format::rgba32f:
        value[c] = row<float>(y)[i];
        break;
      case Format::r32f:
        value[c] = c < 3 ? row<float>(y)[x] : 1;
        break;
    }
  }
  return value;
}

void Image::set(int x, int y, Rgba value) {
  for (int c = 0; c < 4; ++c) {
    const int i = 4 * x + c;
    switch (format_) {
      case Format::rgba8:
        row<uint8_t>(y)[i] = to_unorm<uint8_t>(value[c]);
        break;
      case Format::srgb8:
        row<uint8_t>(y)[i] = to_unorm<uint8_t>(c < 3 ? linear_to_srgb(value[c]) : value[c]);
        break;
      case Format::rgba16:
        row<uint16_t>(y)[i] = to_unorm<uint16_t>(value[c]);
        break;
      case Format::rgba16f:
        row<_Float16>(y)[i] = static_cast<_Float16>(value[c]);
        break;
      case Format::rgba32f:
        row<float>(y)[i] = value[c];
        break;
      case Format::r32f:
        row<float>(y)[x] = value[0];
        break;
    }
  }
}

void Image::reinterpret(Format format) {
  if (bytes_per_pixel(format) != bytes_per_pixel(format_)) {
    throw InputError("{} pixels cannot be read as {}", to_string(format_), to_string(format));
  }
  format_ = format;
}

bool Image::operator==(const Image& other) const {
  return size_ == other.size_ && format_ == other.format_ &&
         std::ranges::equal(bytes(), other.bytes());
}

}  // namespace pixref
