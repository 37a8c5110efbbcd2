#include "cpu/maths/texture_bounds.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

Vec ceil(Vec x) { return -floor(-x); }

/// The codes within `error` steps of the interval, as code / largest.
Interval codes(const Interval& value, float largest, float error) {
  const float reach = error + largest * kOwnError;
  const Vec lo = ceil(fma(clamp(value.lo, 0, 1), largest, -reach));
  const Vec hi = floor(fma(clamp(value.hi, 0, 1), largest, reach));
  return value.with(max(lo, 0) / largest, min(hi, largest) / largest);
}

/// Either neighbouring half float: every measured driver truncates, and the rest round.
Interval halves(const Interval& value) {
  constexpr float kLargest = 65504;
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const auto down = [](Vec x) {
    const Vec spacing = max((x & Vec(kInfinity)) * 0x1p-10F, 0x1p-24F);
    return select(x < -kLargest, -kInfinity, min(floor(x / spacing) * spacing, kLargest));
  };
  return value.with(down(value.lo), -down(-value.hi));
}

/// How far the weight of a sample within `part` of a cell may be from that of the part's middle.
Vec weight_error(const Interval& part, const FilterErrors& errors) {
  // Next to a texel's centre the only weight near enough to round to is 0.
  const Vec from_centre = min(part.hi, 1.0F - part.lo);
  const Mask snaps = from_centre < errors.weight_unit - errors.weight;
  return fma(part.hi - part.lo, 0.5F, select(snaps, from_centre, errors.weight));
}

}  // namespace

[[gnu::flatten]] Bounds stored_bounds(const Bounds& color, Format format) {
  const Profile& profile = color.r.arithmetic->profile;
  const auto unorm = [&](float largest) {
    return each_channel([&](const Interval& v) { return codes(v, largest, profile.store_error); },
                        color);
  };
  const auto encoded = [&](const Interval& v) {
    // The margin is for this evaluation of the curve; the GPU's is in srgb_encode_error.
    return codes(v.with(to_srgb(v.lo), to_srgb(v.hi)), 255, profile.srgb_encode_error + 1e-3F);
  };
  // A denormal may be flushed to zero.
  const auto flushable = [](const Interval& v) {
    constexpr float kTiny = std::numeric_limits<float>::min();
    return v.with(v.lo - kTiny, v.hi + kTiny);
  };
  switch (format) {
    case Format::rgba8:
      return unorm(255);
    case Format::rgba16:
      return unorm(65535);
    case Format::srgb8:
      return {encoded(color.r), encoded(color.g), encoded(color.b),
              codes(color.a, 255, profile.store_error)};
    case Format::rgba16f:
      return each_channel(halves, color);
    default:
      return each_channel(flushable, color);
  }
}

[[gnu::flatten]] Bounds texel_bounds(const Bounds& stored, Format format) {
  if (is_float(format)) return stored;
  const auto converted = [](const Interval& v) { return v.rounded(); };
  if (format != Format::srgb8) return each_channel(converted, stored);
  const float error = stored.r.arithmetic->profile.srgb_decode_error / 255;
  const auto decoded = [&](const Interval& v) {
    // Black and white decode exactly.
    const Vec lo = select(v.lo < 1.0F, from_srgb(max(v.lo - error, 0)), 1);
    const Vec hi = select(v.hi > 0.0F, from_srgb(min(v.hi + error, 1)), 0);
    return v.with(lo, hi).rounded(8);
  };
  return {decoded(stored.r), decoded(stored.g), decoded(stored.b), converted(stored.a)};
}

FilterErrors::FilterErrors(const Profile& profile, Size size, Format format)
    : uv{profile.uv_error_at(size.width), profile.uv_error_at(size.height)},
      weight_unit(std::exp2(-static_cast<float>(profile.subtexel_bits))),
      weight(profile.weight_rounding * weight_unit),
      blend(profile.filter_error) {
  if (format == Format::rgba16f) relative = profile.filter_rounding * 0x1p-10F;
  if (!is_float(format))
    rounding = profile.filter_rounding / (format == Format::rgba16 ? 65535 : 255);
}

[[gnu::flatten]] Bounds cell_bounds(const Cell& cell, const Interval& fx, const Interval& fy,
                                    const FilterErrors& errors) {
  const Vec x = (fx.lo + fx.hi) * 0.5F;
  const Vec y = (fy.lo + fy.hi) * 0.5F;
  const Vec x_error = weight_error(fx, errors);
  const Vec y_error = weight_error(fy, errors);
  const Mask both_axes = min(x_error, y_error) >= errors.weight;
  const Vec blend_error = select(both_axes, errors.blend, 0);

  // Weights are never negative, so the greatest sample comes from the greatest texels.
  const auto greatest = [&](Vec a, Vec b, Vec c, Vec d) {
    const Vec top = max(max(a, b), max(c, d));
    const Vec contrast = top - min(min(a, b), min(c, d));
    const Vec across = min(abs(mix(b - a, d - c, y)) + abs(a - b - c + d) * y_error, contrast);
    const Vec down = abs(mix(c - a, d - b, x));
    const Vec value = mix(mix(a, b, x), mix(c, d, x), y);
    const Vec error =
        across * x_error + down * y_error +
        max(contrast * blend_error, fma(abs(value), errors.relative, errors.rounding));
    return min(value + error, top);
  };
  return each_channel(
      [&](const Interval& a, const Interval& b, const Interval& c, const Interval& d) {
        // A sum, since min and max may drop a NaN.
        const Vec scale = a.magnitude() + b.magnitude() + c.magnitude() + d.magnitude();
        return a.with(-greatest(-a.lo, -b.lo, -c.lo, -d.lo), greatest(a.hi, b.hi, c.hi, d.hi))
            .rounded(1, scale);
      },
      cell[0], cell[1], cell[2], cell[3]);
}

}  // namespace pixref::cpu::PIXREF_ISA
