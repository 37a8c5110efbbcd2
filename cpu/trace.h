#pragma once

#include <span>
#include <string>
#include <vector>

#include "core/image.h"
#include "core/plan.h"

namespace pixref::cpu {

/// One thing that a pass did on the way to one pixel.
struct TraceStep {
  enum class Kind { fetch, sample, note };

  Kind kind = Kind::note;
  std::string label;          ///< Of a note, such as "luma".
  std::vector<float> values;  ///< One number, or RGBA.
  int input = 0;              ///< Of a read: an index into Pass::inputs.
  double x = 0;               ///< Of a read, in the input's texels. Centres are at half-integers.
  double y = 0;
  float weight = 1;  ///< Of a read that goes into a weighted sum.
};

struct Trace {
  std::vector<TraceStep> steps;
  Rgba result{};  ///< With the pass's alpha rule applied, before it is stored.
};

/// Runs the maths of pass `index` for its pixel (x, y). `earlier` is from render_passes.
Trace trace(const Plan& plan, size_t index, const Inputs& inputs, std::span<const Image> earlier,
            int x, int y);

}  // namespace pixref::cpu
