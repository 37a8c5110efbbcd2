#include "parity/compare/compare.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "parity/compare/coverage.h"
#include "parity/compare/spread_check.h"

namespace pixref::parity {
namespace {

using gpu::Binding;
using Words = std::vector<std::string>;

constexpr size_t kMostSettings = 24;

/// The name in "name=value" or "pass:name=value".
std::string uniform_name(const std::string& assignment) {
  return std::string(trim(split(split(assignment, '=').front(), ':').back()));
}

/// One version, compiled with one set of keywords.
struct Side {
  gpu::Shader shader;
  Words uniforms;  ///< Those of the user's that it has.
  std::vector<Binding> bindings;

  const Binding* find(const std::string& name) const {
    const auto found = std::ranges::find(bindings, name, &Binding::name);
    return found == bindings.end() ? nullptr : &*found;
  }
};

/// A setting's default may switch its code off, so those that both versions have are moved too.
void add_sliders(std::vector<Axis>& axes, const Side& before, const Side& after) {
  for (const Binding& binding : before.bindings) {
    const Binding* other = after.find(binding.name);
    if (binding.from != Binding::From::file || binding.boolean || binding.numbers.size() != 1 ||
        !parse_number(binding.value) || other == nullptr || other->type != binding.type ||
        std::ranges::count(axes, binding.name, &Axis::name) > 0) {
      continue;
    }
    if (!binding.range && binding.numbers.front() != 0) continue;
    const auto [least, most] = binding.range.value_or(std::array{0.0, binding.whole ? 2.0 : 1.0});
    Axis axis = {binding.name, {""}};
    if (binding.whole) {
      for (int i = 0; i < 8 && least + i <= most; ++i) {
        axis.values.push_back(formatted("{:.0f}", least + i));
      }
    } else {
      axis.values.push_back(formatted("{:.3g}", least + 0.63 * (most - least)));
    }
    axes.push_back(std::move(axis));
  }
}

/// Both versions' switches. Each is first left alone, so that a changed default shows.
std::vector<Axis> axes_of(Side& before, Side& after) {
  std::vector<Axis> axes;
  for (Side* side : {&before, &after}) {
    for (Axis& axis : switches_of(side->shader, side->bindings)) {
      if (std::ranges::count(axes, axis.name, &Axis::name) > 0) continue;
      const auto is_unset = [&](const Side& one) {
        const Binding* binding = one.find(axis.name);
        return binding != nullptr && binding->from == Binding::From::nowhere;
      };
      if (!is_unset(before) && !is_unset(after)) axis.values.front() = "";
      axes.push_back(std::move(axis));
    }
  }
  add_sliders(axes, before, after);
  return axes;
}

class Comparison {
 public:
  Comparison(gpu::Device& device, const ShaderSource& before, const ShaderSource& after,
             const gpu::DrawOptions& drawing, const CheckOptions& options)
      : device_(device),
        sources_{&before, &after},
        drawing_(drawing),
        options_(options),
        check_(options_) {
    drawing_.format = options.format.value_or(Format::rgba32f);
    drawing_.intermediate = options.intermediate;
    const Range range = is_float(drawing_.format) ? Range::hdr : Range::unit;
    for (const std::string& name : options.inputs.resolve(range)) {
      inputs_.emplace_back(name,
                           adapted(load_input(name, options.inputs, range), name, drawing_.format));
    }
  }

  Result run() {
    const bool matches = all_variants_match();
    Result result = check_.result();
    result.device = device_.info().name;
    if (!matches) return result;
    for (const std::string& assignment : drawing_.uniforms) {
      if (!used_.contains(assignment)) throw InputError("{}", refusals_.at(assignment));
    }
    if (variants_ > 1) {
      result.notes.push_back(formatted("{} variants, of {}{}", variants_,
                                       join({varied_.begin(), varied_.end()}, ", "),
                                       complete_ ? "" : "; not every combination"));
    }
    std::ranges::copy(skipped_, std::back_inserter(result.notes));
    for (const int side : {1, 0}) {
      const auto place = uncompiled_change(coverage_.at(side), coverage_.at(1 - side));
      if (!place) continue;
      result.verdict = Verdict::inconclusive;
      result.message = formatted(
          "no compiled variant includes the change at {}{}; switch it on with -D, --pass or "
          "--entry",
          to_string(*place), side == 0 ? " of the old version" : "");
      break;
    }
    return result;
  }

 private:
  bool all_variants_match() {
    gpu::Shader before = compile_old();
    gpu::Shader after = sources_[1]->compile(device_);
    std::vector<Words> sets = before.keywords();
    std::ranges::copy(after.keywords(), std::back_inserter(sets));
    const Combinations variants = keyword_variants(sets, sources_[1]->options.read.defines);
    complete_ = variants.complete;
    if (!matches({}, std::move(before), std::move(after))) return false;
    return std::all_of(variants.list.begin() + 1, variants.list.end(),
                       [&](const Words& keywords) { return matches_with(keywords); });
  }

  gpu::Shader compile_old() const {
    try {
      return sources_[0]->compile(device_);
    } catch (const InputError& error) {
      throw InputError("in the old version: {}", error.what());
    }
  }

  /// Keywords that the old version does not compile with are taken not to go together.
  bool matches_with(const Words& keywords) {
    const std::string label = "-D " + join(keywords, " -D ");
    std::optional<gpu::Shader> before;
    try {
      before = sources_[0]->with(keywords).compile(device_);
    } catch (const InputError&) {
      skipped_.push_back(formatted("the old version does not compile with {}", label));
      return true;
    }
    try {
      return matches(keywords, std::move(*before), sources_[1]->with(keywords).compile(device_));
    } catch (const InputError& error) {
      throw InputError("with {}: {}", label, error.what());
    }
  }

  /// A uniform that only one version has, or only some variants, goes to those alone.
  Side prepare(gpu::Shader shader) {
    Side side = {std::move(shader)};
    side.bindings = bindings_of(side.shader);
    for (const std::string& assignment : drawing_.uniforms) {
      try {
        bindings_of(side.shader, {assignment});
      } catch (const InputError& error) {
        if (side.find(uniform_name(assignment)) != nullptr) throw;
        refusals_[assignment] = error.what();
        continue;
      }
      side.uniforms.push_back(assignment);
      used_.insert(assignment);
    }
    side.bindings = bindings_of(side.shader, side.uniforms);
    return side;
  }

  bool matches(const Words& keywords, gpu::Shader old_shader, gpu::Shader new_shader) {
    if (!compiled_.insert({old_shader.preprocessed(), new_shader.preprocessed()}).second) {
      cover(keywords, old_shader, new_shader);
      return true;
    }
    Side before = prepare(std::move(old_shader));
    Side after = prepare(std::move(new_shader));
    cover(keywords, before.shader, after.shader);
    varied_.insert(keywords.begin(), keywords.end());

    const std::vector<Axis> axes = axes_of(before, after);
    for (const Axis& axis : axes) varied_.insert(axis.name.empty() ? "the time" : axis.name);
    const Combinations settings = combine(axes, kMostSettings);
    complete_ = complete_ && settings.complete;
    for (const Combination& values : settings.list) {
      Words stage;
      for (const std::string& keyword : keywords) stage.push_back("-D " + keyword);
      for (size_t i = 0; i < axes.size(); ++i) {
        if (values[i].empty()) continue;
        stage.push_back(axes[i].name.empty() ? "at time " + values[i]
                                             : formatted("-u {}={}", axes[i].name, values[i]));
      }
      ++variants_;
      if (!draws_alike(set(before, axes, values), set(after, axes, values), join(stage, " "))) {
        return false;
      }
    }
    return true;
  }

  void cover(const Words& keywords, const gpu::Shader& before, const gpu::Shader& after) {
    for (size_t i = 0; const gpu::Shader* shader : {&before, &after}) {
      coverage_.at(i).variants.push_back(sources_.at(i)->with(keywords));
      coverage_.at(i++).files.insert(shader->files().begin(), shader->files().end());
    }
  }

  Rendition set(Side& side, const std::vector<Axis>& axes, const Combination& values) const {
    Rendition rendition = {side.shader, drawing_};
    rendition.options.uniforms = side.uniforms;
    for (size_t i = 0; i < axes.size(); ++i) {
      if (values[i].empty()) continue;
      if (axes[i].name.empty()) {
        rendition.options.time = parse_number(values[i]).value();
      } else if (side.find(axes[i].name) != nullptr) {
        rendition.options.uniforms.push_back(axes[i].name + "=" + values[i]);
      }
    }
    return rendition;
  }

  bool draws_alike(Rendition before, Rendition after, const std::string& stage) {
    const auto on_every_input = [&](const std::string& label) {
      return std::ranges::all_of(inputs_, [&](const auto& input) {
        const auto& [name, inputs] = input;
        return check_.add({name, label, inputs, after, &before}, before.exact(inputs));
      });
    };
    if (!on_every_input(stage)) return false;
    if (!options_.profile.honours_mediump || !after.shader.has_reduced_precision()) return true;

    // As in a check, harm is what exceeds half-precision arithmetic by a whole step.
    const CheckOptions strict = options_;
    options_.profile = find_profile("lax");
    options_.allowance += 1;
    before.options.precision = after.options.precision = gpu::Precision::as_written;
    const bool unharmed = on_every_input(stage.empty() ? "as written" : stage + ", as written");
    options_ = strict;
    return unharmed;
  }

  gpu::Device& device_;
  std::array<const ShaderSource*, 2> sources_;  ///< The old and the new, as in `coverage_`.
  gpu::DrawOptions drawing_;
  CheckOptions options_;
  std::vector<std::pair<std::string, Inputs>> inputs_;
  SpreadCheck check_;

  std::array<Coverage, 2> coverage_;
  std::set<std::pair<std::string, std::string>> compiled_;
  std::set<std::string> used_;  ///< Of the user's uniforms.
  std::map<std::string, std::string> refusals_;
  std::set<std::string> varied_;
  Words skipped_;
  int variants_ = 0;
  bool complete_ = true;
};

}  // namespace

Result compare_shaders(gpu::Device& device, const ShaderSource& before, const ShaderSource& after,
                       const gpu::DrawOptions& drawing, const CheckOptions& options) {
  return Comparison(device, before, after, drawing, options).run();
}

}  // namespace pixref::parity
