// Intervals that contain whatever a correct GPU computes. Each operation takes the extremes over
// its operands, then steps outwards by the error that the profile allows it.
#pragma once

#include <limits>

#include "core/profile.h"
#include "cpu/maths/functions.h"

namespace pixref::cpu::PIXREF_ISA {

/// Added to every allowance, for the rounding in working out the bounds themselves.
inline constexpr float kOwnError = 0x1p-23F;
/// A value beyond this may overflow in a slightly different order of operations.
inline constexpr float kHuge = 1e37F;

/// The rules that the intervals of one evaluation share, and what befell them.
struct Arithmetic {
  const Profile& profile;
  float constant_error;  ///< Relative, of a constant that the shader's author has rounded.
  Mask undecided = Mask(false);
  Mask unbounded = Mask(false);
};

struct Interval {
  Vec lo;
  Vec hi;
  Arithmetic* arithmetic;

  Vec magnitude() const { return max(abs(lo), abs(hi)); }
  Interval with(Vec low, Vec high) const { return {low, high, arithmetic}; }
  Interval exactly(float value) const { return with(value, value); }

  /// Wider by `relative` · `scale` on each side.
  Interval widened(float relative, Vec scale) const {
    arithmetic->unbounded = arithmetic->unbounded | !(scale < kHuge);
    const Vec error = scale * (relative + kOwnError);
    return with(lo - error, hi + error);
  }
  Interval widened(float relative) const { return widened(relative, magnitude()); }
  /// Wider by the error of so many additions or multiplications.
  Interval rounded(float operations, Vec scale) const {
    return widened(operations * arithmetic->profile.float_error, scale);
  }
  Interval rounded(float operations = 1) const { return rounded(operations, magnitude()); }
};

inline Interval operator-(const Interval& a) { return a.with(-a.hi, -a.lo); }

/// The error is taken from the operands, not the sum, so that it also covers regrouping.
inline Interval operator+(const Interval& a, const Interval& b) {
  return a.with(a.lo + b.lo, a.hi + b.hi).rounded(1, a.magnitude() + b.magnitude());
}
inline Interval operator-(const Interval& a, const Interval& b) { return a + -b; }
inline Interval operator+(const Interval& a, float b) { return a + a.exactly(b); }
inline Interval operator+(float a, const Interval& b) { return b + a; }
inline Interval operator-(const Interval& a, float b) { return a + -b; }
inline Interval operator-(float a, const Interval& b) { return -b + a; }

inline Interval spanning(const Interval& like, Vec p, Vec q, Vec r, Vec s) {
  return like.with(min(min(p, q), min(r, s)), max(max(p, q), max(r, s)));
}

inline Interval operator*(const Interval& a, const Interval& b) {
  return spanning(a, a.lo * b.lo, a.lo * b.hi, a.hi * b.lo, a.hi * b.hi).rounded();
}
inline Interval operator*(const Interval& a, float b) {
  return a.with(min(a.lo * b, a.hi * b), max(a.lo * b, a.hi * b)).rounded();
}

inline Interval operator/(const Interval& a, const Interval& b) {
  Arithmetic& arithmetic = *a.arithmetic;
  arithmetic.unbounded = arithmetic.unbounded | !((b.lo > 0.0F) | (b.hi < 0.0F));
  return spanning(a, a.lo / b.lo, a.lo / b.hi, a.hi / b.lo, a.hi / b.hi)
      .widened(arithmetic.profile.division_error);
}
inline Interval operator/(const Interval& a, float b) { return a / a.exactly(b); }

inline Interval abs(const Interval& a) { return a.with(max(max(a.lo, -a.hi), 0), a.magnitude()); }
inline Interval max(const Interval& a, const Interval& b) {
  return a.with(max(a.lo, b.lo), max(a.hi, b.hi));
}

inline Interval square(const Interval& a) {
  const Interval positive = abs(a);
  return a.with(square(positive.lo), square(positive.hi)).rounded();
}

/// GLSL defines it as the reciprocal of inversesqrt, so it has the errors of two divisions.
inline Interval sqrt(const Interval& a) {
  return a.with(sqrt(max(a.lo, 0)), sqrt(max(a.hi, std::numeric_limits<float>::min())))
      .widened(2 * a.arithmetic->profile.division_error);
}

/// 2 to the power of an interval. GLSL lets the error grow by 2 ULP with each unit of the exponent.
inline Interval exp2(const Interval& a) {
  const Profile& profile = a.arithmetic->profile;
  const auto error = [&](Vec x) {
    return fma(abs(x), 2 * profile.float_error, profile.exp_error + 2 * kOwnError);
  };
  return a.with(exp2(a.lo) * max(1.0F - error(a.lo), 0), exp2(a.hi) * (1.0F + error(a.hi)))
      .widened(0);
}
inline Interval exp(const Interval& a) { return exp2(a * std::numbers::log2e_v<float>); }

/// GLSL defines pow as exp2(exponent · log2(x)).
inline Interval power(const Interval& a, float exponent) {
  constexpr float kTiny = std::numeric_limits<float>::min();
  const float allowed = a.arithmetic->profile.log_error + 2 * kOwnError;
  const Vec low = log2(max(a.lo, kTiny));
  const Vec high = log2(max(a.hi, kTiny));
  const Interval result =
      exp2(a.with(low - max(abs(low), 1) * allowed, high + max(abs(high), 1) * allowed) * exponent);
  return a.with(select(a.lo > kTiny, result.lo, 0), result.hi);
}

/// For t in 0..1 it rises with a and b, and is linear in t, so the extremes are at the corners.
inline Interval mix(const Interval& a, const Interval& b, const Interval& t) {
  return a
      .with(min(mix(a.lo, b.lo, t.lo), mix(a.lo, b.lo, t.hi)),
            max(mix(a.hi, b.hi, t.lo), mix(a.hi, b.hi, t.hi)))
      .rounded(3, fma(b.magnitude(), t.magnitude(), a.magnitude()));
}

inline Interval smoothstep(float edge0, float edge1, const Interval& x) {
  const Interval t = ((x - edge0) / (edge1 - edge0)).rounded();
  return x.with(smoothstep(0, 1, t.lo), smoothstep(0, 1, t.hi)).rounded(4);
}

/// Which ways a comparison can come out. Both may.
struct Outcome {
  Mask may_hold;
  Mask may_fail;
};

inline Outcome operator>(const Interval& a, const Interval& b) {
  return {a.hi > b.lo, a.lo <= b.hi};
}
inline Outcome operator>(const Interval& a, float b) {
  return a > a.exactly(b).widened(a.arithmetic->constant_error);
}

inline Interval select(const Outcome& outcome, const Interval& yes, const Interval& no) {
  const Interval either = yes.with(min(yes.lo, no.lo), max(yes.hi, no.hi));
  const Mask both = outcome.may_hold & outcome.may_fail;
  // Where the branches meet, as on the sRGB curve, nothing hangs on the comparison.
  const Mask apart = either.hi - either.lo > (yes.hi - yes.lo) + (no.hi - no.lo) + 1e-6F;
  yes.arithmetic->undecided = yes.arithmetic->undecided | (both & apart);
  return yes.with(select(both, either.lo, select(outcome.may_hold, yes.lo, no.lo)),
                  select(both, either.hi, select(outcome.may_hold, yes.hi, no.hi)));
}

inline Interval floor(const Interval& a) {
  // The constants that scale its argument are exact in any shader worth the name, so the full
  // allowance is kept for what is added, such as a dither threshold.
  const Interval slack = a.widened(a.arithmetic->constant_error, fma(a.magnitude(), 0.125F, 1));
  const Interval result = a.with(floor(slack.lo), floor(slack.hi));
  a.arithmetic->undecided = a.arithmetic->undecided | (result.lo != result.hi);
  return result;
}

/// Bounding the sum and the total apart would let one weight be high above the line and low below
/// it. Instead: the mean is greatest when the values above it have their highest weights and the
/// rest their lowest, and a few rounds of that (Dinkelbach's method) close in on it.
template <>
class WeightedMean<Interval> {
 public:
  explicit WeightedMean(const Color<Interval>& first) { add(first, first.r.exactly(1)); }

  void add(const Color<Interval>& color, const Interval& weight) {
    terms_[count_++] = {color, weight.with(max(weight.lo, 0), weight.hi)};
  }

  Color<Interval> result() const { return {bounds(0), bounds(1), bounds(2), bounds(3)}; }

 private:
  [[gnu::noinline]] Interval bounds(int c) const {
    Vec scale = 0;
    Vec total = 0;
    for (int i = 0; i < count_; ++i) {
      scale = fma(channel(terms_[i].color, c).magnitude(), terms_[i].weight.hi, scale);
      total = total + terms_[i].weight.lo;
    }
    const Interval& like = terms_[0].weight;
    return like.with(-greatest(c, -1, total), greatest(c, 1, total))
        .rounded(static_cast<float>(2 * count_ + 4), scale / total);
  }

  /// An upper bound on sign · mean.
  Vec greatest(int c, float sign, Vec least_total) const {
    Vec mean = 0;
    for (int round = 0;; ++round) {
      Vec excess = 0;
      Vec total = 0;
      for (int i = 0; i < count_; ++i) {
        const Interval& value = channel(terms_[i].color, c);
        const Vec above = (sign > 0 ? value.hi : -value.lo) - mean;
        const Vec weight = select(above > 0.0F, terms_[i].weight.hi, terms_[i].weight.lo);
        excess = fma(above, weight, excess);
        total = total + weight;
      }
      // No choice of weights has more excess over `mean` than this one, nor a smaller total.
      if (round == 2) return mean + max(excess, 0) / least_total;
      mean = mean + excess / total;
    }
  }

  struct Term {
    Color<Interval> color;
    Interval weight;
  };
  std::array<Term, kMaxMeanTaps + 1> terms_;
  int count_ = 0;
};

}  // namespace pixref::cpu::PIXREF_ISA
