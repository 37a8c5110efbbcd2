#include "parity/variations.h"

#include <algorithm>
#include <cmath>
#include <optional>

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
    numbers.push_back(formatted("{:.3g}", number < parameter.min ? -number : number));
  }
  return join(numbers, ",");
}

std::vector<std::string> other_numbers(const Parameter& parameter) {
  std::vector<std::string> values;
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

Assignments operator+(Assignments first, const Assignments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// `wanted` with the fewest of `others`, up to two, that make it valid.
std::optional<Assignments> completed(const Effect& effect, const Assignments& wanted,
                                     const Assignments& others) {
  // What is wanted comes last, so that it overrides a companion for the same parameter.
  std::vector<Assignments> companions = {{}};
  for (const std::string& other : others) companions.push_back({other});
  for (size_t i = 0; i < others.size(); ++i) {
    for (size_t j = 0; j < i; ++j) companions.push_back({others[j], others[i]});
  }
  for (const Assignments& some : companions) {
    if (is_valid(effect, some + wanted)) return some + wanted;
  }
  return std::nullopt;
}

/// The other words choose what an effect does. These only say how it treats borders and alpha.
bool is_incidental(const Parameter& parameter) {
  return parameter.name == "edge" || parameter.name == "alpha" || parameter.name == "origin";
}

}  // namespace

// Each set of settings costs a software driver a few compilations, so changes share them.
std::vector<Chain> variations(const Effect& effect) {
  std::vector<Assignments> modes = {{}};
  Assignments changes;
  for (const Parameter& parameter : effect.parameters) {
    const std::vector<Assignments> earlier = modes;
    for (const std::string& word : parameter.words) {
      if (word == parameter.default_value) continue;
      const std::string change = parameter.name + "=" + word;
      if (is_incidental(parameter)) {
        changes.push_back(change);
        continue;
      }
      for (const Assignments& mode : earlier) modes.push_back(mode + Assignments{change});
    }
    for (const std::string& value : other_numbers(parameter))
      changes.push_back(parameter.name + "=" + value);
  }

  std::vector<Assignments> sets;
  for (const Assignments& mode : modes) {
    if (auto set = completed(effect, mode, changes)) sets.push_back(std::move(*set));
  }
  for (const std::string& change : changes) {
    const auto has_room = [&](const Assignments& set) {
      const auto same_name = [&](const std::string& other) {
        return other.starts_with(change.substr(0, change.find('=') + 1));
      };
      return std::ranges::none_of(set, same_name) && is_valid(effect, set + Assignments{change});
    };
    if (const auto host = std::ranges::find_if(sets, has_room); host != sets.end()) {
      host->push_back(change);
    } else if (auto set = completed(effect, {change}, changes)) {
      sets.push_back(std::move(*set));
    }
  }

  std::vector<Chain> chains;
  chains.reserve(sets.size());
  for (const Assignments& set : sets) chains.emplace_back(effect.name, set);
  return chains;
}

}  // namespace pixref::parity
