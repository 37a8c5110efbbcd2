// The vocabulary of the fast path: a vector of floats, one pixel to a lane. Everything under simd/
// and maths/ is compiled once for each instruction set, into the namespace PIXREF_ISA.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>

#ifndef PIXREF_ONE_LANE
#include <xsimd/xsimd.hpp>
#endif

#define PIXREF_INLINE [[gnu::always_inline]] inline

namespace pixref::cpu::PIXREF_ISA {

#ifdef PIXREF_ONE_LANE

using Vec = float;
using Mask = bool;
inline constexpr int kLanes = 1;

using std::abs, std::exp2, std::floor, std::log2, std::sqrt;
inline Vec load(const float* from) { return *from; }
inline void store(float* to, Vec value) { *to = value; }
inline Vec min(Vec a, Vec b) { return b < a ? b : a; }
inline Vec max(Vec a, Vec b) { return b > a ? b : a; }
inline Vec fma(Vec a, Vec b, Vec c) { return a * b + c; }
inline Vec select(Mask mask, Vec yes, Vec no) { return mask ? yes : no; }
inline bool any(Mask mask) { return mask; }

#else

using Vec = xsimd::batch<float>;
using Mask = xsimd::batch_bool<float>;
inline constexpr int kLanes = Vec::size;

using xsimd::abs, xsimd::any, xsimd::exp2, xsimd::floor, xsimd::log2, xsimd::sqrt;
PIXREF_INLINE Vec load(const float* from) { return Vec::load_unaligned(from); }
PIXREF_INLINE void store(float* to, Vec value) { value.store_unaligned(to); }
PIXREF_INLINE Vec min(Vec a, Vec b) { return xsimd::min(a, b); }
PIXREF_INLINE Vec max(Vec a, Vec b) { return xsimd::max(a, b); }
PIXREF_INLINE Vec fma(Vec a, Vec b, Vec c) { return xsimd::fma(a, b, c); }
PIXREF_INLINE Vec select(Mask mask, Vec yes, Vec no) { return xsimd::select(mask, yes, no); }

#endif

/// Unlike min and max, which leave NaN to the processor, this turns NaN into `low`.
PIXREF_INLINE Vec clamp(Vec x, Vec low, Vec high) { return select(x > low, min(x, high), low); }

PIXREF_INLINE float first_lane(Vec values) {
  float first = 0;
  std::memcpy(&first, &values, sizeof first);
  return first;
}

/// 0, 1, 2, …
PIXREF_INLINE Vec lane_numbers() {
  static constexpr float kNumbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  return load(kNumbers);
}

}  // namespace pixref::cpu::PIXREF_ISA
