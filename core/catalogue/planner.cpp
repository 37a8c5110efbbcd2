#include "core/catalogue/planner.h"

namespace pixref {
namespace {

Edge edge_of(const Settings& settings) {
  if (!settings.has("edge") || settings.is("edge", "clamp")) return Edge::clamp;
  if (settings.is("edge", "repeat")) return Edge::repeat;
  return settings.is("edge", "mirror") ? Edge::mirror : Edge::zero;
}

}  // namespace

Planner::Planner(Plan& plan, const Inputs& inputs, const Effect& effect, const Settings& settings,
                 Format intermediate)
    : plan_(plan),
      inputs_(inputs),
      effect_(effect),
      settings_(settings),
      intermediate_(intermediate),
      input_(plan.passes.empty() ? kColorInput : static_cast<Source>(plan.passes.size()) - 1) {}

Size Planner::reduced(int factor) const {
  return {(size().width + factor - 1) / factor, (size().height + factor - 1) / factor};
}

Alpha Planner::alpha() const {
  if (settings_.is("alpha", "keep")) return Alpha::keep;
  return settings_.is("alpha", "one") ? Alpha::one : Alpha::filter;
}

bool Planner::from_bottom() const { return settings_.is("origin", "bottom-left"); }

Source Planner::add(Pass pass) {
  if (pass.name.empty()) pass.name = effect_.name;
  if (pass.inputs.empty()) pass.inputs = {input_};
  const Source first = pass.inputs.front();
  if (pass.size == Size{}) pass.size = first < 0 ? size() : plan_.passes.at(first).size;
  // What is made from depth stays a float, whatever the colour is stored in.
  const bool is_depth =
      first == kDepthInput || (first >= 0 && plan_.passes.at(first).format == Format::r32f);
  pass.format = is_depth ? Format::r32f : intermediate_;
  pass.edge = edge_of(settings_);
  pass.effect = effect_.name;
  plan_.passes.push_back(std::move(pass));
  return static_cast<Source>(plan_.passes.size()) - 1;
}

Source Planner::finish(Pass pass) {
  pass.size = size();
  pass.alpha = alpha();
  return add(std::move(pass));
}

Source Planner::downsample(std::string name, Source source, int factor) {
  const Source added = add({.name = std::move(name),
                            .kernel = "downsample",
                            .inputs = {source},
                            .uniforms = {{"factor", factor}},
                            .size = reduced(factor)});
  plan_.passes.back().edge = Edge::clamp;
  return added;
}

}  // namespace pixref
