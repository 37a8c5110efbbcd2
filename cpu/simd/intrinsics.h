// What xsimd 8 lacks or does slowly: narrowing, shuffles, gathers and streaming stores. Each
// function has a portable form first, which says what it does.
#pragma once

#include <algorithm>
#include <array>
#include <bit>

#include "cpu/simd/lanes.h"

#if defined(__AVX2__) && !defined(PIXREF_ONE_LANE)
#include <immintrin.h>
#ifdef __AVX512BW__
#define PIXREF_X86(name) _mm512_##name
#else
#define PIXREF_X86(name) _mm256_##name
#endif
#endif

namespace pixref::cpu::PIXREF_ISA {

using Quad = std::array<Vec, 4>;

#ifndef PIXREF_X86

template <class Lane>
PIXREF_INLINE Vec from_lanes(Lane lane) {
  float values[kLanes];
  for (int i = 0; i < kLanes; ++i) values[i] = lane(i);
  return load(values);
}

inline std::array<float, kLanes> lanes_of(Vec v) {
  return std::bit_cast<std::array<float, kLanes>>(v);
}

/// The value in the first lane that `mask` has set.
inline float first_where(Mask mask, Vec values) {
  const auto set = lanes_of(select(mask, Vec(1), Vec(0)));
  return lanes_of(values)[std::ranges::find(set, 1.0F) - set.begin()];
}

/// table[index[lane]].
inline Vec gather(const float* table, const int32_t* index) {
  return from_lanes([&](int i) { return table[index[i]]; });
}
/// The same when the indices rise by less than kLanes from the first to the last.
inline Vec gather_near(const float* table, const int32_t* index) { return gather(table, index); }

/// From RGBA RGBA … to RRRR, GGGG, BBBB, AAAA.
inline Quad to_planes(const Quad& pixels) {
  const auto values = std::bit_cast<std::array<float, 4 * kLanes>>(pixels);
  const auto plane = [&](int c) { return from_lanes([&](int i) { return values[4 * i + c]; }); };
  return {plane(0), plane(1), plane(2), plane(3)};
}
inline Quad to_pixels(const Quad& planes) {
  const auto values = std::bit_cast<std::array<float, 4 * kLanes>>(planes);
  std::array<float, 4 * kLanes> pixels;
  for (int i = 0; i < 4 * kLanes; ++i) pixels[i] = values[i % 4 * kLanes + i / 4];
  return std::bit_cast<Quad>(pixels);
}

/// a[0] + a[1], a[2] + a[3], …, then the same of b.
inline Vec sums_of_pairs(Vec a, Vec b) {
  const auto values = std::bit_cast<std::array<float, 2 * kLanes>>(std::array{a, b});
  return from_lanes([&](int i) { return values[2 * i] + values[2 * i + 1]; });
}

inline Vec load_shorts(const uint16_t* from) {
  return from_lanes([&](int i) { return from[i]; });
}
/// Rounds values that are already in range.
inline void store_shorts(uint16_t* to, Vec values) {
  for (const float value : lanes_of(values + 0.5F)) *to++ = static_cast<uint16_t>(value);
}
inline Vec load_halves(const uint16_t* from) {
  return from_lanes([&](int i) { return static_cast<float>(std::bit_cast<_Float16>(from[i])); });
}
inline void store_halves(uint16_t* to, Vec values) {
  for (const float v : lanes_of(values)) *to++ = std::bit_cast<uint16_t>(static_cast<_Float16>(v));
}

inline Vec load_byte_run(const uint8_t* from) {
  return from_lanes([&](int i) { return from[i]; });
}
/// The planes of kLanes RGBA8 pixels, as 0..255.
inline Quad load_bytes(const uint8_t* from) {
  const auto plane = [&](int c) { return from_lanes([&](int i) { return from[4 * i + c]; }); };
  return {plane(0), plane(1), plane(2), plane(3)};
}
/// The reverse, with rounding and saturation. NaN gives 0. The lanes of the result are pixels.
inline Vec pack_bytes(const Quad& planes) {
  std::array<uint8_t, 4 * kLanes> bytes;
  for (int c = 0; c < 4; ++c) {
    const auto values = lanes_of(clamp(planes[c], 0, 255) + 0.5F);
    for (int i = 0; i < kLanes; ++i) bytes[4 * i + c] = static_cast<uint8_t>(values[i]);
  }
  return std::bit_cast<Vec>(bytes);
}

/// The same from whole pixels.
inline Vec pack_pixel_bytes(const Quad& pixels) { return pack_bytes(to_planes(pixels)); }

/// A store to aligned memory that may bypass the cache.
inline void stream(float* to, Vec value) { store(to, value); }

#else

#ifdef __AVX512BW__

using Ints = __m512i;

PIXREF_INLINE Ints load_ints(const void* from) { return _mm512_loadu_si512(from); }
PIXREF_INLINE Ints in_each_quarter(__m128i bytes) { return _mm512_broadcast_i32x4(bytes); }
PIXREF_INLINE Vec as_floats(Ints bits) { return _mm512_castsi512_ps(bits); }
PIXREF_INLINE Vec permute(Vec values, Ints index) { return _mm512_permutexvar_ps(index, values); }
PIXREF_INLINE __m256i load_narrow(const void* from) {
  return _mm256_loadu_si256(static_cast<const __m256i*>(from));
}

PIXREF_INLINE Ints quarters_in_turn() {
  return _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
}
PIXREF_INLINE __m128i load_narrowest(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

PIXREF_INLINE float first_where(Mask mask, Vec values) {
  return _mm512_cvtss_f32(_mm512_maskz_compress_ps(mask, values));
}

PIXREF_INLINE Vec gather(const float* table, const int32_t* index) {
  return _mm512_i32gather_ps(load_ints(index), table, 4);
}

/// The even lanes of a and then of b, or with `odd` the odd ones.
PIXREF_INLINE Vec alternate(Vec a, Vec b, int odd) {
  const Ints even = _mm512_setr_epi32(0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30);
  return _mm512_permutex2var_ps(a, _mm512_add_epi32(even, _mm512_set1_epi32(odd)), b);
}
PIXREF_INLINE Vec sums_of_pairs(Vec a, Vec b) { return alternate(a, b, 0) + alternate(a, b, 1); }

/// Two rounds of splitting even lanes from odd, or of the reverse, transpose four vectors.
PIXREF_INLINE Quad to_planes(const Quad& v) {
  const auto split = [](const Quad& q) -> Quad {
    return {alternate(q[0], q[1], 0), alternate(q[2], q[3], 0), alternate(q[0], q[1], 1),
            alternate(q[2], q[3], 1)};
  };
  return split(split(v));
}
PIXREF_INLINE Quad to_pixels(const Quad& v) {
  const Ints low = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
  const Ints high = _mm512_add_epi32(low, _mm512_set1_epi32(8));
  const auto zip = [&](const Quad& q) -> Quad {
    return {_mm512_permutex2var_ps(q[0], low, q[2]), _mm512_permutex2var_ps(q[0], high, q[2]),
            _mm512_permutex2var_ps(q[1], low, q[3]), _mm512_permutex2var_ps(q[1], high, q[3])};
  };
  return zip(zip(v));
}

PIXREF_INLINE void store_shorts(uint16_t* to, Vec values) {
  const __m256i shorts = _mm512_cvtepi32_epi16(_mm512_cvtps_epi32(values));
  std::memcpy(to, &shorts, sizeof shorts);
}

#else

using Ints = __m256i;

PIXREF_INLINE Ints load_ints(const void* from) {
  return _mm256_loadu_si256(static_cast<const Ints*>(from));
}
PIXREF_INLINE Ints in_each_quarter(__m128i bytes) { return _mm256_broadcastsi128_si256(bytes); }
PIXREF_INLINE Vec as_floats(Ints bits) { return _mm256_castsi256_ps(bits); }
PIXREF_INLINE Vec permute(Vec values, Ints index) {
  return _mm256_permutevar8x32_ps(values, index);
}
PIXREF_INLINE __m128i load_narrow(const void* from) {
  return _mm_loadu_si128(static_cast<const __m128i*>(from));
}

PIXREF_INLINE Ints quarters_in_turn() { return _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7); }
PIXREF_INLINE __m128i load_narrowest(const void* from) { return _mm_loadu_si64(from); }

PIXREF_INLINE float first_where(Mask mask, Vec values) {
  const int lane = std::countr_zero(static_cast<unsigned>(_mm256_movemask_ps(mask)));
  return _mm256_cvtss_f32(permute(values, _mm256_set1_epi32(lane)));
}

PIXREF_INLINE Vec gather(const float* table, const int32_t* index) {
  return _mm256_i32gather_ps(table, load_ints(index), 4);
}

PIXREF_INLINE Vec sums_of_pairs(Vec a, Vec b) {
  return _mm256_castpd_ps(_mm256_permute4x64_pd(_mm256_castps_pd(_mm256_hadd_ps(a, b)), 0xD8));
}

/// A 4×4 transpose in each half.
PIXREF_INLINE Quad transposed(const Quad& v) {
  const Vec a = _mm256_unpacklo_ps(v[0], v[1]);
  const Vec b = _mm256_unpacklo_ps(v[2], v[3]);
  const Vec c = _mm256_unpackhi_ps(v[0], v[1]);
  const Vec d = _mm256_unpackhi_ps(v[2], v[3]);
  return {_mm256_shuffle_ps(a, b, 0x44), _mm256_shuffle_ps(a, b, 0xEE),
          _mm256_shuffle_ps(c, d, 0x44), _mm256_shuffle_ps(c, d, 0xEE)};
}
PIXREF_INLINE Quad to_planes(const Quad& v) {
  return transposed(
      {_mm256_permute2f128_ps(v[0], v[2], 0x20), _mm256_permute2f128_ps(v[0], v[2], 0x31),
       _mm256_permute2f128_ps(v[1], v[3], 0x20), _mm256_permute2f128_ps(v[1], v[3], 0x31)});
}
PIXREF_INLINE Quad to_pixels(const Quad& planes) {
  const Quad v = transposed(planes);
  return {_mm256_permute2f128_ps(v[0], v[1], 0x20), _mm256_permute2f128_ps(v[2], v[3], 0x20),
          _mm256_permute2f128_ps(v[0], v[1], 0x31), _mm256_permute2f128_ps(v[2], v[3], 0x31)};
}

PIXREF_INLINE void store_shorts(uint16_t* to, Vec values) {
  const Ints ints = _mm256_cvtps_epi32(values);
  const __m128i shorts =
      _mm_packus_epi32(_mm256_castsi256_si128(ints), _mm256_extracti128_si256(ints, 1));
  std::memcpy(to, &shorts, sizeof shorts);
}

#endif

PIXREF_INLINE Vec gather_near(const float* table, const int32_t* index) {
  const Ints steps = PIXREF_X86(sub_epi32)(load_ints(index), PIXREF_X86(set1_epi32)(index[0]));
  return permute(load(table + index[0]), steps);
}

PIXREF_INLINE Vec load_shorts(const uint16_t* from) {
  return PIXREF_X86(cvtepi32_ps)(PIXREF_X86(cvtepu16_epi32)(load_narrow(from)));
}
PIXREF_INLINE Vec load_halves(const uint16_t* from) {
  return PIXREF_X86(cvtph_ps)(load_narrow(from));
}
PIXREF_INLINE void store_halves(uint16_t* to, Vec values) {
  const auto halves = PIXREF_X86(cvtps_ph)(values, _MM_FROUND_TO_NEAREST_INT);
  std::memcpy(to, &halves, sizeof halves);
}

PIXREF_INLINE Quad load_bytes(const uint8_t* from) {
  const Ints pixels = load_ints(from);
  const auto plane = [&](int c) -> Vec {
    constexpr int kZeros = -256;  // A shuffle index with its top bit set gives 0.
    const Ints order = in_each_quarter(
        _mm_setr_epi32(kZeros + c, kZeros + 4 + c, kZeros + 8 + c, kZeros + 12 + c));
    return PIXREF_X86(cvtepi32_ps)(PIXREF_X86(shuffle_epi8)(pixels, order));
  };
  return {plane(0), plane(1), plane(2), plane(3)};
}

PIXREF_INLINE Vec load_byte_run(const uint8_t* from) {
  return PIXREF_X86(cvtepi32_ps)(PIXREF_X86(cvtepu8_epi32)(load_narrowest(from)));
}

/// Each 16 bytes of the result are four values from each vector in turn.
PIXREF_INLINE Ints saturated_bytes(const Quad& values) {
  // The minimum lets NaN through, which converts to INT_MIN and so saturates to 0.
  const auto rounded = [&](int i) {
    return PIXREF_X86(cvtps_epi32)(PIXREF_X86(min_ps)(Vec(255), values[i]));
  };
  return PIXREF_X86(packus_epi16)(PIXREF_X86(packs_epi32)(rounded(0), rounded(1)),
                                  PIXREF_X86(packs_epi32)(rounded(2), rounded(3)));
}
PIXREF_INLINE Vec pack_bytes(const Quad& planes) {
  const __m128i order = _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
  return as_floats(PIXREF_X86(shuffle_epi8)(saturated_bytes(planes), in_each_quarter(order)));
}
PIXREF_INLINE Vec pack_pixel_bytes(const Quad& pixels) {
  return permute(as_floats(saturated_bytes(pixels)), quarters_in_turn());
}

PIXREF_INLINE void stream(float* to, Vec value) { PIXREF_X86(stream_ps)(to, value); }

#endif

/// load(from + kShift), given `low` = load(from) and `high` = load(from + kLanes). With 64-byte
/// vectors every unaligned load spans two cache lines, and a shift in registers is cheaper.
template <int kShift>
PIXREF_INLINE Vec load_shifted([[maybe_unused]] const float* from, [[maybe_unused]] Vec low,
                               [[maybe_unused]] Vec high) {
#if defined(PIXREF_X86) && defined(__AVX512BW__)
  if constexpr (kShift == kLanes) return high;
  return as_floats(
      _mm512_alignr_epi32(_mm512_castps_si512(high), _mm512_castps_si512(low), kShift % kLanes));
#else
  return load(from + kShift);
#endif
}

}  // namespace pixref::cpu::PIXREF_ISA
