// A convolution along rows of whole RGBA pixels. A vector holds few of them, so taps a vector apart
// make long runs for a sliding window, and its four sums are kLanes pixels, ready to be stored.

#include "cpu/simd/codec.h"
#include "cpu/simd/linear_stages.h"
#include "cpu/simd/sliding_window.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

SlidingSum along_vectors(const Convolution& convolution) {
  std::vector<SlideTap> taps;
  for (const Tap& tap : convolution.whole_taps()) {
    const int floats = 4 * static_cast<int>(tap.dx);
    taps.push_back({floats % kLanes, floats / kLanes, tap.weight});
  }
  return {std::move(taps), 3};
}

class PixelRowStage final : public Stage {
 public:
  PixelRowStage(StageShape stage_shape, const Convolution& convolution, Image* target)
      : Stage(std::move(stage_shape)),
        half_line_(convolution.half_line()),
        taps_(along_vectors(convolution)),
        bias_(convolution.bias),
        reach_(convolution.reach().width),
        target_(target) {}

  Range columns_read(size_t, Range columns) const override { return columns.grown(reach_); }
  Range rows_read(size_t, Range rows) const override { return rows; }

  void run(const Job& job) const override {
    const auto unrolled = [&](auto radius) {
      filter(job, [&] {
        return [line = ShortLine<radius>(half_line_)](const float* in, Quad& sum) {
          line.add_to(sum, [&](int output, int i) { return load(in + output * kLanes + 4 * i); });
        };
      });
    };
    if (with_short_line(half_line_, unrolled)) return;
    filter(job, [&] {
      return [&](const float* in, Quad& sum) {
        taps_.add_to(
            sum, [&](ptrdiff_t step, ptrdiff_t side) { return load(in + side + step * kLanes); });
      };
    });
  }

 private:
  /// `prepare()` gives the function that adds the taps, with its weights in locals of this one.
  template <class Prepare>
  [[gnu::flatten, gnu::noinline]] void filter(const Job& job, Prepare prepare) const {
    const auto add_taps = prepare();
    const Vec bias = bias_;
    for (int y = job.rows.first; y < job.rows.end; ++y) {
      const float* in = job.inputs[0].at(y, 0);
      int x = job.columns.first;
      const auto until = [&](int end, auto write) {
        for (; x < end; x += kLanes) {
          Quad sum = {bias, bias, bias, bias};
          add_taps(in + 4 * x, sum);
          write(sum);
        }
      };
      if (target_ == nullptr) {
        float* out = job.output.at(y, 0);
        until(job.wanted.end, [&](const Quad& sum) { store_four(out + 4 * x, sum, false); });
        continue;
      }
      const RowWriter writer(*target_, y, kBand);
      if (target_->format() == Format::rgba8) {
        until(job.wanted.end & -kLanes,
              [&](const Quad& sum) { writer.write_whole(x, sum, Format::rgba8); });
      }
      until(job.wanted.end, [&](const Quad& sum) { writer.write(x, sum); });
    }
  }

  std::vector<float> half_line_;
  SlidingSum taps_;
  float bias_;
  int reach_;
  Image* target_;
};

}  // namespace

std::unique_ptr<Stage> pixel_row_stage(StageShape shape, const Convolution& convolution,
                                       Image* target) {
  return std::make_unique<PixelRowStage>(std::move(shape), convolution, target);
}

}  // namespace pixref::cpu::PIXREF_ISA
