#include <utility>

#include "app/console.h"
#include "app/options.h"
#include "core/text.h"

namespace pixref::app {
namespace {

constexpr Option kEffect{"EFFECT", "", "Show this effect's parameters"};

using Table = std::vector<std::vector<std::string>>;

void print_effect(const Effect& effect) {
  print_line("{}: {}\n  {}\n", styled(effect.name, Style::bold), effect.summary, effect.formula);
  Table rows;
  for (const Parameter& parameter : effect.parameters) {
    rows.push_back({parameter.name + "=" + parameter.default_value, parameter.help});
    rows.push_back({"", styled(parameter.accepted(), Style::faint)});
  }
  print_table(rows, "  ");
}

void print_catalogue() {
  Table rows;
  std::optional<Group> group;
  for (const Effect& effect : catalogue()) {
    if (std::exchange(group, effect.group) != effect.group) {
      rows.push_back({styled(to_string(effect.group), Style::bold)});
    }
    rows.push_back({"  " + effect.name, effect.summary});
    std::vector<std::string> defaults;
    defaults.reserve(effect.parameters.size());
    for (const Parameter& p : effect.parameters) defaults.push_back(p.name + "=" + p.default_value);
    rows.push_back({"", styled(join(defaults, " "), Style::faint)});
  }
  print_table(rows);
  print_line("\nRun 'pixref list EFFECT' for its formula and each parameter's range.");
}

int run(const Arguments& arguments) {
  if (const auto name = arguments.text(kEffect)) {
    print_effect(find_effect(*name));
  } else {
    print_catalogue();
  }
  return 0;
}

}  // namespace

Command list_command() {
  return {"list",
          "List the effects, their parameters, defaults and ranges",
          {kEffect},
          {"pixref list", "pixref list bloom"},
          run};
}

}  // namespace pixref::app
