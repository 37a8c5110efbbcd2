#include "parity/compare/spread_check.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/formatted.h"
#include "cpu/render.h"

namespace pixref::parity {
namespace {

/// An envelope that also asks for NaN where the spread has it for certain.
struct Bounds {
  Envelope envelope;
  std::optional<WorstPixel> filled;  ///< The first pixel that had no value and now has one.

  Bounds(const Spread& spread, const Image& actual, const CheckOptions& options)
      : envelope(envelope_of(spread, actual.format(), options)) {
    if (!is_float(actual.format())) return;
    constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
    uint8_t* flags = envelope.flags.data();
    for (int y = 0; y < actual.height(); ++y) {
      for (int x = 0; x < actual.width(); ++x, ++flags) {
        const bool tips = spread.tips.row<float>(y)[x] != 0;
        const Rgba was = spread.value.row<Rgba>(y)[x];
        if ((is_finite(was) && !tips) || is_finite(was) == is_finite(actual.at(x, y))) continue;
        *flags = tips ? Envelope::kUnbounded : 0;
        if (tips) continue;
        envelope.lo.set(x, y, {kNan, kNan, kNan, kNan});
        envelope.hi.set(x, y, {kNan, kNan, kNan, kNan});
        if (filled) continue;
        const auto channel = std::ranges::find_if(was, [](float v) { return !std::isfinite(v); });
        filled = {x,   y,   static_cast<int>(channel - was.begin()), actual.at(x, y),
                  was, was, std::numeric_limits<float>::infinity()};
      }
    }
  }
};

}  // namespace

bool SpreadCheck::add(const Sample& sample, Spread spread) {
  Image actual = sample.shader.draw(sample.inputs);
  if (actual.size() != spread.value.size()) {
    mismatch_ = {.verdict = Verdict::mismatch,
                 .message = formatted("on {} the picture is {}, but {} was expected", sample.input,
                                      to_string(actual.size()), to_string(spread.value.size()))};
    return false;
  }
  Bounds bounds(spread, actual, options_);
  const auto fits = [&] { return judge(actual, bounds.envelope).matches(); };
  if (!fits()) {
    if (sample.original) spread = sample.original->perturbed(sample.inputs, options_.profile);
    bounds = Bounds(spread, actual, options_);
    if (!fits()) {
      sample.shader.allow_for_filter(spread, sample.inputs, options_.profile);
      bounds = Bounds(spread, actual, options_);
    }
  }
  const bool matches = scorecard_.add(sample.input, sample.stage, actual, bounds.envelope);
  if (matches && !(options_.pictures && scorecard_.shows_latest())) return true;

  Image expected = cpu::convert(spread.value, actual.format());
  pictures_ = {sample.inputs.color, std::move(expected), std::move(actual),
               std::move(bounds.envelope)};
  if (matches) return true;
  mismatch_ = scorecard_.result();
  if (bounds.filled) {
    mismatch_->shown->judgement.worst = bounds.filled;
    mismatch_->cause = {Cause::Kind::nan,
                        "pixels that were discarded, NaN or infinite now have values", true};
  } else if (options_.diagnose) {
    mismatch_->cause = cause_of(sample, *pictures_);
  }
  return false;
}

Cause SpreadCheck::cause_of(const Sample& sample, const Pictures& pictures) const {
  const auto over = [&](Rgba poison) {
    Rendition shader = sample.shader;
    shader.options.format = Format::rgba8;
    shader.options.poison = poison;
    return shader.draw(sample.inputs);
  };
  const bool has_nan = judge(pictures.actual, pictures.envelope).non_finite > 0;
  if (has_nan && over({1, 0, 1, 0}) != over({0, 1, 0, 1})) return unwritten_cause();

  Evidence evidence = {pictures.expected, pictures.actual, pictures.envelope};
  evidence.inputs = &sample.inputs;
  if (const Rendition* original = sample.original) {
    Rendition unrounded = *original;
    unrounded.options.format = Format::rgba32f;
    evidence.reference = {[=](const Inputs& inputs) { return unrounded.draw(inputs); },
                          [=, this](const Inputs& inputs) {
                            return envelope_of(unrounded.perturbed(inputs, options_.profile),
                                               Format::rgba32f, options_);
                          }};
    evidence.shader = [&](const Inputs& inputs) { return sample.shader.floats(inputs); };
    evidence.clamped = !is_float(pictures.actual.format());
    evidence.fixed_size = options_.inputs.size || !is_generated(sample.input);
  }
  return diagnose(evidence);
}

Result SpreadCheck::result() const {
  Result result = mismatch_ ? *mismatch_ : scorecard_.result();
  result.profile = options_.profile.name;
  if (options_.pictures && result.shown) result.pictures = pictures_;
  return result;
}

}  // namespace pixref::parity
