#include "core/chain.h"

#include <algorithm>

#include "core/catalogue/planner.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref {
namespace {

bool is_shared(std::string_view name) {
  return name == "edge" || name == "alpha" || name == "origin" || name == "weights";
}

void add_once(std::vector<std::string>& list, const std::string& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

}  // namespace

Chain::Chain(std::string_view names, const std::vector<std::string>& assignments) {
  for (const std::string& name : split(names, '+')) {
    const Effect& effect = find_effect(trim(name));
    if (effect.draws_mesh() && !links_.empty()) {
      throw InputError("{} draws a mesh, so it can only come first in a chain", effect.name);
    }
    if (links_.size() == kMaxChainLength) {
      throw InputError("a chain may have at most {} effects", kMaxChainLength);
    }
    links_.push_back({&effect, Settings(effect.parameters)});
  }
  for (const std::string_view assignment : assignments) {
    const size_t equals = assignment.find('=');
    if (equals == std::string_view::npos) {
      throw InputError("the parameter '{}' has no value; write it as name=value", assignment);
    }
    set(trim(assignment.substr(0, equals)), assignment.substr(equals + 1));
  }
}

void Chain::set(std::string_view name, std::string_view value) {
  const size_t dot = name.find('.');
  const bool qualified = dot != std::string_view::npos;
  const std::string_view parameter = qualified ? name.substr(dot + 1) : name;

  std::vector<Link*> targets;
  std::vector<std::string> matches;
  std::vector<std::string> known;
  for (Link& link : links_) {
    for (const Parameter& candidate : link.effect->parameters) {
      const std::string full = link.effect->name + "." + candidate.name;
      add_once(known, qualified ? full : candidate.name);
      if (name != full && name != candidate.name) continue;
      targets.push_back(&link);
      add_once(matches, full);
    }
  }
  if (targets.empty()) throw unknown_name(this->name() + " parameter", name, known);
  if (matches.size() > 1 && !is_shared(parameter)) {
    throw InputError("'{}' is ambiguous in this chain; write {}", name, join(matches, " or "));
  }
  for (Link* link : targets) {
    try {
      link->settings.set(parameter, value);
    } catch (const InputError& error) {
      throw InputError("{}: {}", link->effect->name, error.what());
    }
  }
}

std::string Chain::name() const {
  std::string names;
  for (const Link& link : links_) names += (names.empty() ? "" : "+") + link.effect->name;
  return names;
}

std::vector<std::string> Chain::assignments() const {
  std::vector<std::string> given;
  for (const auto& [effect, settings] : links_) {
    const std::string prefix = links_.size() > 1 ? effect->name + "." : "";
    for (const Parameter& parameter : effect->parameters) {
      if (!settings.given(parameter.name)) continue;
      add_once(given, prefix + parameter.name + "=" + settings.text(parameter.name));
    }
  }
  return given;
}

bool Chain::needs_depth() const {
  return std::ranges::any_of(links_, [](const Link& link) { return link.effect->needs_depth(); });
}

Plan Chain::plan(const Inputs& inputs, Format target, Format intermediate) const {
  if (inputs.color.empty()) throw InputError("{} needs an input picture", name());
  if (needs_depth() && inputs.depth.empty()) {
    throw InputError("{} needs depth; give --depth FILE, or use @scene", name());
  }
  if (needs_depth() && inputs.depth.size() != inputs.color.size()) {
    throw InputError("the depth image is {} but the colour image is {}; they must be the same size",
                     to_string(inputs.depth.size()), to_string(inputs.color.size()));
  }
  Plan plan;
  for (const auto& [effect, settings] : links_) {
    if (effect->draws_mesh()) continue;
    Planner planner(plan, inputs, *effect, settings, intermediate);
    effect->plan(planner, settings);
  }
  if (plan.passes.empty()) throw InputError("{} draws a mesh and has no image passes", name());
  plan.passes.back().format = target;
  return plan;
}

}  // namespace pixref
