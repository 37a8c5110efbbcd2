// Nearest and bilinear samples of a repeating rgba8 texture, a vector of pixels at a time.

#pragma once

#include "core/shot.h"
#include "rasterizer/simd/lanes.h"

namespace pixref::rasterizer::PIXREF_ISA {

/// The texels at these indices. A whole batch of vectors goes through memory at once, because a
/// vector load that follows scalar stores has to wait for them.
template <size_t kCount>
std::array<Color, kCount> fetch(const Image& texture, const std::array<Ints, kCount>& indices) {
  std::array<int32_t, kCount * kLanes> lanes;
  for (size_t i = 0; i < kCount; ++i) indices[i].store_unaligned(&lanes[i * kLanes]);
  const int32_t* texels = texture.row<int32_t>(0).data();
#pragma GCC unroll 64
  for (size_t i = 0; i < lanes.size(); ++i) lanes[i] = texels[static_cast<uint32_t>(lanes[i])];
  std::array<Color, kCount> colors;
#pragma GCC unroll 4
  for (size_t i = 0; i < kCount; ++i) {
    const Ints packed = Ints::load_unaligned(&lanes[i * kLanes]);
    colors[i] = {xsimd::to_float(packed & 0xFF), xsimd::to_float(packed & 0xFF00),
                 xsimd::to_float(packed & 0xFF0000)};
  }
  return colors;
}

/// fetch and sample leave each channel where it was in the texel; this takes it to 0..1.
inline constexpr std::array kToUnit = {1.0F / 0xFF, 1.0F / 0xFF00, 1.0F / 0xFF0000};

inline Color mix(const Color& a, const Color& b, Floats t) {
  return {a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t};
}

/// One axis of a sample of a repeating texture: the two texels it lies between.
struct Between {
  Between(Floats coordinate, int size, float offset) {
    Floats wrapped = coordinate - xsimd::floor(coordinate);
    wrapped = xsimd::select(wrapped >= Floats(0), wrapped, Floats(0));  // Not a number.
    const Floats position = wrapped * static_cast<float>(size) - offset;
    const Floats whole = xsimd::floor(position);
    fraction = position - whole;
    first = xsimd::min(xsimd::to_int(whole), Ints(size - 1));
    second = xsimd::select(first == Ints(size - 1), Ints(0), first + 1);
    first = xsimd::select(first < Ints(0), Ints(size - 1), first);
  }

  Ints first;
  Ints second;
  Floats fraction;
};

inline Color sample(const Image& texture, Floats u, Floats v, Shot::Filter filter) {
  const float offset = filter == Shot::Filter::linear ? 0.5F : 0;
  const Between x(u, texture.width(), offset);
  const Between y(v, texture.height(), offset);
  const Ints upper = y.first * texture.width();
  if (filter == Shot::Filter::nearest) return fetch<1>(texture, {upper + x.first})[0];
  const Ints lower = y.second * texture.width();
  const auto [a, b, c, d] =
      fetch<4>(texture, {upper + x.first, upper + x.second, lower + x.first, lower + x.second});
  return mix(mix(a, b, x.fraction), mix(c, d, x.fraction), y.fraction);
}

}  // namespace pixref::rasterizer::PIXREF_ISA
