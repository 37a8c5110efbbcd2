// The functions that effects are written with, for plain values. interval.h bounds each of them.
#pragma once

#include <limits>
#include <numbers>

#include "cpu/maths/color.h"
#include "cpu/maths/exponentials.h"

namespace pixref::cpu::PIXREF_ISA {

PIXREF_INLINE Vec square(Vec x) { return x * x; }
PIXREF_INLINE Vec exp(Vec x) { return quick_exp2(x * std::numbers::log2e_v<float>); }

/// max(x, 0) to a positive power.
PIXREF_INLINE Vec power(Vec x, float exponent) {
  const Vec ordinary = quick_exp2(quick_log2(x) * exponent);
  using Limits = std::numeric_limits<float>;
  return select(x < Vec(Limits::min()), Vec(0), select(x <= Vec(Limits::max()), ordinary, x));
}

PIXREF_INLINE Vec mix(Vec a, Vec b, Vec t) { return fma(b, t, a * (1.0F - t)); }

PIXREF_INLINE Vec smoothstep(float edge0, float edge1, Vec x) {
  const Vec t = clamp((x - edge0) * (1 / (edge1 - edge0)), Vec(0), Vec(1));
  return t * t * (3.0F - 2.0F * t);
}

template <class A, class B, class T>
  requires SomeColor<A, B>
PIXREF_INLINE auto mix(const A& a, const B& b, const T& t) {
  return each_channel([&](const auto& x, const auto& y) { return mix(x, y, t); }, a, b);
}

template <class Condition, class A, class B>
  requires SomeColor<A, B>
PIXREF_INLINE auto select(const Condition& condition, const A& yes, const B& no) {
  return each_channel([&](const auto& x, const auto& y) { return select(condition, x, y); }, yes,
                      no);
}

inline constexpr int kMaxMeanTaps = 64;

/// Σ weight·colour / Σ weight, starting from one colour of weight 1. Weights are not negative.
template <class Real>
class WeightedMean {
 public:
  explicit WeightedMean(const Color<Real>& first) : sum_(first) {}

  void add(const Color<Real>& color, Real weight) {
    sum_ = sum_ + color * weight;
    total_ = total_ + weight;
  }
  Color<Real> result() const { return sum_ * (1.0F / total_); }

 private:
  Color<Real> sum_;
  Real total_ = 1;
};

/// The transfer functions of IEC 61966-2-1.
template <class Real>
PIXREF_INLINE Real to_srgb(const Real& x) {
  return select(x > 0.0031308F, power(x, 1 / 2.4F) * 1.055F - 0.055F, x * 12.92F);
}
template <class Real>
PIXREF_INLINE Real from_srgb(const Real& x) {
  return select(x > 0.04045F, power((x + 0.055F) * (1 / 1.055F), 2.4F), x * (1 / 12.92F));
}

}  // namespace pixref::cpu::PIXREF_ISA
