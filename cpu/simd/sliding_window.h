// The inner loop of convolution: four outputs that lie one step apart, and a run of taps one step
// apart. The outputs share a window that slides along the run, so a tap costs one load for four
// multiplications. Where the kernel is the same turned by 180°, as blurs are, a second window
// slides back along the opposite run and the two are added first, which halves the multiplications.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "cpu/simd/intrinsics.h"

namespace pixref::cpu::PIXREF_ISA {

template <int kValue>
using Index = std::integral_constant<int, kValue>;

template <class Function>
PIXREF_INLINE Quad each_of_four(Function f) {
  return {f(Index<0>()), f(Index<1>()), f(Index<2>()), f(Index<3>())};
}

/// A symmetric line of taps short enough to unroll, with its weights in registers. That halves the
/// instructions of a SlidingSum, and the compiler finds the loads that the four outputs share.
template <int kRadius>
class ShortLine {
 public:
  /// `half[i]` is the weight of the taps i texels either side.
  explicit ShortLine(std::span<const float> half) {
#pragma GCC unroll 16
    for (int i = 0; i <= kRadius; ++i) weights_[i] = half[i];
  }

  /// `load(output, i)` reads i texels from that output.
  template <class Load>
  PIXREF_INLINE void add_to(Quad& sum, Load load) const {
    sum = each_of_four([&](auto k) { return fma(load(k, 0), weights_[0], sum[k]); });
#pragma GCC unroll 16
    for (int i = 1; i <= kRadius; ++i) {
      sum =
          each_of_four([&](auto k) { return fma(load(k, -i) + load(k, i), weights_[i], sum[k]); });
    }
  }

 private:
  std::array<Vec, kRadius + 1> weights_;
};

/// Calls `use(Index<value>)` and returns true, if `value` is in kFirst..kLast.
template <int kFirst, int kLast, class Use>
bool with_constant(int value, Use use) {
  // Narrow vectors are a fallback, and not worth a copy of a loop for each value.
  if constexpr (kLanes >= 8 && kFirst <= kLast) {
    if (value != kFirst) return with_constant<kFirst + 1, kLast>(value, use);
    use(Index<kFirst>());
    return true;
  }
  return false;
}

/// Calls `use(Index<radius>)` and returns true, if there is a ShortLine for these weights.
template <class Use>
bool with_short_line(std::span<const float> half, Use use) {
  return with_constant<0, 8>(static_cast<int>(half.size()) - 1, use);
}

/// A tap at `step` steps along the slide from the output, and `side` floats to the side of that.
struct SlideTap {
  int side;
  int step;
  double weight;
};

class SlidingSum {
 public:
  SlidingSum() = default;
  /// Opposite taps must be equally far from either end of `taps`. Runs are folded only if they are
  /// `fold_from` taps long on average, since each window takes three loads to fill.
  SlidingSum(std::vector<SlideTap> taps, size_t fold_from);

  /// `load(step, side)` reads the input that far from the first output.
  template <class Load>
  PIXREF_INLINE void add_to(Quad& sum, Load load) const {
    for (const Run& run : folded_) add_folded(run, load, sum);
    for (const Run& run : plain_) add_plain(run, load, sum);
  }

 private:
  struct Run {
    ptrdiff_t side;
    ptrdiff_t step;  ///< Of the first tap.
    std::vector<float> weights;
  };

  static std::vector<Run> as_runs(std::span<SlideTap> taps);

  /// Calls `step(weight, turn)` for each weight. The windows are rings of four registers, and
  /// `turn`, which counts 0 to 3 at compile time, says where they start; so sliding moves nothing.
  template <class Step>
  PIXREF_INLINE static void for_each_weight(const Run& run, Step step) {
    const float* weight = run.weights.data();
    const float* const end = weight + run.weights.size();
    const auto next = [&](auto turn) {
      step(Vec(*weight), turn);
      return ++weight != end;
    };
    while (next(Index<0>()) && next(Index<1>()) && next(Index<2>()) && next(Index<3>())) {
    }
  }

  template <class Load>
  PIXREF_INLINE static void add_plain(const Run& run, Load load, Quad& sum) {
    const ptrdiff_t side = run.side;
    ptrdiff_t at = run.step;
    Quad ring = {load(at, side), load(at + 1, side), load(at + 2, side), 0};
    for_each_weight(run, [&](Vec weight, auto turn) {
      ring[(turn + 3) % 4] = load(at++ + 3, side);
      sum = each_of_four([&](auto i) { return fma(ring[(turn + i) % 4], weight, sum[i]); });
    });
  }

  template <class Load>
  PIXREF_INLINE static void add_folded(const Run& run, Load load, Quad& sum) {
    const ptrdiff_t side = run.side;
    ptrdiff_t at = run.step;
    ptrdiff_t back = -run.step;
    Quad ring = {load(at, side), load(at + 1, side), load(at + 2, side), 0};
    Quad opposite = {0, load(back + 1, -side), load(back + 2, -side), load(back + 3, -side)};
    for_each_weight(run, [&](Vec weight, auto turn) {
      ring[(turn + 3) % 4] = load(at++ + 3, side);
      opposite[(4 - turn) % 4] = load(back--, -side);
      sum = each_of_four([&](auto i) {
        return fma(ring[(turn + i) % 4] + opposite[(4 - turn + i) % 4], weight, sum[i]);
      });
    });
  }

  std::vector<Run> folded_;  ///< Each also stands for the opposite run.
  std::vector<Run> plain_;
};

}  // namespace pixref::cpu::PIXREF_ISA
