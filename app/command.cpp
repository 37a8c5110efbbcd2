#include "app/command.h"

#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace pixref::app {

Command check_command();
Command render_command();
Command compare_command();
Command diff_command();
Command test_command();
Command init_command();
Command inspect_command();
Command explain_command();
Command list_command();
Command bench_command();
Command view_command();
Command devices_command();
Command completion_command();

std::vector<Command> commands() {
  return {
      check_command(), render_command(),  compare_command(),    diff_command(), test_command(),
      init_command(),  inspect_command(), bench_command(),      view_command(), explain_command(),
      list_command(),  devices_command(), completion_command(),
  };
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

void Arguments::set(const Option& option, std::vector<std::string> values) {
  values_[option.names] = std::move(values);
}

std::vector<std::string> Arguments::list(const Option& option) const {
  return has(option) ? values_.at(option.names) : std::vector<std::string>{};
}

std::optional<std::string> Arguments::text(const Option& option) const {
  if (!has(option)) return std::nullopt;
  return values_.at(option.names).back();
}

std::optional<double> Arguments::number(const Option& option, double min, double max) const {
  const auto given = text(option);
  if (!given) return std::nullopt;
  const auto value = parse_number(*given);
  if (!value || *value < min || *value > max) {
    throw InputError("{} takes a number from {:g} to {:g}, not '{}'", option.name(), min, max,
                     *given);
  }
  return value;
}

std::optional<int> Arguments::integer(const Option& option, int min, int max) const {
  const auto value = number(option, min, max);
  if (!value) return std::nullopt;
  if (*value != std::floor(*value)) {
    throw InputError("{} takes a whole number, not '{}'", option.name(), *text(option));
  }
  return static_cast<int>(*value);
}

}  // namespace pixref::app
