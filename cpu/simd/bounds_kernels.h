// The kernels that an envelope needs besides those of the effects: what happens between passes.
#pragma once

#include "core/envelope.h"
#include "cpu/simd/bounds_context.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto read_image(Format format) {
  return per_pixel([=](BoundsContext& at) { return texel_bounds(at.read_stored(0), format); });
}

inline auto through_target(Format format) {
  return per_pixel(
      [=](BoundsContext& at) { return texel_bounds(stored_bounds(at.read(0), format), format); });
}

/// A read of a texel's centre through interpolated coordinates and a linear filter. It is pulled
/// towards a neighbour along each axis by up to `error` of their difference.
inline auto strayed_fetch(std::array<float, 2> error) {
  return gather({1, 1}, [=](BoundsContext& at) {
    return each_channel(
        [&](const Interval& own, const Interval& across, const Interval& down) {
          return own.with(
              own.lo + min(across.lo - own.lo, 0) * error[0] + min(down.lo - own.lo, 0) * error[1],
              own.hi + max(across.hi - own.hi, 0) * error[0] + max(down.hi - own.hi, 0) * error[1]);
        },
        at.read(0), hull(at.fetch(0, -1, 0), at.fetch(0, 1, 0)),
        hull(at.fetch(0, 0, -1), at.fetch(0, 0, 1)));
  });
}

/// A texel that a shader reads together with its neighbours, in one bilinear sample. The sample's
/// error is shared out by giving each of them all of it, in both directions.
inline auto paired_fetch(const FilterErrors& errors) {
  return gather({1, 1}, [=](BoundsContext& at) {
    const Bounds centre = at.read(0);
    Bounds around = centre;
    for (int i = 0; i < 9; ++i) around = hull(around, at.fetch(0, i % 3 - 1, i / 3 - 1));
    return each_channel(
        [&](const Interval& own, const Interval& all) {
          const Vec contrast = all.hi - all.lo;
          const Vec rounding = fma(own.magnitude(), errors.relative, errors.rounding);
          const Vec error = contrast * (errors.uv[0] + errors.uv[1] + 2 * errors.weight) +
                            max(contrast * errors.blend, min(contrast, rounding));
          return own.with(own.lo - error, own.hi + error);
        },
        centre, around);
  });
}

/// Recasts each interval as (midpoint, radius), on which a linear filter acts plane by plane. The
/// radius takes in the filter's own error, which is `relative` · Σ |weight · texel| in any order.
inline auto to_midpoints(float relative) {
  return per_pixel([=](BoundsContext& at) {
    return each_channel(
        [&](const Interval& v) {
          return v.with((v.lo + v.hi) * 0.5F, fma(v.magnitude(), relative, (v.hi - v.lo) * 0.5F));
        },
        at.read(0));
  });
}

/// The reverse, for the last of `feeds` inputs.
inline auto from_midpoints(int feeds, float bias_error) {
  return per_pixel([=](BoundsContext& at) {
    return each_channel(
        [&](const Interval& v) {
          return v.with(v.lo - (v.hi + bias_error), v.lo + (v.hi + bias_error));
        },
        at.read(feeds - 1));
  });
}

struct FinalAllowance {
  float absolute = 0;
  float rounded_constants = 0;  ///< Absolute up to 1, relative beyond.
  bool clamp = false;
};

inline auto write_envelope(Envelope& envelope, FinalAllowance allowance) {
  return per_pixel([=, target = &envelope](BoundsContext& at) {
    const auto allowed = [&](const Interval& v) {
      const Vec extra = fma(max(v.magnitude(), 1), allowance.rounded_constants, allowance.absolute);
      if (!allowance.clamp) return v.with(v.lo - extra, v.hi + extra);
      return v.with(clamp(min(v.lo, 1) - extra, 0, 1), clamp(max(v.hi, 0) + extra, 0, 1));
    };
    const Format format = target->lo.format();
    const Bounds stored = stored_bounds(each_channel(allowed, at.read(0)), format);

    const int width = target->lo.width();
    const int count = std::min(kLanes, width - at.x);
    const Mask unbounded = at.arithmetic.unbounded;
    const auto write = [&](Image& image, Vec Interval::* bound) {
      const Pixels values =
          each_channel([&](const Interval& v) { return select(unbounded, 0, v.*bound); }, stored);
      RowWriter(image, at.y, kBand).write(at.x, values, BoundsContext::as_raw(format));
    };
    write(target->lo, &Interval::lo);
    write(target->hi, &Interval::hi);

    if (any(unbounded | at.arithmetic.undecided)) {
      float flags[kLanes];
      store(flags, select(unbounded, Envelope::kUnbounded, 0) +
                       select(at.arithmetic.undecided, Envelope::kUndecided, 0));
      uint8_t* to = &target->flags[static_cast<size_t>(at.y) * width + at.x];
      for (int i = 0; i < count; ++i) to[i] = static_cast<uint8_t>(flags[i]);
    }
    return stored;
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
