// exp2 and log2 to two units in the last place, in half the instructions of xsimd's, which also
// handle denormal, negative and infinite arguments.
#pragma once

#include <bit>
#include <numbers>

#include "cpu/simd/lanes.h"

namespace pixref::cpu::PIXREF_ISA {

#ifdef PIXREF_ONE_LANE

inline Vec quick_log2(Vec x) { return std::log2(x); }
inline Vec quick_exp2(Vec x) { return std::exp2(x); }

#else

using Bits = xsimd::batch<int32_t>;

/// For a positive normal x = m·2^e with m in √½..√2, from ln m = 2·atanh((m − 1)/(m + 1)).
PIXREF_INLINE Vec quick_log2(Vec x) {
  constexpr int32_t kRootOfHalf = 0x3F3504F3;
  const Bits bits = std::bit_cast<Bits>(x);
  const Bits e = (bits - Bits(kRootOfHalf)) >> 23;
  const Vec m = std::bit_cast<Vec>(bits - (e << 23));
  const Vec s = (m - 1.0F) / (m + 1.0F);
  const Vec s2 = s * s;
  constexpr float k = 2 * std::numbers::log2e_v<float>;
  return fma(s, fma(s2, fma(s2, fma(s2, k / 7, k / 5), k / 3), k), xsimd::to_float(e));
}

/// 2^n for the nearest whole n, times the Taylor series of the rest.
PIXREF_INLINE Vec quick_exp2(Vec x) {
  // At these limits the exponent bits spell 0 and infinity.
  x = select(x < Vec(-127), Vec(-127), select(x > Vec(128), Vec(128), x));
  const Vec n = floor(x + 0.5F);
  const Vec t = (x - n) * std::numbers::ln2_v<float>;
  const Vec tail = fma(t, fma(t, fma(t, 1.0F / 720, 1.0F / 120), 1.0F / 24), 1.0F / 6);
  const Vec series = fma(t, fma(t, fma(t, tail, 0.5F), 1), 1);
  return series * std::bit_cast<Vec>((xsimd::to_int(n) + Bits(127)) << 23);
}

#endif

}  // namespace pixref::cpu::PIXREF_ISA
