#include "parity/geometry/surface_bounds.h"

#include <algorithm>
#include <cmath>

namespace pixref::parity {
namespace {

/// A footprint wider than this many texels is taken to reach any colour. Only slivers have one.
constexpr int kWidestFootprint = 64;

/// One axis of a sample, in units in which texel centres are whole numbers.
struct Footprint {
  Footprint(Interval coordinate, int texels, Shot::Filter filter, const Profile& profile)
      : size(texels) {
    const double slack =
        profile.uv_error_at(texels) + std::ldexp(profile.weight_rounding, -profile.subtexel_bits);
    const double repeats = std::floor(coordinate.lo);
    span =
        Interval{(coordinate.lo - repeats) * texels - 0.5, (coordinate.hi - repeats) * texels - 0.5}
            .widened(slack);
    if (filter == Shot::Filter::nearest) span = {std::round(span.lo), std::round(span.hi)};
  }

  bool is_narrow() const { return span.hi - span.lo <= kWidestFootprint; }
  int first() const { return static_cast<int>(std::floor(span.lo)); }
  int last() const { return static_cast<int>(std::ceil(span.hi)); }
  int wrapped(int texel) const { return (texel % size + size) % size; }

  Interval span;
  int size;
};

/// In 8-bit steps.
ColorBounds sample(const Image& texture, const Footprint& u, const Footprint& v, bool filtered,
                   const Profile& profile) {
  if (!u.is_narrow() || !v.is_narrow()) return {{{0, 255}, {0, 255}, {0, 255}}};
  const auto texel = [&](int x, int y) {
    const uint8_t* bytes = &texture.row<uint8_t>(v.wrapped(y))[4 * u.wrapped(x)];
    return glm::dvec3(bytes[0], bytes[1], bytes[2]);
  };
  const auto bilinear = [&](double x, double y) {
    const int left = static_cast<int>(std::floor(x));
    const int top = static_cast<int>(std::floor(y));
    const auto row = [&](int at) {
      return texel(left, at) * (left + 1 - x) + texel(left + 1, at) * (x - left);
    };
    return row(top) * (top + 1 - y) + row(top + 1) * (y - top);
  };

  // Between texel centres the filter is linear along each axis, so its extremes over the footprint
  // lie on texel centres or where their rows and columns meet the footprint's border.
  ColorBounds touched;
  ColorBounds exact;
  for (int y = v.first(); y <= v.last(); ++y) {
    for (int x = u.first(); x <= u.last(); ++x) {
      const glm::dvec3 stored = texel(x, y);
      const glm::dvec3 value = bilinear(std::clamp<double>(x, u.span.lo, u.span.hi),
                                        std::clamp<double>(y, v.span.lo, v.span.hi));
      for (int c = 0; c < 3; ++c) {
        touched[c].include(stored[c]);
        exact[c].include(value[c]);
      }
    }
  }
  for (int c = 0; c < 3 && filtered; ++c) {
    const Interval loose = exact[c].widened(profile.filter_rounding +
                                            profile.filter_error * (touched[c].hi - touched[c].lo));
    exact[c] = {std::max(loose.lo, touched[c].lo), std::min(loose.hi, touched[c].hi)};
  }
  return exact;
}

/// The codes of an integer format that lie within `error` steps of the range, as 0..1.
Interval codes_near(Interval range, double largest_code, double error) {
  const auto code = [&](double value) { return std::clamp(value, 0.0, 1.0) * largest_code; };
  return {std::max(std::ceil(code(range.lo) - error), 0.0) / largest_code,
          std::min(std::floor(code(range.hi) + error), largest_code) / largest_code};
}

}  // namespace

ColorBounds surface_color(const TriangleBounds::Attributes& attributes, const Image* texture,
                          Shot::Filter filter, const Profile& profile) {
  ColorBounds color = attributes.color;
  if (!std::ranges::all_of(color, &Interval::is_finite)) return color;
  ColorBounds texel = {{{255, 255}, {255, 255}, {255, 255}}};
  if (texture != nullptr) {
    texel = sample(*texture, {attributes.u, texture->width(), filter, profile},
                   {attributes.v, texture->height(), filter, profile},
                   filter == Shot::Filter::linear, profile);
  }
  for (int c = 0; c < 3; ++c) {
    Interval product;
    for (const double lit : {color[c].lo, color[c].hi}) {
      for (const double stored : {texel[c].lo, texel[c].hi}) product.include(lit * stored / 255);
    }
    // Both factors and their product are rounded.
    color[c] = product.widened(3 * profile.float_error * std::max(-product.lo, product.hi));
  }
  return color;
}

Interval after_store(Interval range, Format format, const Profile& profile) {
  if (format == Format::rgba8) return codes_near(range, 255, profile.store_error);
  if (format == Format::rgba16) return codes_near(range, 65535, profile.store_error);
  if (format == Format::srgb8) {
    const Interval codes = codes_near({linear_to_srgb(range.lo), linear_to_srgb(range.hi)}, 255,
                                      profile.srgb_encode_error);
    return {srgb_to_linear(codes.lo), srgb_to_linear(codes.hi)};
  }
  if (format != Format::rgba16f) return range;
  // Either neighbour. A half's step is at most 2⁻¹⁰ of its value, or 2⁻²⁴ among the denormals.
  return range.widened(std::max(0x1p-10 * std::max(-range.lo, range.hi), 0x1p-24));
}

}  // namespace pixref::parity
