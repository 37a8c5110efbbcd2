// Long box filters. The usual running sum subtracts what leaves the window, so one bright or NaN
// texel would spoil all that follows it, and the result would depend on where a tile starts. Both
// methods here only add.

#include <algorithm>

#include "cpu/simd/linear_stages.h"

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
        filter(job.inputs[0].at(y, plane) + job.columns.first - radius_,
               job.output.at(y, plane) + job.columns.first, job.columns.count(), job.scratch);
      }
    });
  }

 private:
  static constexpr int kMaxLevels = 6;

  void filter(const float* level, float* out, int count, Scratch& scratch) const {
    const int length = 2 * radius_ + 1;
    const int stride = (count + length + 2 * kWidestVector) & -kWidestVector;
    float* spare = scratch.floats.reserve(static_cast<size_t>(stride) * kMaxLevels);

    std::array<const float*, 8 * kMaxLevels> terms{};
    int term_count = 0;
    int covered = 0;
    for (int span = 1;; span *= 4) {
      const bool last = length < 8 * span;
      const int digit = last ? length / span : length / span % 4;
      for (int i = 0; i < digit; ++i, covered += span) terms[term_count++] = level + covered;
      if (last) break;
      for (int x = 0; x < count + length - 4 * span; x += kLanes) {
        const float* p = level + x;
        store(spare + x, (load(p) + load(p + span)) + (load(p + 2 * span) + load(p + 3 * span)));
      }
      level = spare;
      spare += stride;
    }

    const float scale = 1.0F / static_cast<float>(length);
    for (int x = 0; x < count; x += kLanes) {
      Vec sum = load(terms[0] + x);
      for (int i = 1; i < term_count; ++i) sum = sum + load(terms[i] + x);
      store(out + x, sum * scale);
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
    const size_t plane_floats = static_cast<size_t>(length_ + 1) * stride(job);
    float* sums = job.scratch.floats.reserve(plane_floats * shape.planes);
    filter_planes(shape, job, alpha_,
                  [&](int plane) { filter(job, plane, sums + plane * plane_floats); });
    job.scratch.next_row = job.rows.end;
  }

 private:
  static int stride(const Job& job) { return job.columns.count() | kWidestVector; }

  /// `sums` has a row for each tail of the current block, then one for the head of the next.
  void filter(const Job& job, int plane, float* sums) const {
    const int count = job.columns.count();
    const auto input = [&](int y) { return job.inputs[0].at(y, plane) + job.columns.first; };
    const auto add = [count](float* to, const float* a, const float* b) {
      for (int x = 0; x < count; x += kLanes) store(to + x, load(a + x) + load(b + x));
    };
    const auto tail = [&](int i) { return sums + static_cast<size_t>(i) * stride(job); };
    float* head = tail(length_);
    const float scale = 1.0F / static_cast<float>(length_);

    for (int y = job.rows.first; y < job.rows.end; ++y) {
      const int phase = y % length_;
      const int block = y - phase - radius_;
      if (phase == 0 || (y == job.rows.first && y != job.scratch.next_row)) {
        std::fill_n(head, count, 0);
        for (int i = length_ - 1; i >= phase; --i) add(tail(i), tail(i + 1), input(block + i));
        for (int i = 0; i < phase - 1; ++i) add(head, head, input(block + length_ + i));
      }
      const float* entering = input(y + radius_);
      const float* rest = tail(phase);
      float* out = job.output.at(y, plane) + job.columns.first;
      for (int x = 0; x < count; x += kLanes) {
        const Vec newer = phase == 0 ? Vec(0) : load(head + x) + load(entering + x);
        store(head + x, newer);
        store(out + x, (load(rest + x) + newer) * scale);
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
