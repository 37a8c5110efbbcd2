#include "core/parameters.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace pixref {
namespace {

/// A decimal, or a fraction such as 1/3.
std::optional<double> parse_fraction(std::string_view text) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return parse_number(text);
  const auto above = parse_number(text.substr(0, slash));
  const auto below = parse_number(text.substr(slash + 1));
  if (!above || !below || *below == 0) return std::nullopt;
  return *above / *below;
}

std::vector<double> parse_value(const Parameter& parameter, std::string_view text) {
  if (std::ranges::find(parameter.words, text) != parameter.words.end()) return {};
  const auto refusal = [&] {
    return InputError("{}={} is not allowed; give {}", parameter.name, text, parameter.accepted());
  };
  std::vector<double> numbers;
  for (const std::string& piece : split(text, ',')) {
    const auto number = parse_fraction(piece);
    if (!number || *number < parameter.min || *number > parameter.max) throw refusal();
    if (parameter.whole && *number != std::floor(*number)) throw refusal();
    numbers.push_back(*number);
  }
  const auto count = std::ssize(numbers);
  if (count < parameter.min_count || count > parameter.max_count) throw refusal();
  return numbers;
}

}  // namespace

Parameter Parameter::real(std::string name, std::string fallback, double min, double max,
                          std::string help) {
  return {.name = std::move(name),
          .default_value = std::move(fallback),
          .help = std::move(help),
          .min = min,
          .max = max,
          .min_count = 1,
          .max_count = 1};
}

Parameter Parameter::integer(std::string name, std::string fallback, int min, int max,
                             std::string help) {
  Parameter parameter = real(std::move(name), std::move(fallback), min, max, std::move(help));
  parameter.whole = true;
  return parameter;
}

Parameter Parameter::choice(std::string name, std::vector<std::string> words, std::string help) {
  return {.name = std::move(name),
          .default_value = words.at(0),
          .help = std::move(help),
          .words = std::move(words)};
}

Parameter Parameter::or_words(std::vector<std::string> alternatives) && {
  words = std::move(alternatives);
  return std::move(*this);
}

Parameter Parameter::list(int at_least, int at_most) && {
  min_count = at_least;
  max_count = at_most;
  return std::move(*this);
}

std::string Parameter::accepted() const {
  if (max_count == 0) return "one of " + join(words, ", ");
  std::string count = max_count == 1 ? "a" : std::to_string(max_count);
  if (min_count != max_count) count = formatted("{} to {}", min_count, max_count);
  return formatted("{} {}number{} from {:g} to {:g}{}{}", count, whole ? "whole " : "",
                   max_count == 1 ? "" : "s", min, max, words.empty() ? "" : ", or ",
                   join(words, ", "));
}

Settings::Settings(std::span<const Parameter> parameters) {
  for (const Parameter& p : parameters) {
    values_.emplace(p.name, Value{&p, p.default_value, parse_value(p, p.default_value)});
  }
}

void Settings::set(std::string_view name, std::string_view text) {
  const Parameter* parameter = at(name).parameter;
  text = trim(text);
  values_.find(name)->second = {parameter, std::string(text), parse_value(*parameter, text), true};
}

const Settings::Value& Settings::at(std::string_view name) const {
  if (const auto found = values_.find(name); found != values_.end()) return found->second;
  std::vector<std::string> known;
  known.reserve(values_.size());
  for (const auto& entry : values_) known.push_back(entry.first);
  throw unknown_name("parameter", name, known);
}

}  // namespace pixref
