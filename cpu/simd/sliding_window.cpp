#include "cpu/simd/sliding_window.h"

namespace pixref::cpu::PIXREF_ISA {

std::vector<SlidingSum::Run> SlidingSum::as_runs(std::span<SlideTap> taps) {
  std::ranges::sort(taps, {}, [](const SlideTap& tap) { return std::pair(tap.side, tap.step); });
  std::vector<Run> runs;
  for (const SlideTap& tap : taps) {
    if (runs.empty() || runs.back().side != tap.side ||
        runs.back().step + std::ssize(runs.back().weights) != tap.step) {
      runs.push_back({tap.side, tap.step});
    }
    runs.back().weights.push_back(static_cast<float>(tap.weight));
  }
  return runs;
}

SlidingSum::SlidingSum(std::vector<SlideTap> taps, size_t fold_from) {
  std::erase_if(taps, [](const SlideTap& tap) { return tap.weight == 0; });
  const auto opposite = [](const SlideTap& a, const SlideTap& b) {
    return a.side == -b.side && a.step == -b.step &&
           std::abs(a.weight - b.weight) <= 1e-8 * std::abs(a.weight);
  };
  const size_t pairs = taps.size() / 2;
  if (std::equal(taps.begin(), taps.end(), taps.rbegin(), opposite)) {
    folded_ = as_runs(std::span(taps).first(pairs));
    plain_ = as_runs(std::span(taps).subspan(pairs, taps.size() % 2));
    if (pairs >= fold_from * folded_.size()) return;
  }
  folded_.clear();
  plain_ = as_runs(taps);
}

}  // namespace pixref::cpu::PIXREF_ISA
