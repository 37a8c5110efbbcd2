#include "core/error.h"
#include "gpu/executor.h"
#include "gpu/texture.h"
#include "parity/check.h"
#include "parity/diagnosis/diagnosis.h"
#include "parity/scorecard.h"
#include "parity/variations.h"

namespace pixref::parity {
namespace {

class BuiltinCheck {
 public:
  BuiltinCheck(gpu::Device& device, const CheckOptions& options)
      : device_(device), options_(options), scorecard_(options.profile) {}

  /// Judges one chain on one input in each of `formats`. Returns false at the first mismatch.
  bool run(const Chain& chain, const std::string& name, const std::vector<Format>& formats,
           std::optional<Size> size = {}) {
    CheckOptions options = options_;
    if (size) options.inputs.size = size;
    const Inputs loaded = load_input(name, options.inputs);
    const Against against(chain);
    for (const Format format : formats) {
      const Inputs inputs = adapted(loaded, name, format);
      if (run_plan(chain.plan(inputs, format, options.intermediate), inputs, name)) continue;
      reproduce_ = options.command(against, name);
      if (!chain.assignments().empty()) settings_ = "with " + against.title();
      return false;
    }
    return true;
  }

  Result finish(const Chain& chain) {
    Result result = scorecard_.result();
    result.name = Against(chain).title();
    result.device = device_.info().name;
    result.reproduce = reproduce_;
    result.cause = std::move(cause_);
    result.pictures = std::move(pictures_);
    result.message += settings_;
    return result;
  }

 private:
  bool run_plan(const Plan& plan, const Inputs& inputs, const std::string& name) {
    const size_t count = plan.passes.size();
    const Envelope whole = cpu::envelope(plan, inputs, options_.tolerance());
    const auto judge_pass = [&](size_t index, const Image& actual, const Envelope& envelope,
                                const std::string& stage) {
      const bool matches = scorecard_.add(
          name, stage, actual, envelope,
          index + 1 == count ? Scorecard::Picture::result : Scorecard::Picture::intermediate);
      if (!matches || (options_.pictures && scorecard_.shows_latest())) {
        keep({inputs.color, std::move(cpu::render_passes(plan, inputs)[index]), actual, envelope},
             matches);
      }
      return matches;
    };

    for (const gpu::Path path : {gpu::Path::fragment, gpu::Path::compute}) {
      if (path == gpu::Path::compute && !device_.info().compute) continue;
      const std::string shaders = formatted("{} shaders", to_string(path));
      const std::vector<Image> passes = gpu::render_passes(device_, plan, inputs, path);
      for (size_t i = 0; i < count && count > 1; ++i) {
        const Envelope envelope =
            cpu::pass_envelope(plan, i, inputs, std::span(passes).first(i), options_.tolerance());
        const std::string stage = formatted("{}, pass {}", shaders, plan.passes[i].name);
        if (!judge_pass(i, passes[i], envelope, stage)) return false;
      }
      if (!judge_pass(count - 1, passes.back(), whole, shaders)) return false;
      if (path == gpu::Path::compute) {
        const Image fused = gpu::render(device_, plan, inputs, path);
        if (!judge_pass(count - 1, fused, whole, "fused " + shaders)) return false;
      }
    }
    return true;
  }

  void keep(Pictures pictures, bool matches) {
    if (!matches) {
      const WorstPixel worst = judge(pictures.actual, pictures.envelope).worst.value();
      cause_ = gpu::is_poison(pictures.actual, worst.x, worst.y)
                   ? unwritten_cause()
                   : diagnose({.expected = pictures.expected,
                               .actual = pictures.actual,
                               .envelope = pictures.envelope});
    }
    if (options_.pictures) pictures_ = std::move(pictures);
  }

  gpu::Device& device_;
  const CheckOptions& options_;
  Scorecard scorecard_;
  std::optional<Pictures> pictures_;
  std::optional<Cause> cause_;
  std::string reproduce_;
  std::string settings_;
};

void run_all(BuiltinCheck& check, const Chain& chain, const CheckOptions& options) {
  const std::vector<Format> formats = options.formats();
  for (const std::string& name : options.inputs.resolve(Range::any)) {
    if (!check.run(chain, name, formats)) return;
  }
  if (!options.inputs.names.empty() || options.inputs.size) return;

  // Smaller than any kernel, cell or work group.
  for (const Size size : {Size{1, 1}, Size{3, 2}}) {
    if (!check.run(chain, "@translucent", formats, size)) return;
  }
  if (chain.links().size() > 1 || !chain.assignments().empty()) return;
  for (const Chain& varied : variations(*chain.links().front().effect)) {
    if (!check.run(varied, "@translucent", {formats.front()})) return;
  }
}

}  // namespace

Result check_builtin(gpu::Device& device, const Chain& chain, const CheckOptions& options) {
  BuiltinCheck check(device, options);
  run_all(check, chain, options);
  return check.finish(chain);
}

}  // namespace pixref::parity
