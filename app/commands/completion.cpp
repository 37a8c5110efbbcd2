// The shells' scripts only pass the line to this command, so they never go out of date.

#include <algorithm>

#include "app/console.h"
#include "app/options.h"
#include "core/embedded.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::app {

EmbeddedFiles completion_scripts();

namespace {

using Words = std::vector<std::string>;

constexpr Option kShell{"SHELL", "bash|zsh|fish", "bash, zsh or fish"};
constexpr Option kAfter{"--after", "LINE", "Print the words that may end this command line"};

Words values_of(const Option& option, const Words& line) {
  Words values;
  for (const Effect& effect : catalogue()) {
    if (option.value.contains("EFFECT") || option.names.contains("EFFECT")) {
      values.push_back(effect.name);
    }
    if (option.names != kParam.names || std::ranges::count(line, effect.name) == 0) continue;
    for (const Parameter& parameter : effect.parameters) values.push_back(parameter.name + "=");
  }
  // Choices are in lower case, and placeholders in upper.
  if (option.value.contains('|') && lowercase(option.value) == option.value) {
    return split(option.value, '|');
  }
  return values;
}

/// The last word of `line` is the one being typed.
Words candidates(const Words& line) {
  Words found;
  for (const Command& command : commands()) {
    if (line.size() <= 2) found.emplace_back(command.name);
    if (line.size() <= 2 || command.name != line[1]) continue;
    for (const Option& option : command.options) {
      const bool awaited = std::ranges::count(split(option.names, ','), line[line.size() - 2]) > 0;
      if (awaited && !option.value.empty()) return values_of(option, line);
      if (option.positional()) {
        if (line.size() == 3) std::ranges::move(values_of(option, line), std::back_inserter(found));
      } else if (line.back().starts_with('-')) {
        found.emplace_back(option.name());
      }
    }
  }
  return found;
}

int run(const Arguments& arguments) {
  if (const auto typed = arguments.text(kAfter)) {
    Words line = split(*typed, ' ');
    line.erase(std::remove(line.begin(), line.end() - 1, ""), line.end() - 1);
    for (const std::string& word : candidates(line)) {
      if (word.starts_with(line.back())) print_line("{}", word);
    }
    return 0;
  }
  const auto shell = choice_of(arguments, kShell);
  if (!shell) throw InputError("name a shell: {}", kShell.help);
  print(completion_scripts().at(*shell));
  return 0;
}

}  // namespace

Command completion_command() {
  return {"completion",
          "Print a shell's completion script",
          {kShell, kAfter},
          {"source <(pixref completion bash)", "pixref completion fish | source"},
          run};
}

}  // namespace pixref::app
