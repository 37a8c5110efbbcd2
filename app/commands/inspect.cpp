#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "app/console.h"
#include "app/options.h"
#include "app/settings.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::app {
namespace {

using gpu::Binding;

constexpr Option kShaders{"SHADER", "", "Shader files, as passes in order, or a pipeline", true,
                          true};

std::string kind_of(const Binding& binding) {
  constexpr std::array kNames = {"uniform", "sampler", "attribute", "varying"};
  return kNames.at(std::to_underlying(binding.kind));
}

bool is_unbound(const Binding& binding) { return binding.from == Binding::From::nowhere; }

struct Inspection {
  const gpu::Shader& shader;
  std::vector<Binding> bindings;
  std::string suggestion;  ///< Options for `check`, or empty.

  std::string origin() const {
    return shader.origin() == gpu::Origin::top_left ? "top-left" : "bottom-left";
  }
};

std::string suggest(const parity::UserShader& user) {
  std::optional<parity::Against> against;
  try {
    against = parity::identify(user);
  } catch (const InputError&) {
    return "";  // It draws no picture, being a vertex shader.
  }
  if (!against) return "";
  std::string options = "--against " + against->name();
  for (const std::string& assignment : against->chain().assignments())
    options += " -p " + assignment;
  return options;
}

void print_json(const Inspection& inspection) {
  using Json = nlohmann::ordered_json;
  const gpu::Shader& shader = inspection.shader;
  Json bindings = Json::array();
  for (const Binding& binding : inspection.bindings) {
    constexpr std::array kFrom = {"user", "file", "engine", "nowhere"};
    bindings.push_back({{"pass", binding.pass},
                        {"kind", kind_of(binding)},
                        {"name", binding.name},
                        {"type", binding.type},
                        {"from", kFrom.at(std::to_underlying(binding.from))},
                        {"value", binding.value},
                        {"source", binding.source}});
  }
  const Json document = {
      {"shader", shader.name()},
      {"dialect", shader.dialect()},
      {"origin", inspection.origin()},
      {"passes", shader.pass_names()},
      {"draws", shader.draws()},
      {"keywords", shader.keywords()},
      {"notes", shader.notes()},
      {"bindings", bindings},
      {"suggestion", inspection.suggestion.empty() ? Json() : Json(inspection.suggestion)}};
  print_line("{}", document.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::vector<std::string> row_of(const Binding& binding) {
  std::vector<std::string> row = {kind_of(binding), binding.type, binding.name};
  if (is_unbound(binding)) {
    const bool by_vertex =
        binding.kind == Binding::Kind::varying || binding.kind == Binding::Kind::attribute;
    row.insert(
        row.end(),
        {"nothing", styled(by_vertex ? "needs another --vertex" : "give it with -u", Style::red)});
    return row;
  }
  constexpr size_t kLongest = 48;
  const std::string& value = binding.value;
  row.push_back(value.size() > kLongest ? value.substr(0, value.rfind(' ', kLongest)) + " ..."
                                        : value);
  row.push_back(styled(binding.source, Style::faint));
  return row;
}

void print_text(const Inspection& inspection) {
  const gpu::Shader& shader = inspection.shader;
  print_line("{}", styled(shader.name(), Style::bold));
  std::vector<std::vector<std::string>> rows = {{"dialect", shader.dialect()},
                                                {"origin", inspection.origin()}};
  if (shader.draws() > 1) rows.push_back({"draws", std::to_string(shader.draws())});
  for (std::vector<std::string> set : shader.keywords()) {
    std::ranges::replace(set, std::string(), std::string("none"));
    rows.push_back({"keywords", join(set, " or ")});
  }
  if (shader.has_reduced_precision())
    rows.push_back({"precision", "below highp in places; see --profile mobile"});
  for (const std::string& note : shader.notes()) rows.push_back({"note", note});
  print_table(rows, "  ");

  const std::vector<std::string> passes = shader.pass_names();
  for (size_t index = 0; index < passes.size(); ++index) {
    print_line("\n{}", styled(formatted("pass {}: {}", index, passes[index]), Style::bold));
    rows.clear();
    for (const Binding& binding : inspection.bindings) {
      if (binding.pass_index == index) rows.push_back(row_of(binding));
    }
    print_table(rows, "  ");
  }

  if (std::ranges::any_of(inspection.bindings, is_unbound)) {
    print_line("\nIt cannot be drawn until everything has a value.");
  } else if (inspection.suggestion.empty()) {
    print_line("\nNo built-in effect was found to fit. 'pixref compare' needs none.");
  } else {
    print_line("\nIt passes 'pixref check' with {}", styled(inspection.suggestion, Style::green));
  }
}

int run(const Arguments& arguments) {
  const std::vector<std::string> files = arguments.list(kShaders);
  gpu::Device device = open_device(arguments);
  gpu::Shader shader(device, {files.begin(), files.end()}, shader_options_of(arguments));
  const gpu::DrawOptions drawing = draw_options_of(arguments);
  Inspection inspection{shader, shader.bindings({1920, 1080}, drawing)};
  if (std::ranges::none_of(inspection.bindings, is_unbound)) {
    inspection.suggestion = suggest({shader, drawing, filter_of(arguments)});
  }
  (arguments.has(kJson) ? print_json : print_text)(inspection);
  return 0;
}

}  // namespace

Command inspect_command() {
  return {"inspect",
          "Show a shader's dialect, its passes, how each input is bound, and an effect that fits",
          std::vector{kShaders} + shader_options() + machine_options() + std::vector{kJson},
          {"pixref inspect blur.frag", "pixref inspect Bloom.shader --pass 1 -D HIGH_QUALITY",
           "pixref inspect bloom.toml --json"},
          run};
}

}  // namespace pixref::app
