#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/user/guard.h"

namespace pixref::app {

/// One option or positional argument. Those that several commands take are in app/options.h.
struct Option {
  std::string_view names;  ///< "--size" or "-p,--param"; a bare word, "SHADER", for a positional.
  std::string_view value;  ///< What the help calls its value, such as "WxH". Empty for a flag.
  std::string_view help;
  bool repeats = false;
  bool required = false;

  bool positional() const { return !names.starts_with('-'); }
  /// The last of `names`.
  std::string_view name() const { return names.substr(names.rfind(',') + 1); }
};

/// What the user gave for each option. One that the command does not take reads as not given.
class Arguments {
 public:
  void set(const Option& option, std::vector<std::string> values);

  bool has(const Option& option) const { return values_.contains(option.names); }
  std::vector<std::string> list(const Option& option) const;
  std::optional<std::string> text(const Option& option) const;
  /// These throw InputError unless the value is a number from `min` to `max`.
  std::optional<double> number(const Option& option, double min, double max) const;
  std::optional<int> integer(const Option& option, int min, int max) const;

  /// Enforces --timeout, in a command that takes it.
  gpu::Guard guard;

 private:
  std::map<std::string_view, std::vector<std::string>> values_;
};

/// A subcommand. Each has a file in app/commands/ and a line in app/command.cpp.
struct Command {
  std::string_view name;
  std::string_view summary;
  std::vector<Option> options;
  std::vector<std::string_view> examples;  ///< Whole command lines.
  /// Returns the exit status. InputError and CannotJudge become statuses 2 and 3.
  int (*run)(const Arguments& arguments);
};

/// In the order of the help.
std::vector<Command> commands();

/// Joins groups of options, as in `std::vector{kOutput} + shader_options()`.
std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

}  // namespace pixref::app
