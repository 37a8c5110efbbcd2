#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "core/image.h"

// rgba8 pixels as words, with red at the bottom.
namespace pixref::io {

inline constexpr uint32_t kOpaque = 0xFF000000;

constexpr uint32_t pack_rgba(uint32_t r, uint32_t g, uint32_t b, uint32_t a = 255) {
  return r | g << 8 | b << 16 | a << 24;
}

inline std::span<uint32_t> packed_pixels(Image& image) {
  return {image.row<uint32_t>(0).data(), image.size().pixels()};
}

/// For a file that declares no alpha but has room for one. Many writers store it all the same, so
/// only an alpha that is 0 everywhere is taken for padding.
inline void drop_blank_alpha(Image& image) {
  const std::span pixels = packed_pixels(image);
  if (std::ranges::any_of(pixels, [](uint32_t pixel) { return (pixel & kOpaque) != 0; })) return;
  for (uint32_t& pixel : pixels) pixel |= kOpaque;
}

}  // namespace pixref::io
