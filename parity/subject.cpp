#include "parity/subject.h"

#include <algorithm>
#include <cmath>

#include "gpu/texture.h"

namespace pixref::parity {
namespace {

/// Calls `visit(x, y, flags)` for each pixel.
template <class EnvelopeType, class Visit>
void for_each_pixel(EnvelopeType& envelope, Visit visit) {
  auto flags = envelope.flags.begin();
  for (int y = 0; y < envelope.lo.height(); ++y) {
    for (int x = 0; x < envelope.lo.width(); ++x) visit(x, y, *flags++);
  }
}

}  // namespace

Subject::Subject(const UserShader& user, Against against, Format intermediate)
    : user_(user), against_(std::move(against)), intermediate_(intermediate) {
  if (user.shader.origin() == gpu::Origin::bottom_left) against_.prefer("origin", "bottom-left");
}

Format Subject::intermediate() const {
  return user_.shader.draws() > 1 ? intermediate_ : Format::rgba32f;
}

gpu::DrawOptions Subject::options(Format format) const {
  gpu::DrawOptions options = user_.drawing;
  options.format = format;
  options.intermediate = intermediate_;
  options.filter = user_.filter.value_or(
      against_.setting("filter") == "nearest" ? gpu::Filter::nearest : gpu::Filter::linear);
  options.poison = gpu::kPoison;
  return options;
}

Image Subject::draw(const Inputs& inputs, gpu::DrawOptions options) const {
  const Expectation expectation(against_, inputs, options.format, intermediate());
  options.edge = expectation.edge();
  if (against_.pass().empty()) return user_.shader.draw(inputs, options);

  const std::vector<const Image*> sources = expectation.sources();
  options.size = expectation.pass().size;
  options.more_inputs.assign(sources.begin() + 1, sources.end());
  return user_.shader.draw({*sources.front(), inputs.depth}, options);
}

Draw Subject::as_draw() const {
  return [this](const Inputs& inputs) { return draw(inputs, options(Format::rgba32f)); };
}

Subject::Reliance Subject::reliance(const Inputs& inputs, const Envelope& envelope,
                                    bool clamp) const {
  gpu::DrawOptions forced = options(envelope.lo.format());
  Image actual = draw(inputs, forced);
  forced.force_filter = true;
  forced.filter = gpu::Filter::nearest;
  Image other = draw(inputs, forced);
  const bool is_nearest = other == actual;
  if (is_nearest) {
    forced.filter = gpu::Filter::linear;
    other = draw(inputs, forced);
    if (other == actual) return Reliance::none;
  }
  if (clamp) clamp_to_unit(actual);
  if (clamp) clamp_to_unit(other);

  size_t changed = 0;
  for_each_pixel(envelope, [&](int x, int y, uint8_t flags) {
    const Rgba a = actual.at(x, y);
    const Rgba b = other.at(x, y);
    const Rgba lo = envelope.lo.at(x, y);
    const Rgba hi = envelope.hi.at(x, y);
    const auto differs = [&](int c) { return std::abs(a[c] - b[c]) > hi[c] - lo[c]; };
    changed += flags == 0 && (differs(0) || differs(1) || differs(2)) ? 1 : 0;
  });
  // The uv error alone tips a few pixels at a threshold that the shader has in the wrong place.
  if (changed <= actual.size().pixels() / 1000) return Reliance::none;
  return is_nearest ? Reliance::nearest : Reliance::bilinear;
}

void Subject::allow_either_texel(const Inputs& inputs, float uv_error, Envelope& envelope,
                                 bool clamp) const {
  std::vector<Image> outcomes;
  std::vector<Image> excesses;
  gpu::DrawOptions nudged = options(envelope.lo.format());
  for (const float dy : {-uv_error, uv_error}) {
    for (const float dx : {-uv_error, uv_error}) {
      nudged.uv_offset = {2 * dx, 2 * dy};
      Image& outcome = outcomes.emplace_back(draw(inputs, nudged));
      if (clamp) clamp_to_unit(outcome);
      excesses.push_back(excess_map(outcome, envelope));
    }
  }
  for_each_pixel(envelope, [&](int x, int y, uint8_t& flags) {
    const auto is_right = [&](const Image& excess) { return excess.row<float>(y)[x] == 0; };
    if (std::ranges::none_of(excesses, is_right) || std::ranges::all_of(excesses, is_right)) return;
    Rgba lo = envelope.lo.at(x, y);
    Rgba hi = envelope.hi.at(x, y);
    for (const Image& outcome : outcomes) {
      const Rgba value = outcome.at(x, y);
      for (int c = 0; c < 4; ++c) {
        lo[c] = std::min(lo[c], value[c]);
        hi[c] = std::max(hi[c], value[c]);
      }
    }
    envelope.lo.set(x, y, lo);
    envelope.hi.set(x, y, hi);
    flags |= Envelope::kUndecided;
  });
}

bool Subject::leaves_pixels_unwritten(const Inputs& inputs) const {
  gpu::DrawOptions other = options(Format::rgba8);
  other.poison = {0, 1, 0, 1};
  return draw(inputs, options(Format::rgba8)) != draw(inputs, other);
}

}  // namespace pixref::parity
