// What the stages that run a Kernel have in common, whether on values or on bounds.
#pragma once

#include "cpu/maths/kernel.h"
#include "cpu/simd/codec.h"

namespace pixref::cpu::PIXREF_ISA {

/// Calls `visit(mask, dx, dy)` for each different pair of whole offsets among the lanes. Offsets
/// change slowly across a picture, so one or two rounds of plain loads do the work of a gather.
template <class Visit>
PIXREF_INLINE void for_each_offset(Vec dx, Vec dy, Visit visit) {
  const auto round = [&](float x, float y) {
    const Mask same = (dx == x) & (dy == y);
    visit(same, static_cast<int>(x), static_cast<int>(y));
    return same;
  };
  Mask left = !round(first_lane(dx), first_lane(dy));
  while (any(left)) [[unlikely]] {
    left = left & !round(first_where(left, dx), first_where(left, dy));
  }
}

/// A stage that reads each feed at the pixel itself and up to `reach` texels from it.
class ReachingStage : public Stage {
 public:
  ReachingStage(StageShape stage_shape, Size reach)
      : Stage(std::move(stage_shape)), reach_(reach) {}

  Range columns_read(size_t, Range columns) const override { return columns.grown(reach_.width); }
  Range rows_read(size_t, Range rows) const override { return rows.grown(reach_.height); }

 protected:
  Size reach_;
};

}  // namespace pixref::cpu::PIXREF_ISA
