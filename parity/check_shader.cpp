#include <algorithm>

#include "core/error.h"
#include "parity/check.h"
#include "parity/scorecard.h"
#include "parity/subject.h"

namespace pixref::parity {
namespace {

using Reliance = Subject::Reliance;

/// As wide as a phone's screen is long, where a mediump coordinate no longer tells texels apart.
constexpr Size kPhoneStrip = {2401, 9};

/// One picture that the shader drew.
struct Drawing {
  std::string name;
  Inputs inputs;
  Image actual;
  cpu::Tolerance tolerance;
};

/// Two things are learnt of a shader as it is checked: whether it relies on filtering, and what it
/// does with alpha. A round judges every input under one assumption about each, and a new round
/// starts when a mismatch shows that assumption to be wrong.
class ShaderCheck {
 public:
  ShaderCheck(const UserShader& user, const Against& against, const CheckOptions& options)
      : shader_(user.shader),
        given_(against),
        options_(options),
        subject_(user, against, options.intermediate),
        range_(options.format && is_float(*options.format) ? Range::hdr : Range::unit),
        names_(options.inputs.resolve(range_, shader_.premultiplied_alpha())),
        choices_(subject_.against().alpha_choices()) {}

  Result run() {
    std::optional<Result> result;
    while (!result) result = round();
    if (result->verdict != Verdict::mismatch && shader_.has_reduced_precision()) {
      check_as_written(*result);
    }
    result->name = formatted("{} against {}", shader_.name(), given_.title());
    add_notes(*result);
    return std::move(*result);
  }

 private:
  const Against& against() const { return choices_.front(); }

  Expectation expect(const Against& choice, const Drawing& drawing) const {
    return {choice, drawing.inputs, drawing.actual.format(), subject_.intermediate()};
  }

  Drawing draw(const std::string& name, const Inputs& loaded, const gpu::DrawOptions& how) {
    Drawing drawing = {name, adapted(loaded, name, how.format), {}, options_.tolerance()};
    drawing.actual = subject_.draw(drawing.inputs, how);
    if (!against().pass().empty()) {
      const Expectation expectation = expect(against(), drawing);
      is_inner_ = expectation.is_inner();
      ignores_alpha_ = expectation.ignores_alpha();
    }
    drawing.tolerance.user_draws = shader_.draws();
    drawing.tolerance.leans_on_filtering = reliance_ != Reliance::none;
    drawing.tolerance.clamp = range_ == Range::unit && !is_inner_;
    if (drawing.tolerance.clamp) clamp_to_unit(drawing.actual);
    return drawing;
  }

  Envelope envelope_of(const Against& choice, const Drawing& drawing) const {
    Envelope envelope = expect(choice, drawing).envelope(drawing.tolerance);
    if (reliance_ == Reliance::nearest) {
      const auto [width, height] = drawing.actual.size();
      subject_.allow_either_texel(drawing.inputs,
                                  options_.profile.uv_error_at(std::max(width, height)), envelope,
                                  drawing.tolerance.clamp);
    }
    return envelope;
  }

  Pictures pictures_of(const Drawing& drawing, Envelope envelope) const {
    Image expected = expect(against(), drawing).picture();
    if (drawing.tolerance.clamp) clamp_to_unit(expected);
    return {drawing.inputs.color, std::move(expected), drawing.actual, std::move(envelope)};
  }

  /// Nothing if an assumption changed.
  std::optional<Result> round() {
    Scorecard scorecard(options_.profile);
    std::optional<Pictures> pictures;
    for (const std::string& name : names_) {
      const Inputs loaded = load_input(name, options_.inputs, range_);
      for (const Format format : options_.formats()) {
        const Drawing drawing = draw(name, loaded, subject_.options(format));
        Envelope envelope = envelope_of(against(), drawing);
        const bool matches = scorecard.add(name, {}, drawing.actual, envelope);
        // A shader on a texel boundary may match by luck, so the first picture is probed too.
        if (scorecard.shows_latest() && learn_reliance(drawing, envelope)) return std::nullopt;
        if (!matches) {
          if (learn_alpha(drawing, envelope)) return std::nullopt;
          return mismatch(scorecard.result(), drawing, std::move(envelope));
        }
        if (options_.pictures && !pictures) pictures = pictures_of(drawing, std::move(envelope));
      }
    }
    Result result = scorecard.result();
    result.pictures = std::move(pictures);
    return result;
  }

  bool learn_reliance(const Drawing& drawing, const Envelope& envelope) {
    if (reliance_ != Reliance::none) return false;
    reliance_ = subject_.reliance(drawing.inputs, envelope, drawing.tolerance.clamp);
    return reliance_ != Reliance::none;
  }

  bool learn_alpha(const Drawing& drawing, const Envelope& envelope) {
    const auto fits = [&](const Envelope& bounds) {
      return judge(drawing.actual, bounds, Channels::alpha).matches();
    };
    if (fits(envelope)) return false;
    const auto next =
        std::find_if(choices_.begin() + 1, choices_.end(),
                     [&](const Against& choice) { return fits(envelope_of(choice, drawing)); });
    if (next == choices_.end()) return false;
    choices_.erase(choices_.begin(), next);
    return true;
  }

  Result mismatch(Result result, const Drawing& drawing, Envelope envelope) const {
    if (!options_.diagnose) return result;
    Pictures pictures = pictures_of(drawing, std::move(envelope));
    const Evidence evidence = {.expected = pictures.expected,
                               .actual = pictures.actual,
                               .envelope = pictures.envelope,
                               .clamped = drawing.tolerance.clamp,
                               .inputs = &drawing.inputs,
                               .shader = subject_.as_draw(),
                               .fixed_size = options_.inputs.size || !is_generated(drawing.name),
                               .opaque_only = shader_.premultiplied_alpha()};
    result.cause = subject_.leaves_pixels_unwritten(drawing.inputs)
                       ? unwritten_cause()
                       : diagnose(with_reference(evidence, against(), drawing.tolerance,
                                                 subject_.intermediate()));
    result.reproduce = options_.command(given_, drawing.name);
    if (options_.pictures) result.pictures = std::move(pictures);
    return result;
  }

  /// Harm is visible when it exceeds, by a whole step, what half-precision arithmetic explains.
  void check_as_written(Result& result) {
    const bool decisive = options_.profile.honours_mediump;
    std::vector<std::pair<std::string, CheckOptions>> runs;
    for (const std::string& name : names_) {
      if (decisive || runs.empty() || !options_.inputs.names.empty())
        runs.emplace_back(name, options_);
    }
    if (options_.inputs.names.empty() && !options_.inputs.size) {
      runs.emplace_back("@noise", options_).second.inputs.size = kPhoneStrip;
    }

    gpu::DrawOptions how = subject_.options(options_.formats().front());
    how.precision = gpu::Precision::as_written;
    Scorecard scorecard(options_.profile);
    bool lowered = false;
    for (const auto& [name, options] : runs) {
      const Inputs loaded = load_input(name, options.inputs, range_);
      Drawing drawing = draw(name, loaded, how);
      lowered = lowered || (decisive && draw(name, loaded, subject_.options(how.format)).actual !=
                                            drawing.actual);
      drawing.tolerance.profile = find_profile("lax");
      drawing.tolerance.extra_steps += 1;
      Envelope envelope = envelope_of(against(), drawing);
      if (scorecard.add(name, "as written", drawing.actual, envelope)) continue;

      const Trial trial = scorecard.result().shown.value();
      const std::string harm =
          formatted("mediump or lowp visibly harms {} of {} pixels of {} at {}",
                    trial.judgement.outside, trial.judgement.pixels, name, to_string(trial.size));
      if (!decisive) {
        result.notes.push_back(harm + "; --profile mobile fails on that");
        return;
      }
      result = scorecard.result();
      result.cause = {Cause::Kind::precision, harm + "; with highp throughout it is right", true};
      result.reproduce = options.command(given_, name);
      if (options_.pictures) result.pictures = pictures_of(drawing, std::move(envelope));
      return;
    }
    if (decisive && !lowered) {
      result.verdict = Verdict::inconclusive;
      result.message = "this device ran mediump at full precision; try --device llvmpipe";
    }
  }

  void add_notes(Result& result) const {
    if (result.verdict == Verdict::mismatch) return;
    if (ignores_alpha_) {
      result.notes.emplace_back("alpha is not judged, since no later pass reads it");
    } else if (given_.alpha_choices().size() > 1) {
      result.notes.push_back("follows alpha=" + against().setting("alpha"));
    }
    if (shader_.premultiplied_alpha() && options_.inputs.names.empty()) {
      result.notes.emplace_back("its engine premultiplies alpha, so only opaque inputs were used");
    }
    if (reliance_ == Reliance::bilinear) {
      result.notes.emplace_back("samples between texels, so the filter's error is allowed for");
    } else if (reliance_ == Reliance::nearest) {
      result.notes.emplace_back(
          "takes the nearest texel off its centre; on a boundary drivers differ, so either is "
          "allowed");
    }
  }

  gpu::Shader& shader_;
  const Against& given_;
  const CheckOptions& options_;
  Subject subject_;
  Range range_;
  std::vector<std::string> names_;
  std::vector<Against> choices_;  ///< Of alpha: the one assumed, then those not yet ruled out.
  Reliance reliance_ = Reliance::none;
  bool is_inner_ = false;
  bool ignores_alpha_ = false;
};

}  // namespace

Result check_shader(const UserShader& user, const Against& against, const CheckOptions& options) {
  return ShaderCheck(user, against, options).run();
}

}  // namespace pixref::parity
