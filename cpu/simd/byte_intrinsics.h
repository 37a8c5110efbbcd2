// The operations of byte_stages.cpp. As in intrinsics.h, the portable forms come first.
#pragma once

#include "cpu/simd/intrinsics.h"

namespace pixref::cpu::PIXREF_ISA {

#ifndef __AVX512VBMI__

using ByteTable = std::array<uint8_t, 256>;

/// kLanes pixels, with red, green and blue looked up in one table and alpha in another.
inline Vec look_up(const uint8_t* pixels, const ByteTable& color, const ByteTable& alpha) {
  std::array<uint32_t, kLanes> result;
  for (uint32_t& pixel : result) {
    pixel = color[pixels[0]] | color[pixels[1]] << 8U | color[pixels[2]] << 16U |
            uint32_t{alpha[pixels[3]]} << 24U;
    pixels += 4;
  }
  static_assert(std::endian::native == std::endian::little);
  return std::bit_cast<Vec>(result);
}

#else

struct ByteTable {
  explicit ByteTable(const std::array<uint8_t, 256>& bytes)
      : quarters{load_ints(bytes.data()), load_ints(&bytes[64]), load_ints(&bytes[128]),
                 load_ints(&bytes[192])} {}

  Ints operator[](Ints index) const {
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(index),
                                  _mm512_permutex2var_epi8(quarters[0], index, quarters[1]),
                                  _mm512_permutex2var_epi8(quarters[2], index, quarters[3]));
  }

  Ints quarters[4];
};

inline Vec look_up(const uint8_t* pixels, const ByteTable& color, const ByteTable& alpha) {
  const Ints index = load_ints(pixels);
  return as_floats(_mm512_mask_blend_epi8(0x8888888888888888, color[index], alpha[index]));
}

#endif

// Here a vector holds whole pixels: one, two or four.
#ifndef PIXREF_X86

/// One pixel, in every place of the vector.
inline Vec load_pixel(const float* pixel) { return load(pixel); }
inline Vec last_pixel(Vec pixels) { return pixels; }
/// Each pixel plus those before it.
inline Vec pixel_prefix_sums(Vec pixels) { return pixels; }

#elifdef __AVX512BW__

inline Vec load_pixel(const float* pixel) { return _mm512_broadcast_f32x4(_mm_loadu_ps(pixel)); }
inline Vec last_pixel(Vec pixels) { return _mm512_shuffle_f32x4(pixels, pixels, 0xFF); }
inline Vec pixel_prefix_sums(Vec pixels) {
  pixels = pixels + Vec(_mm512_maskz_shuffle_f32x4(0xFFF0, pixels, pixels, 0x90));
  return pixels + Vec(_mm512_maskz_shuffle_f32x4(0xFF00, pixels, pixels, 0x40));
}

#else

inline Vec load_pixel(const float* pixel) { return _mm256_loadu2_m128(pixel, pixel); }
inline Vec last_pixel(Vec pixels) { return _mm256_permute2f128_ps(pixels, pixels, 0x11); }
inline Vec pixel_prefix_sums(Vec pixels) {
  return pixels + Vec(_mm256_permute2f128_ps(pixels, pixels, 0x08));
}

#endif

}  // namespace pixref::cpu::PIXREF_ISA
