#include "cpu/simd/point_bounds.h"

#include <utility>

#include "cpu/simd/column_table.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

class PointBoundsStage final : public Stage {
 public:
  PointBoundsStage(StageShape stage_shape, ResampleTable table, Alpha alpha,
                   const BoundsContext::Settings& settings, bool may_stray)
      : Stage(std::move(stage_shape)),
        table_(std::move(table)),
        columns_(table_.columns),
        alpha_(alpha),
        settings_(settings),
        may_stray_(may_stray),
        sampled_(static_cast<int>(shape.feeds.size()) - 1) {}

  Range columns_read(size_t feed, Range columns) const override {
    if (std::cmp_not_equal(feed, sampled_)) return columns;
    const Range whole = ColumnTable::whole_vectors(columns, shape.size.width);
    return ResampleTable::read(table_.columns, whole).grown(1);
  }
  Range rows_read(size_t feed, Range rows) const override {
    return std::cmp_equal(feed, sampled_) ? ResampleTable::read(table_.rows, rows).grown(1) : rows;
  }

  [[gnu::flatten]] void run(const Job& job) const override {
    for (int y = job.rows.first; y < job.rows.end; ++y) {
      for (int x = job.columns.first; x < job.wanted.end; x += kLanes) {
        BoundsContext at(shape, job, {}, x, y, settings_);
        at.finish(table_.filter == Resample::Filter::linear ? linear(at) : nearest(at), alpha_);
      }
    }
  }

 private:
  /// The texel (dx, dy) from the start of each lane's footprint; dx is -1, 0 or 1, plus `right`.
  Bounds texel(BoundsContext& at, Vec dx, int dy, int right = 0) const {
    const Mask before = dx < 0.0F;
    const Mask after = dx > 0.0F;
    const bool strays = any(before | after);
    return at.texels([&](int plane) {
      const float* row = at.window(sampled_).at(table_.rows[at.y].first + dy, plane) + right;
      const Vec own = columns_.view().texels(row, at.x);
      if (!strays) return own;
      return select(before, columns_.view().texels(row - 1, at.x),
                    select(after, columns_.view().texels(row + 1, at.x), own));
    });
  }

  Bounds linear(BoundsContext& at) const {
    const Vec fx = load(&columns_.fraction[at.x]);
    const auto cell_at = [&](Vec left, Vec top) {
      const int dy = static_cast<int>(first_lane(top));
      return Cell{texel(at, left, dy), texel(at, left, dy, 1), texel(at, left, dy + 1),
                  texel(at, left, dy + 1, 1)};
    };
    return sample_bounds(Interval{fx, fx, &at.arithmetic}, at.number(table_.rows[at.y].fraction),
                         settings_.filters[sampled_], {3, 3}, cell_at);
  }

  Bounds nearest(BoundsContext& at) const {
    const Bounds own = texel(at, 0, 0);
    if (!may_stray_) return own;
    const auto other_side = [](Vec fraction) {
      return select(fraction <= -0.5F, -1, select(fraction >= 0.5F, Vec(1), 0));
    };
    const Vec dx = other_side(load(&columns_.fraction[at.x]));
    const int dy = static_cast<int>(first_lane(other_side(table_.rows[at.y].fraction)));
    const Outcome either = {Mask(true), Mask(true)};
    return select(either, select(either, own, texel(at, dx, 0)),
                  select(either, texel(at, 0, dy), texel(at, dx, dy)));
  }

  ResampleTable table_;
  ColumnTable columns_;
  Alpha alpha_;
  BoundsContext::Settings settings_;
  bool may_stray_;
  int sampled_;
};

}  // namespace

std::unique_ptr<Stage> point_bounds_stage(StageShape shape, ResampleTable table, Alpha alpha,
                                          const BoundsContext::Settings& settings, bool may_stray) {
  return std::make_unique<PointBoundsStage>(std::move(shape), std::move(table), alpha, settings,
                                            may_stray);
}

}  // namespace pixref::cpu::PIXREF_ISA
