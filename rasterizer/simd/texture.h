#pragma once

#include "core/shot.h"
#include "rasterizer/simd/lanes.h"

namespace pixref::rasterizer::PIXREF_ISA {

/// Nearest or bilinear samples of a repeating rgba8 texture, for `kCount` vectors of pixels: locate
/// each, fetch, then take each filtered. Texels are fetched one at a time, and doing all of that in
/// one stretch keeps the vector code from waiting on it.
template <int kCount>
class Sampler {
 public:
  Sampler(const Image& texture, Shot::Filter filter)
      : texels_(texture.row<int32_t>(0).data()),
        size_(texture.size()),
        linear_(filter == Shot::Filter::linear) {}

  void locate(int i, Floats u, Floats v) {
    const Between x(u, size_.width, linear_);
    const Between y(v, size_.height, linear_);
    const Ints upper = y.first * size_.width;
    const Ints lower = y.second * size_.width;
    (upper + x.first).store_unaligned(&taps_[0][i * kLanes]);
    (upper + x.second).store_unaligned(&taps_[1][i * kLanes]);
    (lower + x.first).store_unaligned(&taps_[2][i * kLanes]);
    (lower + x.second).store_unaligned(&taps_[3][i * kLanes]);
    fractions_[i] = {x.fraction, y.fraction};
  }

  void fetch() {
    for (int tap = 0; tap < (linear_ ? 4 : 1); ++tap) {
#pragma GCC unroll 8
      for (int32_t& lane : taps_[tap]) lane = texels_[static_cast<uint32_t>(lane)];
    }
  }

  Color filtered(int i) const {
    const auto channel = [&](int32_t bits) {
      const auto texel = [&](int tap) {
        return xsimd::to_float(Ints::load_unaligned(&taps_[tap][i * kLanes]) & bits);
      };
      const auto mix = [](Floats a, Floats b, Floats t) { return a + (b - a) * t; };
      const auto [x, y] = fractions_[i];
      return (linear_ ? mix(mix(texel(0), texel(1), x), mix(texel(2), texel(3), x), y) : texel(0)) *
             (1.0F / static_cast<float>(bits));
    };
    return {channel(0xFF), channel(0xFF00), channel(0xFF0000)};
  }

 private:
  /// One axis of a sample: the two texels that it lies between.
  struct Between {
    Between(Floats coordinate, int size, bool linear) {
      Floats wrapped = coordinate - xsimd::floor(coordinate);
      wrapped = xsimd::select(wrapped >= Floats(0), wrapped, Floats(0));  // Not a number.
      const Floats position = wrapped * static_cast<float>(size) - (linear ? 0.5F : 0.0F);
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

  const int32_t* texels_;
  Size size_;
  bool linear_;
  std::array<std::array<int32_t, kCount * kLanes>, 4> taps_;  ///< Indices, and then their texels.
  std::array<std::array<Floats, 2>, kCount> fractions_;
};

}  // namespace pixref::rasterizer::PIXREF_ISA
