// Any convolution, as runs of taps down a column.
//
// Four output rows share a window that slides down the run, so a tap costs one load for four
// multiplications. Where the kernel is the same turned by 180°, as blurs are, a second window
// slides up the opposite run and the two are added first, which halves the multiplications.

#include <algorithm>
#include <limits>

#include "cpu/simd/intrinsics.h"
#include "cpu/simd/linear_stages.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

static_assert(kBand == 4);

struct Run {
  int dx;
  int dy;  ///< Of the first tap.
  std::vector<float> weights;
};

struct Program {
  std::vector<Run> folded;  ///< Each also stands for the opposite run.
  std::vector<Run> plain;
  float bias = 0;
};

void append(std::vector<Run>& runs, const Tap& tap) {
  const int dx = static_cast<int>(tap.dx);
  const int dy = static_cast<int>(tap.dy);
  if (runs.empty() || runs.back().dx != dx ||
      runs.back().dy + std::ssize(runs.back().weights) != dy) {
    runs.push_back({dx, dy});
  }
  runs.back().weights.push_back(static_cast<float>(tap.weight));
}

/// `taps` are sorted column by column, so opposite taps are as far from either end.
Program compile(std::vector<Tap> taps, float bias) {
  std::erase_if(taps, [](const Tap& tap) { return tap.weight == 0; });
  const auto opposite = [](const Tap& a, const Tap& b) {
    return a.dx == -b.dx && a.dy == -b.dy &&
           std::abs(a.weight - b.weight) <= 1e-8 * std::abs(a.weight);
  };
  const bool symmetric = std::equal(taps.begin(), taps.end(), taps.rbegin(), opposite);
  const size_t pairs = symmetric ? taps.size() / 2 : 0;
  Program program = {.bias = bias};
  for (size_t i = 0; i < taps.size() - pairs; ++i) {
    append(i < pairs ? program.folded : program.plain, taps[i]);
  }
  return program;
}

/// Keeps every tap, even those of weight 0: a shader that reads NaN there may return it.
Program compile_for_radii(std::vector<Tap> taps) {
  for (Tap& tap : taps) {
    tap.weight = std::max<double>(std::abs(tap.weight), std::numeric_limits<float>::min());
  }
  return compile(std::move(taps), 0);
}

/// `rows[0]` is the input row level with the first output row, and `at` the index into each.
PIXREF_INLINE void add_plain(const Run& run, float* const* rows, int at, Quad& sum) {
  rows += run.dy;
  at += run.dx;
  Vec a = load(rows[0] + at), b = load(rows[1] + at), c = load(rows[2] + at);
  for (const float weight : run.weights) {
    const Vec d = load(rows++[3] + at);
    sum = {fma(a, weight, sum[0]), fma(b, weight, sum[1]), fma(c, weight, sum[2]),
           fma(d, weight, sum[3])};
    a = b, b = c, c = d;
  }
}

PIXREF_INLINE void add_folded(const Run& run, float* const* rows, int at, Quad& sum) {
  float* const* down = rows + run.dy;
  float* const* up = rows - run.dy;
  const int here = at + run.dx;
  const int there = at - run.dx;
  Vec a = load(down[0] + here), b = load(down[1] + here), c = load(down[2] + here);
  Vec q = load(up[1] + there), r = load(up[2] + there), s = load(up[3] + there);
  for (const float weight : run.weights) {
    const Vec d = load(down++[3] + here);
    const Vec p = load(up--[0] + there);
    sum = {fma(a + p, weight, sum[0]), fma(b + q, weight, sum[1]), fma(c + r, weight, sum[2]),
           fma(d + s, weight, sum[3])};
    a = b, b = c, c = d;
    s = r, r = q, q = p;
  }
}

class ConvolutionStage final : public Stage {
 public:
  ConvolutionStage(StageShape stage_shape, const Convolution& convolution, Alpha alpha)
      : Stage(std::move(stage_shape)),
        reach_(convolution.reach()),
        alpha_(alpha),
        values_(compile(convolution.whole_taps(), convolution.bias)) {
    if (shape.planes == kBoundsPlanes) radii_ = compile_for_radii(convolution.whole_taps());
  }

  Range columns_read(size_t, Range columns) const override { return columns.grown(reach_.width); }
  Range rows_read(size_t, Range rows) const override {
    return Range{rows.first, rows.first + kBand}.grown(reach_.height);
  }

  void run(const Job& job) const override {
    filter_planes(shape, job, alpha_,
                  [&](int plane) { apply(plane < kValuePlanes ? values_ : radii_, job, plane); });
  }

 private:
  static void apply(const Program& program, const Job& job, int plane) {
    const Window& input = job.inputs[0];
    float* const* rows = input.rows + (job.rows.first - input.first_row);
    const int offset = input.offsets[plane];
    const std::span folded(program.folded);
    const std::span plain(program.plain);
    const Vec bias = program.bias;
    std::array<float*, kBand> out{};
    for (int i = 0; i < kBand; ++i) out[i] = job.output.at(job.rows.first + i, plane);

    for (int x = job.columns.first, end = job.wanted.end; x < end; x += kLanes) {
      Quad sum = {bias, bias, bias, bias};
      for (const Run& run : folded) add_folded(run, rows, offset + x, sum);
      for (const Run& run : plain) add_plain(run, rows, offset + x, sum);
      store(out[0] + x, sum[0]), store(out[1] + x, sum[1]);
      store(out[2] + x, sum[2]), store(out[3] + x, sum[3]);
    }
  }

  Size reach_;
  Alpha alpha_;
  Program values_;
  Program radii_;
};

}  // namespace

std::unique_ptr<Stage> convolution_stage(StageShape shape, const Convolution& convolution,
                                         Alpha alpha) {
  // Below this radius the plain sum is the faster one.
  constexpr int kLongBox = 6;
  const auto [across, down] = convolution.reach();
  const int radius = across + down;
  const bool is_box = (across == 0 || down == 0) && !convolution.bilinear &&
                      convolution.bias == 0 && std::ssize(convolution.taps) == 2 * radius + 1 &&
                      std::ranges::all_of(convolution.taps, [&](const Tap& tap) {
                        return tap.weight == 1.0 / (2 * radius + 1);
                      });
  if (is_box && radius >= kLongBox) return box_stage(std::move(shape), radius, down == 0, alpha);
  return std::make_unique<ConvolutionStage>(std::move(shape), convolution, alpha);
}

}  // namespace pixref::cpu::PIXREF_ISA
