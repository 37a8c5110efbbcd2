#include "parity/diagnosis/inquiry.h"

#include <cmath>
#include <limits>

#include "core/error.h"
#include "cpu/render.h"

namespace pixref::parity {
namespace {

constexpr float kStep = 1.0F / 255;
constexpr int64_t kNoLimit = std::numeric_limits<int64_t>::max();

/// How far storing a value near `value` may have moved it, with some room for a driver's rounding.
float store_error(Format format, float value) {
  switch (format) {
    case Format::rgba8:
      return 0.6F * kStep;
    case Format::srgb8:
      return static_cast<float>(srgb_to_linear(linear_to_srgb(value) + 0.7 * kStep) - value);
    case Format::rgba16:
      return 0.6F / 65535;
    case Format::rgba16f:
      return std::abs(value) * 0x1p-10F;
    default:
      return 0;
  }
}

float as_judged(const Exhibit& exhibit, float value) {
  return exhibit.clamped ? std::clamp(value, 0.0F, 1.0F) : value;
}

/// A bound that is NaN, as an infinite one may become, allows anything.
bool is_outside(const Exhibit& exhibit, int x, int y, const Rgba& lo, const Rgba& hi) {
  const Rgba got = texel(exhibit.actual, x, y);
  for (int c = 0; c < 3; ++c) {
    const float error = store_error(exhibit.stored, got[c]);
    if (got[c] + error < as_judged(exhibit, lo[c])) return true;
    if (got[c] - error > as_judged(exhibit, hi[c])) return true;
  }
  return false;
}

/// Marks unbounded pixels by infinite bounds, which a recipe carries along with them.
void open_unbounded(Envelope& bounds) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const int width = bounds.lo.width();
  for (int i = 0; i < std::ssize(bounds.flags); ++i) {
    if ((bounds.flags[i] & Envelope::kUnbounded) == 0) continue;
    bounds.lo.row<Rgba>(i / width)[i % width].fill(-kInfinity);
    bounds.hi.row<Rgba>(i / width)[i % width].fill(kInfinity);
  }
}

/// The pixels of one exhibit that lie outside what a hypothesis predicts.
int64_t outside_prediction(const Exhibit& exhibit, const Hypothesis& hypothesis,
                           const Image& expected, const Envelope& bounds) {
  const Recipe& after = hypothesis.after;
  const float slack = hypothesis.approximate ? 1.5F * kStep : 0;
  int64_t outside = 0;
  for (int y = 0; y < exhibit.actual.height(); ++y) {
    for (int x = 0; x < exhibit.actual.width(); ++x) {
      if (!exhibit.counts(x, y, hypothesis.approximate)) continue;
      const auto predict = [&](const Image& source) {
        return after ? after(source, exhibit, x, y) : texel(source, x, y);
      };
      Rgba lo = predict(bounds.lo);
      Rgba hi = predict(bounds.hi);
      const Rgba middle = after ? predict(expected) : lo;
      for (int c = 0; c < 3; ++c) {
        if (lo[c] > hi[c]) std::swap(lo[c], hi[c]);
        // The faulty code has rounded constants of its own.
        if (after) lo[c] = std::min(lo[c], middle[c] - kStep / 16);
        if (after) hi[c] = std::max(hi[c], middle[c] + kStep / 16);
        lo[c] -= slack;
        hi[c] += slack;
      }
      outside += is_outside(exhibit, x, y, lo, hi) ? 1 : 0;
    }
  }
  return outside;
}

}  // namespace

Image as_floats(const Image& image) { return cpu::convert(image, Format::rgba32f); }

Image cook(const Recipe& recipe, const Image& source, Size size) {
  const Exhibit none;
  Image made(size, Format::rgba32f);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) made.row<Rgba>(y)[x] = recipe(source, none, x, y);
  }
  return made;
}

Inquiry::Inquiry(std::vector<Exhibit> exhibits, size_t fitted, std::optional<Reference> reference)
    : exhibits_(std::move(exhibits)), reference_(std::move(reference)) {
  for (Exhibit& exhibit : exhibits_) open_unbounded(exhibit.bounds);
  for (size_t i = 0; i < fitted; ++i) samples_.push_back(sample_of(exhibits_[i]));
  const auto measure = [&](const Hypothesis& none) {
    return Baseline{sum_of_squares(errors(none)), count_outside(none, kNoLimit)};
  };
  exact_ = measure({});
  approximate_ = measure({.approximate = true});
}

/// Some of the wrong pixels and some of the rest. When few are wrong, a threshold may be just off,
/// and it takes many of the rest to place it.
std::vector<Inquiry::Point> Inquiry::sample_of(const Exhibit& exhibit) {
  constexpr size_t kUsual = 700;
  constexpr size_t kMany = 20000;
  std::vector<Point> wrong;
  std::vector<Point> right;
  for (int y = 0; y < exhibit.actual.height(); ++y) {
    for (int x = 0; x < exhibit.actual.width(); ++x) {
      if (!exhibit.counts(x, y)) continue;
      const bool outside =
          is_outside(exhibit, x, y, texel(exhibit.bounds.lo, x, y), texel(exhibit.bounds.hi, x, y));
      (outside ? wrong : right).push_back({x, y});
    }
  }
  std::vector<Point> sample;
  const auto take = [&](const std::vector<Point>& points, size_t most) {
    const size_t count = std::min(points.size(), most);
    for (size_t i = 0; i < count; ++i) sample.push_back(points[i * points.size() / count]);
  };
  take(wrong, kUsual);
  take(right, !wrong.empty() && wrong.size() < kUsual / 4 ? kMany : kUsual);
  return sample;
}

bool Inquiry::knows_inputs() const {
  const Exhibit& first = exhibits_.front();
  return first.inputs.color.size() == first.actual.size();
}

const Inquiry::Baseline& Inquiry::baseline(const Hypothesis& hypothesis) const {
  return hypothesis.approximate ? approximate_ : exact_;
}

std::vector<float> Inquiry::errors(const Hypothesis& hypothesis) const {
  const std::optional<Reference>& reference =
      hypothesis.reference ? hypothesis.reference : reference_;
  const bool redrawn = hypothesis.before || hypothesis.reference;
  if (redrawn && !reference) return {};
  std::vector<float> found;
  for (size_t i = 0; i < samples_.size(); ++i) {
    const Exhibit& exhibit = exhibits_[i];
    Image picture;
    try {
      if (hypothesis.before) {
        picture = reference->picture(hypothesis.before(exhibit.inputs));
      } else if (redrawn) {
        picture = reference->picture(exhibit.inputs);
      }
    } catch (const InputError&) {
      return {};  // Settings that do not go together.
    }
    const Image& source = redrawn ? picture : exhibit.expected;
    if (!hypothesis.after && source.size() != exhibit.actual.size()) return {};
    for (const auto [x, y] : samples_[i]) {
      if (!exhibit.counts(x, y, hypothesis.approximate)) continue;
      const Rgba predicted =
          hypothesis.after ? hypothesis.after(source, exhibit, x, y) : texel(source, x, y);
      const Rgba got = texel(exhibit.actual, x, y);
      for (int c = 0; c < 3; ++c) {
        const float error =
            (as_judged(exhibit, predicted[c]) - got[c]) / std::max(1.0F, std::abs(got[c]));
        found.push_back(std::isfinite(error) ? error : 1);
      }
    }
  }
  return found;
}

double Inquiry::residual(const Hypothesis& hypothesis) const {
  return sum_of_squares(errors(hypothesis)) / std::max(baseline(hypothesis).squares, 1e-30);
}

int64_t Inquiry::count_outside(const Hypothesis& hypothesis, int64_t limit) const {
  int64_t outside = 0;
  for (size_t i = 0; i < exhibits_.size(); ++i) {
    if (outside > (i < samples_.size() ? limit : 0)) break;
    const Exhibit& exhibit = exhibits_[i];
    if (!hypothesis.before && !hypothesis.reference) {
      outside += outside_prediction(exhibit, hypothesis, exhibit.expected, exhibit.bounds);
      continue;
    }
    const Reference& reference = hypothesis.reference ? *hypothesis.reference : *reference_;
    const Inputs inputs = hypothesis.before ? hypothesis.before(exhibit.inputs) : exhibit.inputs;
    Envelope bounds = reference.envelope(inputs);
    open_unbounded(bounds);
    const Image expected = hypothesis.after ? reference.picture(inputs) : Image();
    outside += outside_prediction(exhibit, hypothesis, expected, bounds);
  }
  return outside;
}

bool Inquiry::proves(const Hypothesis& hypothesis) {
  // An approximate hypothesis has wide bounds, so it must earn its place by a close fit.
  const double left = residual(hypothesis);
  if (!(left < (hypothesis.approximate ? 0.1 : 0.8))) return false;

  const int64_t wrong = baseline(hypothesis).outside;
  const int64_t still_wrong = count_outside(hypothesis, wrong / 20);
  // Many faults could account for a few pixels of a single picture.
  constexpr int64_t kTelling = 50;
  const bool single = exhibits_.size() == 1 || exhibits_.front().cropped;
  const bool telling = wrong >= (single ? kTelling : 1);
  if (still_wrong == 0 && telling && hypothesis.provable) {
    cause_ = {hypothesis.kind, hypothesis.text, true};
    return true;
  }
  // A later, more elaborate hypothesis must do much better to displace an earlier one.
  const bool refines = cause_ && cause_->kind == hypothesis.kind;
  if ((still_wrong <= wrong / 20 || left < 0.02) &&
      left < guess_residual_ * (refines ? 0.9 : 0.3)) {
    guess_residual_ = left;
    cause_ = {hypothesis.kind, "not certain; the best guess is that " + hypothesis.text, false};
  }
  return false;
}

bool Inquiry::proves_fitted(Numbers start, const std::function<Hypothesis(const Numbers&)>& make) {
  const auto errors_of = [&](const Numbers& numbers) { return errors(make(numbers)); };
  return std::ranges::any_of(roundings(fit_smooth(std::move(start), errors_of)),
                             [&](const Numbers& near) { return proves(make(near)); });
}

}  // namespace pixref::parity
