#include "app/viewer/sliders.h"

#include <imgui.h>
#include <imgui_stdlib.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace pixref::app::viewer {
namespace {

constexpr size_t kMostSliders = 4;

struct Span {
  double min;
  double max;
};

/// A slider from 0 to a million is no use, so it covers a few times the usual value. Ctrl+click
/// still takes any number.
Span useful_span(Span allowed, const std::vector<double>& usual, bool whole) {
  if (allowed.min == 0 && allowed.max == 1) return allowed;
  double largest = 0;
  for (const double number : usual) largest = std::max(largest, std::abs(number));
  const double reach = largest == 0 ? (whole ? 32 : 5) : std::max(4 * largest, whole ? 16.0 : 0);
  const bool signed_use = largest == 0 || std::ranges::min(usual) <= 0;
  return {std::max(allowed.min, signed_use ? -reach : 0), std::min(allowed.max, reach)};
}

Span span_of(const Effect& effect, const Parameter& parameter) {
  if (parameter.help.contains("degrees"))
    return {std::max(parameter.min, -180.0), std::min(parameter.max, 180.0)};
  return useful_span({parameter.min, parameter.max},
                     Settings(effect.parameters).numbers(parameter.name), parameter.whole);
}

/// `word` is shown in place of the number, if it is not empty.
bool slide(std::vector<double>& numbers, Span span, bool whole, const std::string& word = {}) {
  const char* digits = span.max - span.min < 0.5   ? "%.5f"
                       : span.max - span.min > 100 ? "%.1f"
                       : numbers.size() > 1        ? "%.2f"
                                                   : "%.3f";
  const char* format = !word.empty() ? word.c_str() : whole ? "%.0f" : digits;
  if (!ImGui::SliderScalarN("##value", ImGuiDataType_Double, numbers.data(), numbers.size(),
                            &span.min, &span.max, format)) {
    return false;
  }
  const double steps = whole ? 1 : 1e6;
  for (double& number : numbers) number = std::round(number * steps) / steps + 0.0;
  return true;
}

/// The name in the left column. The control that follows fills the rest of the row.
void label(const std::string& name, const std::string& help) {
  const float column = 6.4F * ImGui::GetFontSize();
  ImGui::AlignTextToFramePadding();
  ImGui::TextUnformatted(name.c_str());
  if (ImGui::IsItemHovered()) ImGui::SetTooltip("%s", help.c_str());
  if (ImGui::GetItemRectMax().x < ImGui::GetWindowPos().x + column)
    ImGui::SameLine(column + ImGui::GetStyle().ItemSpacing.x);
}

std::optional<std::string> choose(const std::vector<std::string>& words, const std::string& current,
                                  ImGuiComboFlags flags) {
  std::optional<std::string> chosen;
  if (!ImGui::BeginCombo("##word", current.c_str(), flags)) return chosen;
  for (const std::string& word : words) {
    if (ImGui::Selectable(word.c_str(), word == current)) chosen = word;
  }
  ImGui::EndCombo();
  return chosen;
}

/// The parameter's new value, if the user gave one.
std::optional<std::string> edit(const Effect& effect, const Parameter& parameter,
                                const Settings& settings) {
  std::string text = settings.text(parameter.name);
  label(parameter.name, parameter.help + "\n" + parameter.accepted());
  const float button = ImGui::GetFrameHeight() + ImGui::GetStyle().ItemInnerSpacing.x;
  ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x -
                          (parameter.words.empty() || parameter.max_count == 0 ? 0 : button));
  if (parameter.max_count == 0) return choose(parameter.words, text, 0);

  std::optional<std::string> changed;
  std::vector<double> numbers = settings.numbers(parameter.name);
  if (static_cast<size_t>(parameter.max_count) > kMostSliders) {
    if (ImGui::InputText("##value", &text, ImGuiInputTextFlags_EnterReturnsTrue)) changed = text;
  } else {
    const bool is_word = numbers.empty();
    const Span span = span_of(effect, parameter);
    if (is_word) numbers.assign(parameter.min_count, std::clamp(0.0, span.min, span.max));
    if (slide(numbers, span, parameter.whole, is_word ? text : "")) changed = to_text(numbers);
  }
  if (parameter.words.empty()) return changed;
  ImGui::SameLine(0, ImGui::GetStyle().ItemInnerSpacing.x);
  const auto word = choose(parameter.words, text, ImGuiComboFlags_NoPreview);
  return word ? word : changed;
}

}  // namespace

bool edit_parameters(Chain& chain, std::string& error) {
  bool changed = false;
  std::vector<const Effect*> done;
  for (const auto& [effect, settings] : chain.links()) {
    // An effect that is in the chain twice has one set of settings, as with -p.
    if (std::ranges::count(done, effect) > 0) continue;
    done.push_back(effect);
    if (chain.links().size() > 1) ImGui::TextDisabled("%s", effect->name.c_str());
    for (const Parameter& parameter : effect->parameters) {
      const std::string name = effect->name + "." + parameter.name;
      ImGui::PushID(name.c_str());
      const std::optional<std::string> value = edit(*effect, parameter, settings);
      ImGui::PopID();
      if (!value) continue;
      try {
        chain.set(name, *value);
        changed = true;
      } catch (const InputError& refusal) {
        error = refusal.what();
      }
    }
  }
  return changed;
}

bool edit_uniforms(const std::vector<gpu::Binding>& uniforms, Request& request) {
  bool changed = false;
  for (const gpu::Binding& uniform : uniforms) {
    const auto moved = request.uniforms.find(uniform.name);
    const bool has_moved =
        moved != request.uniforms.end() && moved->second.size() == uniform.numbers.size();
    std::vector<double> numbers = has_moved ? moved->second : uniform.numbers;
    const bool unset = uniform.from == gpu::Binding::From::nowhere;
    ImGui::PushID(uniform.name.c_str());
    label(uniform.name, uniform.type + (unset ? "; nothing sets it, so it starts at 1"
                                              : ", from " + uniform.source));
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    const bool flags = uniform.boolean || uniform.type.starts_with("bvec");
    const Span allowed = {uniform.type.starts_with('u') ? 0 : -1e9, 1e9};
    const Span span = uniform.range ? Span{(*uniform.range)[0], (*uniform.range)[1]}
                                    : useful_span(allowed, uniform.numbers, uniform.whole);
    if (slide(numbers, flags ? Span{0, 1} : span, flags || uniform.whole)) {
      request.uniforms[uniform.name] = numbers;
      changed = true;
    }
    ImGui::PopID();
  }
  return changed;
}

}  // namespace pixref::app::viewer
