#pragma once

#include <cstdint>

// rgba8 pixels as words, with red at the bottom.
namespace pixref::io {

inline constexpr uint32_t kOpaque = 0xFF000000;

constexpr uint32_t pack_rgba(uint32_t r, uint32_t g, uint32_t b, uint32_t a = 255) {
  return r | g << 8 | b << 16 | a << 24;
}

}  // namespace pixref::io
