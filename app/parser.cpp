// The only file that sees CLI11.

#include "app/parser.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "app/console.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::app {
namespace {

constexpr const char* kFooter =
    "Run 'pixref COMMAND --help' for a command's options and examples.\n"
    "Exit status: 0 pass, 1 mismatch, 2 wrong input, 3 could not judge.";

/// Shows an option's value and nothing of CLI11's own notation.
class Formatter : public CLI::Formatter {
 public:
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : " " + option->get_type_name();
  }
};

void declare(CLI::App& parent, const Command& command) {
  CLI::App* app = parent.add_subcommand(std::string(command.name), std::string(command.summary));
  for (const Option& option : command.options) {
    const std::string names(option.names);
    std::string help(option.help);
    if (!option.positional() && option.value.empty()) {
      app->add_flag(names)->description(help)->disable_flag_override();
      continue;
    }
    CLI::Option* added = app->add_option(names)->description(help)->required(option.required);
    if (!option.positional()) added->type_name(std::string(option.value));
    if (option.repeats) added->take_all();
    if (option.repeats && option.positional()) added->expected(1, -1)->allow_extra_args();
  }
  std::string footer = "Examples:";
  for (const std::string_view example : command.examples) footer += formatted("\n  {}", example);
  app->footer(footer);
}

/// Refuses the first word that nothing took, with the nearest name that would have been taken.
void refuse_extras(const CLI::App& app) {
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    std::vector<std::string> known;
    if (extra.starts_with('-')) {
      for (const CLI::Option* option : app.get_options()) {
        if (option->nonpositional()) known.push_back(option->get_name());
      }
      throw unknown_name(app.get_name() + " option", split(extra, '=').front(), known);
    }
    for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
    if (!known.empty()) throw unknown_name("command", extra, known);
    throw InputError("{} does not take '{}'; see pixref {} --help", app.get_name(), extra,
                     app.get_name());
  }
  for (const CLI::App* command : app.get_subcommands()) refuse_extras(*command);
}

}  // namespace

std::optional<Invocation> parse(int argc, const char* const* argv) {
  CLI::App app("Tells whether a shader is right, and if not, why.", "pixref");
  app.formatter(std::make_shared<Formatter>());
  app.allow_extras()->require_subcommand(0, 1)->footer(kFooter);
  app.set_version_flag("--version", "pixref " PIXREF_VERSION);
  const std::vector<Command> all = commands();
  for (const Command& command : all) declare(app, command);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& version) {
    print_line("{}", version.what());
    return std::nullopt;
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    // A misspelt option often causes the other complaint.
    refuse_extras(app);
    throw InputError("{}", error.what());
  }
  refuse_extras(app);

  for (const Command& command : all) {
    const CLI::App* chosen = app.get_subcommand(std::string(command.name));
    if (!chosen->parsed()) continue;
    Invocation invocation{command};
    for (const Option& option : command.options) {
      const CLI::Option* given = chosen->get_option(std::string(option.name()));
      if (given->count() == 0) continue;
      if (given->count() > 1 && !option.repeats && !option.value.empty()) {
        throw InputError("{} was given more than once", option.name());
      }
      invocation.arguments.set(option, given->results());
    }
    return invocation;
  }
  throw InputError("name a command\n\n{}", trim(app.help()));
}

}  // namespace pixref::app
