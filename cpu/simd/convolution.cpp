// Any convolution, as runs of taps down the columns, for the four rows of a band at once.

#include <limits>

#include "cpu/simd/input_rows.h"
#include "cpu/simd/linear_stages.h"
#include "cpu/simd/sliding_window.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

static_assert(kBand == 4);

using RowPointers = std::array<const float*, kBand>;

/// Adds the pairs of taps from kNext to kLanes texels beyond `left` and `right`, or the first
/// `count`. Those on the right are shifted out of two whole vectors and those on the left are
/// loaded, which shares the work between the processor's shufflers and its load ports.
template <int kNext>
PIXREF_INLINE void add_pairs(const RowPointers& rows, ptrdiff_t left, ptrdiff_t right,
                             const Quad& low, const Quad& high, const float* weights,
                             ptrdiff_t count, Quad& sum) {
  if constexpr (kNext <= kLanes) {
    if (kNext > count) return;
    const Vec weight = weights[kNext];
    sum = each_of_four([&](auto i) {
      const Vec pair =
          load(rows[i] + left - kNext) + load_shifted<kNext>(rows[i] + right, low[i], high[i]);
      return fma(pair, weight, sum[i]);
    });
    add_pairs<kNext + 1>(rows, left, right, low, high, weights, count, sum);
  }
}

/// A symmetric kernel along a plane's row, whose runs down the columns would be one tap long.
/// `weights[i]` is for the taps i texels either side.
PIXREF_INLINE void add_row(std::span<const float> weights, const RowPointers& rows, ptrdiff_t x,
                           Quad& sum) {
  const auto column = [&](ptrdiff_t at) {
    return each_of_four([&](auto i) { return load(rows[i] + at); });
  };
  Quad low = column(x);
  sum = each_of_four([&](auto i) { return fma(low[i], weights[0], sum[i]); });
  const ptrdiff_t radius = std::ssize(weights) - 1;
  for (ptrdiff_t base = 0; base < radius; base += kLanes) {
    const Quad high = column(x + base + kLanes);
    add_pairs<1>(rows, x - base, x + base, low, high, &weights[base], radius - base, sum);
    low = high;
  }
}

constexpr int kTallestBlock = 7;

struct Block {
  int left = 0;
  int top = 0;
  int rows = 0;
  std::vector<float> weights;  ///< Column by column.
};

/// The taps in the forms that the loops below take. Only `columns` is always there.
struct Program {
  Program() = default;
  Program(const Convolution& convolution, int channels)
      : half_line(convolution.half_line()), bias(convolution.bias) {
    std::vector<SlideTap> taps;
    for (const auto& [dx, dy, weight] : convolution.whole_taps()) {
      taps.push_back({static_cast<int>(dx) * channels, static_cast<int>(dy), weight});
    }
    // A small kernel that fills its rectangle, if only with zeros.
    const int rows = taps.back().step - taps.front().step + 1;
    const size_t count = (taps.back().side - taps.front().side) / channels + 1;
    if (!convolution.bilinear && count > 1 && rows <= kTallestBlock &&
        count * rows == taps.size()) {
      block = {taps.front().side, taps.front().step, rows};
      for (const SlideTap& tap : taps) block.weights.push_back(static_cast<float>(tap.weight));
    }
    columns = SlidingSum(std::move(taps), 2);
  }

  SlidingSum columns;
  std::vector<float> half_line;
  Block block;
  float bias = 0;
};

class ConvolutionStage final : public Stage {
 public:
  ConvolutionStage(StageShape stage_shape, Convolution convolution, Alpha alpha)
      : Stage(std::move(stage_shape)), reach_(convolution.reach()), alpha_(alpha) {
    for (Tap& tap : convolution.taps) tap.weight *= unit_of(shape.feeds[0]);
    values_ = Program(convolution, shape.channels);
    if (shape.planes != kBoundsPlanes) return;
    // Even a tap of weight 0 counts: a shader that reads NaN there may return it.
    for (Tap& tap : convolution.taps) {
      tap.weight = std::max<double>(std::abs(tap.weight), std::numeric_limits<float>::min());
    }
    convolution.bias = 0;
    radii_ = Program(convolution, shape.channels);
  }

  Range columns_read(size_t, Range columns) const override { return columns.grown(reach_.width); }
  Range rows_read(size_t, Range rows) const override {
    return Range{rows.first, rows.first + kBand}.grown(reach_.height);
  }

  void run(const Job& job) const override {
    filter_planes(shape, job, alpha_, [&](int plane) {
      const Program& program = plane < kValuePlanes ? values_ : radii_;
      if (!program.half_line.empty() && reach_.width > 0) return along_rows(program, job, plane);
      const auto unrolled_block = [&](auto rows) { in_block<rows>(program, job, plane); };
      if (with_constant<2, kTallestBlock>(program.block.rows, unrolled_block)) return;
      with_input_rows(shape, job, plane, reach_.height, [&](auto rows) {
        const auto unrolled = [&](auto radius) { short_column<radius>(program, job, plane, rows); };
        if (!with_short_line(program.half_line, unrolled)) down_columns(program, job, plane, rows);
      });
    });
  }

 private:
  template <class AddTaps>
  PIXREF_INLINE void for_each_vector(const Job& job, int plane, Vec bias, AddTaps add_taps) const {
    const int y = job.rows.first;
    const std::array out = {job.output.at(y, plane), job.output.at(y + 1, plane),
                            job.output.at(y + 2, plane), job.output.at(y + 3, plane)};
    const Range numbers = shape.numbers(job.wanted);
    for (ptrdiff_t x = numbers.first & -kLanes; x < numbers.end; x += kLanes) {
      Quad sum = {bias, bias, bias, bias};
      add_taps(x, sum);
      store(out[0] + x, sum[0]), store(out[1] + x, sum[1]);
      store(out[2] + x, sum[2]), store(out[3] + x, sum[3]);
    }
  }

  [[gnu::flatten, gnu::noinline]] void along_rows(const Program& program, const Job& job,
                                                  int plane) const {
    const auto row = [&](int i) { return job.inputs[0].at(job.rows.first + i, plane); };
    const RowPointers rows = {row(0), row(1), row(2), row(3)};
    const std::span weights(program.half_line);
    for_each_vector(job, plane, program.bias,
                    [&](ptrdiff_t x, Quad& sum) { add_row(weights, rows, x, sum); });
  }

  template <class Rows>
  [[gnu::flatten, gnu::noinline]] void down_columns(const Program& program, const Job& job,
                                                    int plane, Rows rows) const {
    const ptrdiff_t next_band = reach_.height + kBand;
    for_each_vector(job, plane, program.bias, [&](ptrdiff_t x, Quad& sum) {
      rows.prefetch_band(next_band, x);
      program.columns.add_to(
          sum, [&](ptrdiff_t row, ptrdiff_t side) { return rows.load(row, x + side); });
    });
  }

  template <int kRows>
  [[gnu::flatten, gnu::noinline]] void in_block(const Program& program, const Job& job,
                                                int plane) const {
    const Block& block = program.block;
    std::array<const float*, kRows + kBand - 1> rows{};
    for (int i = 0; i < std::ssize(rows); ++i) {
      rows[i] = job.inputs[0].at(job.rows.first + block.top + i, plane) + block.left;
    }
    const std::span weights(block.weights);
    const int step = shape.channels;
    for_each_vector(job, plane, program.bias, [&](ptrdiff_t x, Quad& sum) {
      for (const float* w = weights.data(); w != weights.data() + weights.size();
           w += kRows, x += step) {
#pragma GCC unroll 16
        for (int j = 0; j < kRows; ++j) {
          sum = each_of_four([&](auto i) { return fma(load(rows[i + j] + x), w[j], sum[i]); });
        }
      }
    });
  }

  template <int kRadius, class Rows>
  [[gnu::flatten, gnu::noinline]] void short_column(const Program& program, const Job& job,
                                                    int plane, Rows rows) const {
    const ShortLine<kRadius> line(program.half_line);
    for_each_vector(job, plane, program.bias, [&](ptrdiff_t x, Quad& sum) {
      rows.prefetch_band(kRadius + kBand, x);
      line.add_to(sum, [&](int output, int i) { return rows.load(output + i, x); });
    });
  }

  Size reach_;
  Alpha alpha_;
  Program values_;
  Program radii_;
};

}  // namespace

std::unique_ptr<Stage> convolution_stage(StageShape shape, const Convolution& convolution,
                                         Alpha alpha) {
  if (const int radius = convolution.long_box_radius(); radius > 0) {
    return box_stage(std::move(shape), radius, convolution.reach().height == 0, alpha);
  }
  return std::make_unique<ConvolutionStage>(std::move(shape), convolution, alpha);
}

}  // namespace pixref::cpu::PIXREF_ISA
