#include "cpu/simd/byte_stages.h"

#include "cpu/simd/byte_intrinsics.h"
#include "cpu/simd/kernel_stage.h"
#include "cpu/simd/sliding_window.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

class CurveStage final : public ReachingStage {
 public:
  CurveStage(const Image& source, const Image& curve, Image& target)
      : ReachingStage({source.size()}, {}), source_(source), target_(target) {
    for (int i = 0; i < 256; ++i) {
      color_[i] = curve.row<uint8_t>(0)[4 * i];
      alpha_[i] = curve.row<uint8_t>(0)[4 * i + 3];
    }
  }

  [[gnu::flatten]] void run(const Job& job) const override {
    const ByteTable color(color_);
    const ByteTable alpha(alpha_);
    const int whole = job.wanted.end & -kLanes;
    for (int y = job.rows.first; y < job.rows.end; ++y) {
      const uint8_t* from = source_.row<uint8_t>(y).data();
      uint8_t* to = target_.row<uint8_t>(y).data();
      const bool streaming = worth_streaming(target_, y);
      for (int x = job.wanted.first; x < whole; x += kLanes) {
        store_one(to + 4 * x, look_up(from + 4 * x, color, alpha), streaming);
      }
      const Vec rest = look_up(from + 4 * whole, color, alpha);
      std::memcpy(to + 4 * whole, &rest, size_t{4} * (job.wanted.end - whole));
    }
  }

 private:
  const Image& source_;
  Image& target_;
  std::array<uint8_t, 256> color_{};
  std::array<uint8_t, 256> alpha_{};
};

class RunningRowStage final : public ReachingStage {
 public:
  RunningRowStage(StageShape stage_shape, int radius, int denominator, Image* target)
      : ReachingStage(std::move(stage_shape), {radius + 1, 0}),
        radius_(radius),
        denominator_(static_cast<float>(denominator)),
        target_(target) {}

  [[gnu::flatten]] void run(const Job& job) const override {
    const int radius = radius_;
    const float denominator = denominator_;
    const float scale = 1 / (denominator * static_cast<float>(2 * radius + 1));
    const auto whole = [=](Vec value) { return floor(fma(value, denominator, 0.5F)); };

    for (int y = job.rows.first; y < job.rows.end; ++y) {
      const float* in = job.inputs[0].at(y, 0);
      float* out = target_ == nullptr ? job.output.at(y, 0) : nullptr;
      const RowWriter writer = target_ == nullptr ? RowWriter() : RowWriter(*target_, y, kBand);

      // The window of the pixel before the first, then what each step adds to it and takes away.
      const int first = job.wanted.first;
      Vec sum = 0;
      for (int x = first - radius - 1; x < first + radius; ++x)
        sum = sum + whole(load_pixel(in + 4 * x));
      for (int x = first, end = job.wanted.end; x < end; x += kLanes) {
        const Quad means = each_of_four([&](auto k) {
          const float* at = in + 4 * x + k * kLanes;
          const Vec steps =
              pixel_prefix_sums(whole(load(at + 4 * radius) - load(at - 4 * (radius + 1))));
          const Vec sums = sum + steps;
          sum = sum + last_pixel(steps);
          return sums * scale;
        });
        out == nullptr ? writer.write(x, means) : store_four(out + 4 * x, means, false);
      }
    }
  }

 private:
  int radius_;
  float denominator_;
  Image* target_;
};

}  // namespace

std::unique_ptr<Stage> curve_stage(const Image& source, const Image& curve, Image& target) {
  return std::make_unique<CurveStage>(source, curve, target);
}

std::unique_ptr<Stage> running_row_stage(StageShape shape, int radius, int denominator,
                                         Image* target) {
  return std::make_unique<RunningRowStage>(std::move(shape), radius, denominator, target);
}

}  // namespace pixref::cpu::PIXREF_ISA
