#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "parity/metrics/metrics.h"

// Pixels side by side in the compiler's vector types, a vector for each channel.
namespace pixref::parity::PIXREF_ISA {

#if defined(__AVX512F__)
inline constexpr int kLanes = 16;
#elif defined(__AVX2__)
inline constexpr int kLanes = 8;
#else
inline constexpr int kLanes = 4;
#endif

using Floats [[gnu::vector_size(4 * kLanes)]] = float;
using Ints [[gnu::vector_size(4 * kLanes)]] = int32_t;  ///< Also a comparison's result: -1 or 0.

struct Pixels {
  Floats channel[4];
};

inline Floats splat(float value) { return value - Floats{}; }
inline Floats to_floats(Ints value) { return __builtin_convertvector(value, Floats); }
inline Floats min(Floats a, Floats b) { return a < b ? a : b; }
/// `b` if `a` is NaN.
inline Floats max(Floats a, Floats b) { return a > b ? a : b; }
inline Floats abs(Floats a) { return std::bit_cast<Floats>(std::bit_cast<Ints>(a) & INT32_MAX); }

inline Ints lane_indices() {
  constexpr std::array<int32_t, 16> kIndices = {0, 1, 2,  3,  4,  5,  6,  7,
                                                8, 9, 10, 11, 12, 13, 14, 15};
  Ints indices;
  std::memcpy(&indices, kIndices.data(), sizeof indices);
  return indices;
}

template <class Total, class Vector>
Total sum_of(const Vector& lanes) {
  Total total = 0;
  for (int i = 0; i < kLanes; ++i) total += lanes[i];
  return total;
}

/// Dividing rounds correctly, so a code is the same float whether it has 8 bits or 16.
template <class Sample, int kChannels, int kOne>
Pixels gather(const Image& image, int x, int y) {
  const Sample* row = image.row<Sample>(y).data();
  std::array<std::array<float, kLanes>, 4> planes;
  for (int i = 0; i < kLanes; ++i) {
    const Sample* pixel = row + kChannels * std::clamp(x + i, 0, image.width() - 1);
    for (int c = 0; c < 4; ++c) planes[c][i] = static_cast<float>(pixel[c % kChannels]);
  }
  auto pixels = std::bit_cast<Pixels>(planes);
  for (Floats& channel : pixels.channel) channel /= float{kOne};
  if (kChannels == 1) pixels.channel[3] = splat(1);
  return pixels;
}

/// The pixels from (x, y) rightwards. Beyond the sides, the edge pixel repeats.
[[gnu::always_inline]] inline Pixels load_pixels(const Image& image, int x, int y) {
  switch (image.format()) {
    case Format::rgba16:
      return gather<uint16_t, 4, 65535>(image, x, y);
    case Format::rgba16f:
      return gather<_Float16, 4, 1>(image, x, y);
    case Format::rgba32f:
      return gather<float, 4, 1>(image, x, y);
    case Format::r32f:
      return gather<float, 1, 1>(image, x, y);
    case Format::rgba8:
    case Format::srgb8:
      break;
  }
  if (x < 0 || x + kLanes > image.width()) return gather<uint8_t, 4, 255>(image, x, y);
  Ints words;
  std::memcpy(&words, &image.row<uint32_t>(y)[x], sizeof words);
  const auto channel = [&](int c) { return to_floats(words >> 8 * c & 255) / 255; };
  return {channel(0), channel(1), channel(2), channel(3)};
}

struct PixelPair {
  Pixels expected;
  Pixels actual;  ///< The expected pixels where they are masked.
  Ints masked;
};

[[gnu::always_inline]] inline PixelPair load_pair(const ImagePair& pair, int x, int y) {
  PixelPair pixels{load_pixels(*pair.expected, x, y), load_pixels(*pair.actual, x, y), {}};
  if (pair.mask == nullptr) return pixels;
  const auto [r, g, b, a] = load_pixels(*pair.mask, x, y).channel;
  pixels.masked = (a >= 0.5F) & (max(max(r, g), b) >= 0.5F);
  for (int c = 0; c < 4; ++c) {
    pixels.actual.channel[c] =
        pixels.masked ? pixels.expected.channel[c] : pixels.actual.channel[c];
  }
  return pixels;
}

/// Whether columns `left` to `right` - 1 of row `y` are the same, bit for bit.
inline bool same_bytes(const ImagePair& pair, int left, int right, int y) {
  const int size = bytes_per_pixel(pair.expected->format());
  return pair.expected->format() == pair.actual->format() &&
         std::memcmp(&pair.expected->row(y)[left * size], &pair.actual->row(y)[left * size],
                     (right - left) * size) == 0;
}

}  // namespace pixref::parity::PIXREF_ISA
