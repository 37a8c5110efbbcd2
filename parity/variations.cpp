#include "parity/variations.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"

namespace pixref::parity {
namespace {

using Assignments = std::vector<std::string>;

/// A list with no symmetry, so that a transposed or reversed one gives another picture.
std::string uneven_list(const Parameter& parameter, int count) {
  std::vector<std::string> numbers;
  for (int i = 0; i < count; ++i) {
    const double number = parameter.whole ? parameter.min + i : 0.1 + 0.5 * std::sin(1.7 * i + 1);
    numbers.push_back(formatted("{:.3g}", number));
  }
  return join(numbers, ",");
}

std::vector<std::string> other_values(const Parameter& parameter) {
  std::vector<std::string> values = parameter.words;
  if (parameter.max_count > 1) {
    // Sixteen numbers make a square and come in pairs, whatever the list is for.
    values.push_back(uneven_list(parameter, std::min(parameter.max_count, 16)));
    if (parameter.max_count > 16 && parameter.max_count <= 20) {
      values.push_back(uneven_list(parameter, parameter.max_count));
    }
  } else if (parameter.max_count == 1) {
    const double usual = parse_number(parameter.default_value).value_or(0);
    const double scale = usual == 0 ? 1 : usual;
    for (const double number : parameter.whole ? std::array{usual + 2, 2 * usual + 5}
                                               : std::array{0.6 * scale, 2.3 * scale}) {
      if (number < parameter.min || number > parameter.max) continue;
      values.push_back(formatted("{:g}", number));
    }
  }
  std::erase(values, parameter.default_value);
  return values;
}

bool is_valid(const Effect& effect, const Assignments& assignments) {
  const Inputs inputs = {Image({1, 1}, Format::rgba8, {}), Image({1, 1}, Format::r32f, {0.5})};
  try {
    Chain(effect.name, assignments).plan(inputs, Format::rgba8);
    return true;
  } catch (const InputError&) {
    return false;
  }
}

/// `change` with the fewest of `others`, up to two, that make it valid. Empty if none do.
Assignments with_companions(const Effect& effect, const std::string& change,
                            const Assignments& others) {
  // The change comes last, so that it overrides a companion for the same parameter.
  if (is_valid(effect, {change})) return {change};
  for (const std::string& other : others) {
    if (is_valid(effect, {other, change})) return {other, change};
  }
  for (size_t i = 0; i < others.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      if (is_valid(effect, {others[j], others[i], change})) return {others[j], others[i], change};
    }
  }
  return {};
}

}  // namespace

std::vector<Chain> variations(const Effect& effect) {
  Assignments changes;
  for (const Parameter& parameter : effect.parameters) {
    for (const std::string& value : other_values(parameter)) {
      changes.push_back(parameter.name + "=" + value);
    }
  }
  std::vector<Chain> chains;
  for (const std::string& change : changes) {
    const Assignments assignments = with_companions(effect, change, changes);
    if (assignments.empty()) continue;
    Chain chain(effect.name, assignments);
    const auto is_same = [&](const Chain& other) {
      return other.assignments() == chain.assignments();
    };
    if (std::ranges::none_of(chains, is_same)) chains.push_back(std::move(chain));
  }
  return chains;
}

}  // namespace pixref::parity
