#include "parity/diagnosis/settings_search.h"

#include <cmath>
#include <limits>

#include "core/error.h"
#include "core/text.h"

namespace pixref::parity {
namespace {

constexpr int kMostCounted = 64;

/// Whether two chains come to the same passes.
bool plan_alike(const Chain& a, const Chain& b, const Inputs& inputs) {
  const auto same_numbers = [](const auto& first, const auto& second) {
    return first.second.numbers == second.second.numbers;
  };
  const auto same_pass = [&](const Pass& first, const Pass& second) {
    return std::ranges::equal(first.uniforms, second.uniforms, same_numbers);
  };
  try {
    return std::ranges::equal(a.plan(inputs, Format::rgba32f).passes,
                              b.plan(inputs, Format::rgba32f).passes, same_pass);
  } catch (const InputError&) {
    return false;
  }
}

/// Where the search for a real number starts.
Numbers starts_for(const Parameter& parameter, const Numbers& current) {
  if (current.empty()) return {1, 0.1, 0.3, 2, 4, 8, 16, 32};
  const double value = current.front();
  Numbers starts = {value,     value / 4, value / 2, value * 0.7, value * 1.4,
                    value * 2, value * 4, -value,    0,           1};
  constexpr int kSpread = 16;
  // A short range that reaches below zero is an angle or the like, and may have several valleys.
  if (parameter.min < 0 && parameter.max - parameter.min <= 720) {
    for (int i = 0; i <= kSpread / 2; ++i) starts.push_back(parameter.max * i / kSpread);
  }
  return starts;
}

Numbers transposed(const Numbers& list) {
  Numbers result = list;
  const auto side = static_cast<size_t>(std::sqrt(list.size()));
  for (size_t i = 0; i < side * side; ++i) result[i] = list[i % side * side + i / side];
  return side * side == list.size() ? result : list;
}

}  // namespace

SettingsSearch::SettingsSearch(Inquiry& inquiry, const Chain& chain, ReferenceOf reference_of)
    : inquiry_(inquiry),
      original_(chain),
      reference_of_(std::move(reference_of)),
      base_(chain),
      best_(chain) {}

std::vector<SettingsSearch::Slot> SettingsSearch::slots() const {
  std::vector<Slot> found;
  for (size_t link = 0; link < original_.links().size(); ++link) {
    for (const Parameter& parameter : original_.links()[link].effect->parameters) {
      if (parameter.name != "alpha") found.push_back({link, &parameter});
    }
  }
  return found;
}

Hypothesis SettingsSearch::hypothesis(const Chain& chain) const {
  std::vector<std::string> changes;
  bool only_edge = true;
  for (const auto [link, parameter] : slots()) {
    const auto& [effect, settings] = chain.links()[link];
    const std::string& value = settings.text(parameter->name);
    if (original_.links()[link].settings.is(parameter->name, value)) continue;
    const std::string prefix = chain.links().size() > 1 ? effect->name + "." : "";
    changes.push_back(formatted("{}{}={}", prefix, parameter->name, value));
    only_edge = only_edge && parameter->name == "edge";
  }
  return {.kind = only_edge ? Cause::Kind::border : Cause::Kind::parameter,
          .text = (only_edge ? "the borders match " : "it matches ") + join(changes, " "),
          .reference = reference_of_(chain)};
}

std::optional<Chain> SettingsSearch::with(Chain chain, Slot slot, const std::string& value) {
  try {
    chain.links()[slot.link].settings.set(slot.parameter->name, value);
    return chain;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// Each automatic whole number replaced by what it comes to. A shader with another sigma has
/// usually kept its number of taps.
Chain SettingsSearch::pinned(Chain chain) const {
  for (const Slot slot : slots()) {
    const Settings& settings = chain.links()[slot.link].settings;
    if (!slot.parameter->whole || !settings.numbers(slot.parameter->name).empty()) continue;
    for (int value = 0; value <= kMostCounted; ++value) {
      const auto tried = with(chain, slot, std::to_string(value));
      if (!tried || !plan_alike(chain, *tried, inquiry_.exhibits().front().inputs)) continue;
      chain = *tried;
      break;
    }
  }
  return chain;
}

double SettingsSearch::residual(const std::optional<Chain>& chain) const {
  if (!chain) return std::numeric_limits<double>::infinity();
  return inquiry_.residual({.reference = reference_of_(*chain)});
}

bool SettingsSearch::proves(const std::optional<Chain>& chain, std::optional<Cause::Kind> kind) {
  const double left = residual(chain);
  if (!(left < 1)) return false;
  Hypothesis tried = hypothesis(*chain);
  if (kind == Cause::Kind::transpose) tried.text = "the numbers are transposed: " + tried.text;
  tried.kind = kind.value_or(tried.kind);
  const bool proven = inquiry_.proves(tried);
  // The margin favours the rounder numbers, which are tried first.
  if (proven || left < 0.99 * least_) {
    best_ = *chain;
    least_ = left;
  }
  return proven;
}

bool SettingsSearch::proves_near(const Chain& chain, Slot slot, const Numbers& numbers) {
  return std::ranges::any_of(roundings(numbers), [&](const Numbers& near) {
    return proves(with(chain, slot, listed(near)));
  });
}

bool SettingsSearch::try_words() {
  for (const Slot slot : slots()) {
    for (const std::string& word : slot.parameter->words) {
      if (base_.links()[slot.link].settings.is(slot.parameter->name, word)) continue;
      if (proves(with(base_, slot, word))) return true;
    }
  }
  return false;
}

bool SettingsSearch::try_number(const Chain& chain, Slot slot) {
  const Parameter& parameter = *slot.parameter;
  const Numbers current = chain.links()[slot.link].settings.numbers(parameter.name);
  const auto cost = [&](double value) { return residual(with(chain, slot, listed({&value, 1}))); };
  if (!parameter.whole) {
    return proves_near(chain, slot, {fit_rough(starts_for(parameter, current), cost)});
  }
  constexpr int kReach = 8;
  const double middle = current.empty() ? kReach : current.front();
  Numbers values = {2 * middle, 4 * middle};
  for (int step = -kReach; step <= kReach; ++step) values.push_back(middle + step);
  Numbers costs(values.size());
  std::ranges::transform(values, costs.begin(), cost);
  const double best = values[std::ranges::min_element(costs) - costs.begin()];
  return proves(with(chain, slot, listed({&best, 1})));
}

bool SettingsSearch::try_numbers() {
  const Chain fixed = pinned(base_);
  const bool has_automatic = fixed.assignments() != base_.assignments();
  return std::ranges::any_of(slots(), [&](Slot slot) {
    if (slot.parameter->max_count != 1) return false;
    return try_number(base_, slot) ||
           (has_automatic && !slot.parameter->whole && try_number(fixed, slot));
  });
}

bool SettingsSearch::try_list(Slot slot) {
  const Numbers current = base_.links()[slot.link].settings.numbers(slot.parameter->name);
  const auto listing = [&](const Numbers& list) { return with(base_, slot, listed(list)); };
  if (slot.parameter->whole) {
    for (int value = 1; value <= 8; ++value) {
      if (proves(listing({static_cast<double>(value)}))) return true;
    }
    return false;
  }
  if (proves(listing(transposed(current)), Cause::Kind::transpose)) return true;
  if (current.size() == 3) {
    // Behind a threshold the errors have no slope to follow, so the usual weights are tried first.
    for (const char* usual : {"1,0,0", "0,1,0", "0,0,1", "1/3,1/3,1/3", "0.299,0.587,0.114",
                              "0.2126,0.7152,0.0722", "0.3,0.59,0.11"}) {
      if (proves(with(base_, slot, usual))) return true;
    }
  }
  constexpr size_t kMostFitted = 25;
  if (current.empty() || current.size() > kMostFitted) return false;
  return proves_near(base_, slot, fit_smooth(current, [&](const Numbers& list) {
                       const auto chain = listing(list);
                       return chain ? inquiry_.errors({.reference = reference_of_(*chain)})
                                    : std::vector<float>{};
                     }));
}

bool SettingsSearch::try_lists() {
  return std::ranges::any_of(
      slots(), [&](Slot slot) { return slot.parameter->max_count > 1 && try_list(slot); });
}

/// A wrong word and a wrong whole number may each be no better alone than neither.
bool SettingsSearch::try_word_and_count() {
  for (const Slot slot : slots()) {
    for (const std::string& word : slot.parameter->words) {
      if (base_.links()[slot.link].settings.is(slot.parameter->name, word)) continue;
      const Chain chain = with(base_, slot, word).value();
      const auto fits = [&](Slot other) {
        return other.parameter->whole && other.parameter->max_count == 1 &&
               try_number(chain, other);
      };
      if (std::ranges::any_of(slots(), fits)) return true;
    }
  }
  return false;
}

bool SettingsSearch::try_several() {
  if (try_word_and_count()) return true;
  constexpr int kRounds = 4;
  double before = 1;
  for (int round = 0; round < kRounds && least_ < 0.7 * before; ++round) {
    before = least_;
    base_ = best_;
    if (try_words() || try_numbers() || try_lists()) return true;
  }
  return false;
}

}  // namespace pixref::parity
