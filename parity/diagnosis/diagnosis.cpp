#include "parity/diagnosis/diagnosis.h"

#include <cmath>

#include "core/error.h"
#include "parity/diagnosis/inquiry.h"
#include "parity/diagnosis/kernel.h"
#include "parity/diagnosis/settings_search.h"
#include "parity/inputs.h"

namespace pixref::parity {
namespace {

using Kind = Cause::Kind;

/// The search draws each picture hundreds of times, so it leaves larger ones for the proof.
constexpr size_t kMostPixelsSearched = 70000;
constexpr int kCropSide = 256;
constexpr Size kKernelSize = {97, 81};

/// Generated pictures, and what the shader makes of them. Between them they tell apart faults that
/// look alike on any one.
std::vector<Exhibit> draw_probes(const Draw& shader, std::optional<Size> size, bool clamped,
                                 bool opaque_only) {
  constexpr std::array<std::pair<const char*, Size>, 3> kProbes = {
      {{"@translucent", {43, 53}}, {"@patches", {49, 33}}, {"@waves", {129, 61}}}};
  std::vector<Exhibit> probes;
  for (const auto& [name, own_size] : kProbes) {
    Inputs inputs = load_input(opaque_only && probes.empty() ? "@noise" : name,
                               {.size = size.value_or(own_size)}, Range::unit);
    Image actual = shader(inputs);
    if (clamped) clamp_to_unit(actual);
    probes.push_back(
        {.inputs = std::move(inputs), .actual = std::move(actual), .clamped = clamped});
  }
  return probes;
}

std::vector<Exhibit> held_against(const Reference& reference, std::vector<Exhibit> exhibits) {
  for (Exhibit& exhibit : exhibits) {
    exhibit.expected = reference.picture(exhibit.inputs);
    exhibit.bounds = reference.envelope(exhibit.inputs);
  }
  return exhibits;
}

Exhibit exhibit_of(const Evidence& evidence) {
  const Format stored = evidence.actual.format();
  Exhibit exhibit = {.inputs = evidence.inputs == nullptr ? Inputs{} : *evidence.inputs,
                     .actual = as_floats(evidence.actual),
                     .stored = stored,
                     .clamped = evidence.clamped || !is_float(stored)};
  if (const auto& reference = evidence.reference) {
    exhibit.expected = reference->picture(exhibit.inputs);
    exhibit.bounds = reference->envelope(exhibit.inputs);
  } else {
    exhibit.expected = as_floats(evidence.expected);
    exhibit.bounds = {as_floats(evidence.envelope.lo), as_floats(evidence.envelope.hi),
                      evidence.envelope.flags};
  }
  return exhibit;
}

Cause not_finite(const Judgement& judgement) {
  return {
      Kind::nan,
      formatted("{} pixels are NaN or infinite; look for 0/0, or pow, sqrt or log of a negative "
                "number",
                judgement.non_finite),
      true};
}

Cause alpha_only(const Image& actual) {
  const float first = actual.at(0, 0)[3];
  bool constant = true;
  bool grey = true;
  for (int y = 0; y < actual.height() && (constant || grey); ++y) {
    for (int x = 0; x < actual.width(); ++x) {
      const Rgba value = actual.at(x, y);
      constant = constant && std::abs(value[3] - first) < 1e-4F;
      grey = grey && value[3] == value[0];
    }
  }
  std::string text = "only alpha differs";
  if (constant) text += formatted(": it is {:.4g} everywhere", first);
  if (grey && !constant)
    text += ": it equals red, as when one number is assigned to all four channels";
  return {Kind::alpha, text, true};
}

std::optional<Cause> borders_only(const Evidence& evidence) {
  const Image excess = excess_map(evidence.actual, evidence.envelope);
  const auto [width, height] = excess.size();
  int depth = 0;
  int count = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (excess.row<float>(y)[x] == 0) continue;
      depth = std::max(depth, 1 + std::min({x, y, width - 1 - x, height - 1 - y}));
      ++count;
    }
  }
  // A few wrong pixels may lie near a border by chance.
  constexpr int kTelling = 16;
  if (count < kTelling || depth > std::min(width, height) / 6) return std::nullopt;
  return Cause{Kind::border, formatted("only pixels within {} of the border differ", depth), true};
}

/// Simple faults come first, so that a gain is not reported as three other weights.
bool search(Inquiry& inquiry, const Evidence& evidence) {
  if (inquiry.wrong_pixels() == 0) return false;
  std::optional<SettingsSearch> settings;
  if (evidence.chain) settings.emplace(inquiry, *evidence.chain, evidence.reference_of);
  const auto in_settings = [&](bool (SettingsSearch::*step)()) {
    return settings && ((*settings).*step)();
  };
  return in_settings(&SettingsSearch::try_words) || try_flips(inquiry) ||
         try_colour_slips(inquiry) || try_gain_or_bias(inquiry) || try_transposed_matrix(inquiry) ||
         (!settings && try_edge_modes(inquiry)) || in_settings(&SettingsSearch::try_numbers) ||
         try_shift(inquiry) || try_reorientation(inquiry) || try_gains_and_bias(inquiry) ||
         in_settings(&SettingsSearch::try_lists) || try_other_matrix(inquiry) ||
         in_settings(&SettingsSearch::try_several) ||
         (!inquiry.cause() && try_texel_boundary(inquiry));
}

std::optional<Cause> search_with_probes(const Evidence& evidence, std::optional<Size> size) {
  std::vector<Exhibit> exhibits =
      held_against(*evidence.reference,
                   draw_probes(evidence.shader, size, evidence.clamped, evidence.opaque_only));
  for (const Exhibit& probe : exhibits) {
    // An integer target hides NaN.
    const Judgement judgement = judge(probe.actual, probe.bounds);
    if (judgement.non_finite > 0) return not_finite(judgement);
  }
  exhibits.push_back(exhibit_of(evidence));
  const size_t fitted =
      exhibits.size() - (evidence.actual.size().pixels() > kMostPixelsSearched ? 1 : 0);
  Inquiry inquiry(std::move(exhibits), fitted, evidence.reference);
  search(inquiry, evidence);
  return inquiry.cause();
}

/// The middle of a picture, evenly, so that it flips as the whole does.
Image middle_of(const Image& image) {
  if (image.empty()) return {};
  const int left = std::max(0, image.width() - kCropSide) / 2;
  const int top = std::max(0, image.height() - kCropSide) / 2;
  Image middle({image.width() - 2 * left, image.height() - 2 * top}, image.format());
  for (int y = 0; y < middle.height(); ++y) {
    const size_t skipped = static_cast<size_t>(left) * bytes_per_pixel(image.format());
    std::ranges::copy(image.row(top + y).subspan(skipped, middle.row_bytes()),
                      middle.row(y).begin());
  }
  return middle;
}

/// The middle of a large exhibit, if the fault shows there and the reference does the same to it
/// as to the whole. A pattern or a length in uv units prevents that.
std::optional<Exhibit> crop_of(const Exhibit& whole, const Evidence& evidence) {
  const Size size = whole.actual.size();
  if (size.pixels() <= kMostPixelsSearched || !evidence.reference ||
      whole.inputs.color.size() != size)
    return std::nullopt;
  Exhibit crop = {.inputs = {middle_of(whole.inputs.color), middle_of(whole.inputs.depth)},
                  .actual = middle_of(whole.actual),
                  .stored = whole.stored,
                  .clamped = whole.clamped,
                  .cropped = true};
  crop.expected = evidence.reference->picture(crop.inputs);
  crop.bounds = evidence.reference->envelope(crop.inputs);

  const Image expected = middle_of(whole.expected);
  const Image excess = middle_of(excess_map(evidence.actual, evidence.envelope));
  int wrong = 0;
  for (int y = 0; y < expected.height(); ++y) {
    for (int x = 0; x < expected.width(); ++x) {
      if (!crop.counts(x, y)) continue;
      if (std::abs(texel(expected, x, y)[1] - texel(crop.expected, x, y)[1]) > 1e-5F)
        return std::nullopt;
      wrong += excess.row<float>(y)[x] > 0 ? 1 : 0;
    }
  }
  constexpr int kEnough = 500;
  return wrong >= kEnough ? std::optional(std::move(crop)) : std::nullopt;
}

std::optional<Cause> search_alone(const Evidence& evidence) {
  std::vector<Exhibit> exhibits;
  Exhibit whole = exhibit_of(evidence);
  if (auto crop = crop_of(whole, evidence)) exhibits.push_back(std::move(*crop));
  exhibits.push_back(std::move(whole));
  Inquiry inquiry(std::move(exhibits), 1, evidence.reference);
  search(inquiry, evidence);
  return inquiry.cause();
}

/// Whether the shader is wrong away from the borders of noise. If not, its kernel differs by no
/// more than a GPU's bilinear weights do, and explains nothing.
bool is_wrong_inside(const Evidence& evidence, Size size) {
  Exhibit noise = {.inputs = load_input("@noise", {.size = size})};
  noise.actual = evidence.shader(noise.inputs);
  noise.bounds = evidence.reference->envelope(noise.inputs);
  if (evidence.clamped) {
    for (Image* image : {&noise.actual, &noise.bounds.lo, &noise.bounds.hi}) clamp_to_unit(*image);
  }
  const Image excess = excess_map(noise.actual, noise.bounds);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      if (noise.counts(x, y, true) && excess.row<float>(y)[x] > 0) return true;
    }
  }
  return false;
}

bool is_proven(const std::optional<Cause>& cause) { return cause && cause->proven; }

std::optional<Cause> find_cause(const Evidence& evidence) {
  if (!evidence.shader) return search_alone(evidence);

  const Size size = evidence.inputs->color.size();
  const bool large = size.pixels() > kMostPixelsSearched;
  std::optional<Cause> cause = search_with_probes(
      evidence, evidence.fixed_size && !large ? std::optional(size) : std::nullopt);
  // The shader may work at its own size only, or the fault may not show in the small pictures.
  if (large && !is_proven(cause)) cause = search_alone(evidence);

  auto kernels = evidence.fixed_size
                     ? compare_kernels(evidence.reference->picture, evidence.shader, size, {})
                     : compare_kernels(evidence.reference->picture, evidence.shader, kKernelSize,
                                       Size{2 * kKernelSize.width, 2 * kKernelSize.height});
  if (!kernels || !is_wrong_inside(evidence, evidence.fixed_size ? size : kKernelSize))
    return cause;
  if (is_proven(cause)) {
    kernels->kind = cause->kind;
    kernels->text = cause->text;
  }
  return kernels;
}

}  // namespace

Cause unwritten_cause() {
  return {Kind::unwritten, "some pixels were never written: discarded, or outside what was drawn",
          true};
}

Cause diagnose(const Evidence& evidence) {
  const Judgement all = judge(evidence.actual, evidence.envelope);
  if (all.non_finite > 0) return not_finite(all);
  if (judge(evidence.actual, evidence.envelope, Channels::color).matches()) {
    return alpha_only(evidence.actual);
  }
  std::optional<Cause> cause = find_cause(evidence);
  if (is_proven(cause)) return *cause;
  if (auto borders = borders_only(evidence)) return *borders;
  return cause.value_or(Cause{Kind::unknown, "unknown; none of the usual faults explains it"});
}

std::optional<Chain> find_match(const Draw& shader, const std::vector<Chain>& candidates,
                                const ReferenceOf& reference_of, bool opaque_only,
                                const std::function<bool(const Chain&)>& accept) {
  const std::vector<Exhibit> probes = draw_probes(shader, {}, true, opaque_only);
  struct Lead {
    const Chain* chain;
    Inquiry inquiry;
    double squares;
  };
  std::vector<Lead> leads;
  for (const Chain& chain : candidates) {
    const Reference reference = reference_of(chain);
    Inquiry inquiry(held_against(reference, probes), probes.size(), reference);
    if (inquiry.wrong_pixels() == 0 && accept(chain)) return chain;
    const std::vector<float> errors = inquiry.errors({});
    const double squares = sum_of_squares(errors) / static_cast<double>(errors.size());
    leads.push_back({&chain, std::move(inquiry), squares});
  }
  std::ranges::stable_sort(leads, {}, &Lead::squares);

  // One changed parameter of any effect is a likelier story than a fitted list, or than several.
  std::vector<SettingsSearch> searches;
  searches.reserve(leads.size());
  for (Lead& lead : leads) searches.emplace_back(lead.inquiry, *lead.chain, reference_of);
  for (const auto step : {&SettingsSearch::try_words, &SettingsSearch::try_numbers,
                          &SettingsSearch::try_lists, &SettingsSearch::try_several}) {
    for (SettingsSearch& settings : searches) {
      if ((settings.*step)() && accept(settings.best())) return settings.best();
    }
  }
  return std::nullopt;
}

}  // namespace pixref::parity
