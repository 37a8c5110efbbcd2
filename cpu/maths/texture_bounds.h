// What a correct GPU may do to a value when it stores it, and when it filters it.
#pragma once

#include "core/image.h"
#include "cpu/maths/interval.h"

namespace pixref::cpu::PIXREF_ISA {

using Bounds = Color<Interval>;

/// The values that a target of `format` may hold after `color` is written to it. Those of an
/// integer format are code / largest code, so sRGB stays encoded.
Bounds stored_bounds(const Bounds& color, Format format);

/// What a shader may read from a texel that holds a value within `stored`.
Bounds texel_bounds(const Bounds& stored, Format format);

/// The errors of a filtered read of one texture, from the profile.
struct FilterErrors {
  FilterErrors() = default;
  FilterErrors(const Profile& profile, Size size, Format format);

  std::array<float, 2> uv{};  ///< Across and down, in texels.
  float weight_unit = 0;      ///< The last bit of a bilinear weight.
  float weight = 0;           ///< How far rounding may move a weight.
  float blend = 0;            ///< Of a 2-D sample, as a share of the contrast.
  float rounding = 0;         ///< Of the result, absolute.
  float relative = 0;         ///< Of the result, for half floats.
};

/// The corners of a cell between texel centres: upper left, upper right, lower left, lower right.
using Cell = std::array<Bounds, 4>;

/// A bilinear sample anywhere in the part (fx, fy) of a cell, each within 0..1.
Bounds cell_bounds(const Cell& cell, const Interval& fx, const Interval& fy,
                   const FilterErrors& errors);

inline Bounds hull(const Bounds& a, const Bounds& b) {
  return each_channel(
      [](const Interval& p, const Interval& q) { return p.with(min(p.lo, q.lo), max(p.hi, q.hi)); },
      a, b);
}

/// A bilinear sample at the offset (dx, dy), over every cell that its errors let it fall in.
/// `cell_at(left, top)` takes a whole offset for each lane. No lane strays beyond `reach`.
template <class CellAt>
Bounds sample_bounds(Interval dx, Interval dy, const FilterErrors& errors, Size reach,
                     CellAt cell_at) {
  const auto stray = [](const Interval& offset, float error, int limit) {
    const Vec lo = clamp(offset.lo - error, -limit, limit - 1);
    return offset.with(lo, clamp(offset.hi + error, lo, limit - 1));
  };
  dx = stray(dx, errors.uv[0], reach.width);
  dy = stray(dy, errors.uv[1], reach.height);
  const auto part = [](const Interval& offset, Vec start) {
    return offset.with(max(offset.lo - start, 0), min(offset.hi - start, 1));
  };

  Bounds result;
  bool first = true;
  for (Vec top = floor(dy.lo);; top = min(top + 1.0F, floor(dy.hi))) {
    for (Vec left = floor(dx.lo);; left = min(left + 1.0F, floor(dx.hi))) {
      const Bounds here = cell_bounds(cell_at(left, top), part(dx, left), part(dy, top), errors);
      result = first ? here : hull(result, here);
      first = false;
      if (!any(left < floor(dx.hi))) break;
    }
    if (!any(top < floor(dy.hi))) return result;
  }
}

}  // namespace pixref::cpu::PIXREF_ISA
