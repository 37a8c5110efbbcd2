#include "parity/compare/variants.h"

#include <algorithm>
#include <random>
#include <utility>

#include "core/text.h"

namespace pixref::parity {
namespace {

constexpr size_t kMostKeywordVariants = 32;

template <class T>
void add_once(std::vector<T>& list, T item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(std::move(item));
}

}  // namespace

ShaderSource ShaderSource::with(const std::vector<std::string>& defines) const {
  ShaderSource source = *this;
  std::ranges::copy(defines, std::back_inserter(source.options.read.defines));
  return source;
}

Combinations combine(const std::vector<Axis>& axes, size_t limit) {
  size_t total = 1;
  for (const Axis& axis : axes) total = std::min(total * axis.values.size(), limit + 1);
  Combinations made{.complete = total <= limit};
  const auto add = [&](auto index_of) {
    Combination combination;
    for (const Axis& axis : axes) combination.push_back(axis.values[index_of(axis)]);
    if (made.complete) return made.list.push_back(std::move(combination));
    add_once(made.list, std::move(combination));
  };
  if (made.complete) {
    for (size_t i = 0; i < total; ++i) {
      add([rest = i](const Axis& axis) mutable {
        return std::exchange(rest, rest / axis.values.size()) % axis.values.size();
      });
    }
    return made;
  }
  for (const Axis& varied : axes) {
    for (size_t i = 0; i < varied.values.size(); ++i) {
      add([&](const Axis& axis) { return &axis == &varied ? i : 0; });
    }
  }
  add([](const Axis& axis) { return axis.values.size() - 1; });
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same on every run.
  while (made.list.size() < limit) {
    add([&](const Axis& axis) { return random() % axis.values.size(); });
  }
  return made;
}

Combinations keyword_variants(const std::vector<std::vector<std::string>>& sets,
                              const std::vector<std::string>& defines) {
  std::vector<std::vector<std::string>> open;
  for (std::vector<std::string> set : sets) {
    const auto decides = [&](const std::string& define) {
      return std::ranges::count(set, split(define, '=').front()) > 0;
    };
    if (std::ranges::any_of(defines, decides)) continue;
    std::erase(set, "");
    set.insert(set.begin(), "");
    add_once(open, std::move(set));
  }
  std::vector<Axis> axes;
  axes.reserve(open.size());
  for (std::vector<std::string>& set : open) axes.push_back({"", std::move(set)});
  Combinations variants = combine(axes, kMostKeywordVariants);
  for (Combination& keywords : variants.list) std::erase(keywords, "");
  return variants;
}

std::vector<Axis> switches_of(gpu::Shader& shader, const std::vector<gpu::Binding>& bindings) {
  using From = gpu::Binding::From;
  std::vector<Axis> axes;
  for (const gpu::Binding& binding : bindings) {
    if (!binding.boolean || binding.from == From::user || binding.from == From::engine) continue;
    if (binding.type.contains('[') || std::ranges::count(axes, binding.name, &Axis::name) > 0) {
      continue;
    }
    const bool on = !binding.numbers.empty() && binding.numbers.front() != 0;
    axes.push_back({binding.name, {on ? "true" : "false", on ? "false" : "true"}});
  }
  // Not round, so that no usual period brings an animation back to its start.
  if (shader.uses_time()) axes.push_back({"", {"0", "0.73", "13.9"}});
  return axes;
}

std::vector<gpu::Binding> bindings_of(gpu::Shader& shader,
                                      const std::vector<std::string>& uniforms) {
  return shader.bindings({256, 256}, {.uniforms = uniforms});
}

}  // namespace pixref::parity
