// Long box filters. The usual running sum subtracts what leaves the window, so one bright or NaN
// texel would spoil all that follows it, and the result would depend on where a tile starts. The
// methods for floats here only add.

#include <algorithm>
#include <utility>

#include "cpu/simd/codec.h"
#include "cpu/simd/input_rows.h"
#include "cpu/simd/linear_stages.h"
#include "cpu/simd/sliding_window.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

/// Sums of 4, 16, 64, … neighbours are built from one another, and the window is put together from
/// them as its length is from its digits in base 4.
class RowBox final : public Stage {
 public:
  RowBox(StageShape stage_shape, int radius, Alpha alpha)
      : Stage(std::move(stage_shape)), radius_(radius), alpha_(alpha) {}

  Range columns_read(size_t, Range columns) const override { return columns.grown(radius_); }
  Range rows_read(size_t, Range rows) const override { return rows; }

  void run(const Job& job) const override {
    filter_planes(shape, job, alpha_, [&](int plane) {
      for (int y = job.rows.first; y < job.rows.end; ++y) {
        const Range numbers = shape.numbers(job.columns);
        filter(job.inputs[0].at(y, plane) + numbers.first - radius_ * shape.channels,
               job.output.at(y, plane) + numbers.first, numbers.count(), job.scratch);
      }
    });
  }

 private:
  static constexpr int kMaxLevels = 6;

  [[gnu::flatten]] void filter(const float* level, float* out, int count, Scratch& scratch) const {
    const int length = 2 * radius_ + 1;
    const int channels = shape.channels;
    const int stride = (count + length * channels + 5 * kWidestVector) & -kWidestVector;
    float* spare = scratch.floats.reserve(static_cast<size_t>(stride) * kMaxLevels);

    // The short terms go at the window's end, which leaves the long ones aligned.
    const float* terms[8 * kMaxLevels];
    const float** terms_end = terms;
    int left = length * channels;
    for (int span = 1;; span *= 4) {
      const bool last = length < 8 * span;
      const int digit = last ? length / span : length / span % 4;
      const int step = span * channels;
      for (int i = 0; i < digit; ++i) *terms_end++ = level + (left -= step);
      if (last) break;
      for (const float *p = level, *end = p + count + left - 4 * step; p < end; p += kLanes) {
        store(spare + (p - level),
              (load(p) + load(p + step)) + (load(p + 2 * step) + load(p + 3 * step)));
      }
      level = std::exchange(spare, spare + stride);
    }

    const float scale = 1.0F / static_cast<float>(length);
    for (int x = 0; x < count; x += 4 * kLanes) {
      Quad sum = {0, 0, 0, 0};
      for (const float* const* term = terms; term != terms_end; ++term) {
        sum = each_of_four([&](auto k) { return sum[k] + load(*term + x + k * kLanes); });
      }
      // What falls past `count` lands in the row's slack.
      store_four(out + x, each_of_four([&](auto k) { return sum[k] * scale; }), false);
    }
  }

  int radius_;
  Alpha alpha_;
};

/// Van Herk's method for minima (Pattern Recognition Letters 13, 1992), used for sums. The rows are
/// cut into blocks as long as the window, so a window is the tail of one and the head of the next.
class ColumnBox final : public Stage {
 public:
  ColumnBox(StageShape stage_shape, int radius, Alpha alpha)
      : Stage(std::move(stage_shape)), radius_(radius), length_(2 * radius + 1), alpha_(alpha) {}

  Range columns_read(size_t, Range columns) const override { return columns; }
  Range rows_read(size_t, Range rows) const override { return rows.grown(radius_); }

  void run(const Job& job) const override {
    filter_planes(shape, job, alpha_, [&](int plane) {
      with_input_rows(shape, job, plane, radius_, [&]<class Rows>(Rows rows) {
        if constexpr (Rows::kIsBytes) {
          running_sum(job, rows);
        } else {
          blocks(job, plane, rows);
        }
      });
    });
    job.scratch.next_row = job.rows.end;
  }

 private:
  float scale() const { return static_cast<float>(unit_of(shape.feeds[0]) / length_); }

  /// Sums of bytes are exact, so here subtracting does no harm.
  [[gnu::flatten]] void running_sum(const Job& job, auto rows) const {
    const Range numbers = shape.numbers(job.columns);
    float* sums = job.scratch.floats.reserve(numbers.count()) - numbers.first;
    const bool fresh = job.rows.first != job.scratch.next_row;
    const float factor = scale();
    const int radius = radius_;
    std::array<float*, kBand> out{};
    for (int i = 0; i < kBand; ++i) out[i] = job.output.at(job.rows.first + i, 0);
    for (int x = numbers.first; x < numbers.end; x += kLanes) {
      Vec sum = fresh ? Vec(0) : load(sums + x);
      for (int i = -radius; fresh && i < radius; ++i) sum = sum + rows.load(i, x);
      rows.prefetch_band(radius + kBand, x);
      each_of_four([&](auto i) {
        sum = sum + rows.load(i + radius, x);
        store(out[i] + x, sum * factor);
        return sum = sum - rows.load(i - radius, x);
      });
      store(sums + x, sum);
    }
  }

  /// The scratch has a row for each tail of the current block, then one for the head of the next.
  [[gnu::flatten]] void blocks(const Job& job, int plane, auto rows) const {
    const Range numbers = shape.numbers(job.columns);
    const size_t stride = numbers.count() | kWidestVector;
    float* sums = job.scratch.floats.reserve(stride * (length_ + 1) * shape.planes);
    const auto tail = [&](int i) {
      return sums + (plane * (length_ + 1) + i) * stride - numbers.first;
    };
    const auto add = [&](float* to, const float* sum, int row) {
      for (int x = numbers.first; x < numbers.end; x += kLanes) {
        store(to + x, load(sum + x) + rows.load(row, x));
      }
    };
    float* head = tail(length_);
    const float factor = scale();

    for (int row = 0; row < job.rows.count(); ++row) {
      const int y = job.rows.first + row;
      const int phase = y % length_;
      const int block = row - phase - radius_;
      if (phase == 0 || (row == 0 && y != job.scratch.next_row)) {
        std::fill_n(head + numbers.first, numbers.count(), 0);
        for (int i = length_ - 1; i >= phase; --i) add(tail(i), tail(i + 1), block + i);
        for (int i = 0; i < phase - 1; ++i) add(head, head, block + length_ + i);
      }
      const float* rest = tail(phase);
      float* out = job.output.at(y, plane);
      const int entering = row + radius_;
      for (int x = numbers.first; x < numbers.end; x += kLanes) {
        rows.prefetch(entering + kBand, x);
        const Vec newer = phase == 0 ? Vec(0) : load(head + x) + rows.load(entering, x);
        store(head + x, newer);
        store(out + x, (load(rest + x) + newer) * factor);
      }
    }
  }

  int radius_;
  int length_;
  Alpha alpha_;
};

}  // namespace

std::unique_ptr<Stage> box_stage(StageShape shape, int radius, bool horizontal, Alpha alpha) {
  if (horizontal) return std::make_unique<RowBox>(std::move(shape), radius, alpha);
  return std::make_unique<ColumnBox>(std::move(shape), radius, alpha);
}

}  // namespace pixref::cpu::PIXREF_ISA
