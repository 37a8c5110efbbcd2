// The stages of the linear primitives. They treat each plane alone, so they serve for values and
// for bounds. With kBoundsPlanes, planes 0 to 3 are midpoints, and the rest are radii and a flag,
// which take the absolute values of the weights. The last feed is the one filtered; `Alpha::keep`
// copies from the first. A stage that makes whole pixels and reads only down the columns may be
// fed an image, unless that is sRGB.
#pragma once

#include "cpu/filters.h"
#include "cpu/simd/lanes.h"

namespace pixref::cpu::PIXREF_ISA {

std::unique_ptr<Stage> convolution_stage(StageShape shape, const Convolution& convolution,
                                         Alpha alpha);
/// A convolution along rows of whole pixels, into `target` or, if that is null, into such rows.
std::unique_ptr<Stage> pixel_row_stage(StageShape shape, const Convolution& convolution,
                                       Image* target);
/// The mean of 2·radius + 1 texels along an axis, in a time that hardly depends on the radius.
std::unique_ptr<Stage> box_stage(StageShape shape, int radius, bool horizontal, Alpha alpha);
std::unique_ptr<Stage> resample_stage(StageShape shape, ResampleTable table, Alpha alpha);

/// Calls `filter(plane)` for each plane to be filtered, and writes any other alpha itself.
template <class Filter>
void filter_planes(const StageShape& shape, const Job& job, Alpha alpha, Filter filter) {
  for (int plane = 0; plane < shape.planes; ++plane) {
    if (shape.owns(plane) && (plane != 3 || alpha == Alpha::filter)) filter(plane);
  }
  if (alpha == Alpha::filter || (alpha == Alpha::one && job.reused)) return;
  const Range columns = job.columns;
  // Every row is given its ones, as a later band may have more rows than this one.
  const int end = alpha == Alpha::one ? job.rows.first + kBand : job.rows.end;
  for (int y = job.rows.first; y < end; ++y) {
    float* to = job.output.at(y, 3);
    const float* from = alpha == Alpha::keep ? job.inputs[0].at(y, 3) : nullptr;
    for (int x = columns.first; x < columns.end; x += kLanes) {
      store(to + x, from != nullptr ? load(from + x) : Vec(1));
    }
  }
}

}  // namespace pixref::cpu::PIXREF_ISA
