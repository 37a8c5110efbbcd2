#include <utility>

#include "app/console.h"
#include "app/options.h"
#include "core/embedded.h"
#include "core/text.h"

namespace pixref::app {

EmbeddedFiles manual_pages();

namespace {

constexpr Option kEffect{"EFFECT", "", "Show this effect's parameters"};

constexpr Option kMarkdown{"--markdown", "", "Print the manual's page on the effects"};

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

/// Text that Markdown shows as it is, also in a table.
std::string literal(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("\\|*_<").contains(c)) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

void print_markdown() {
  print(manual_pages().at("effects.md"));
  std::optional<Group> group;
  for (const Effect& effect : catalogue()) {
    if (std::exchange(group, effect.group) != effect.group)
      print_line("\n## {}", to_string(effect.group));
    print_line("\n### {}\n\n{}.\n\n> {}\n", effect.name, literal(effect.summary),
               literal(effect.formula));
    print_line("| parameter | default | accepts | meaning |\n|---|---|---|---|");
    for (const Parameter& p : effect.parameters) {
      print_line("| `{}` | `{}` | {} | {} |", p.name, p.default_value, literal(p.accepted()),
                 literal(p.help));
    }
  }
}

int run(const Arguments& arguments) {
  if (arguments.has(kMarkdown)) {
    refuse(arguments, {kEffect}, "does not go with --markdown, which covers every effect");
    print_markdown();
  } else if (const auto name = arguments.text(kEffect)) {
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
          {kEffect, kMarkdown},
          {"pixref list", "pixref list bloom"},
          run};
}

}  // namespace pixref::app
