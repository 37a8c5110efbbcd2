#pragma once

#include <span>
#include <vector>

#include "core/image.h"
#include "core/isa.h"
#include "core/plan.h"

namespace pixref::cpu {

/// How to run. The result is the same, bit for bit, for any number of threads.
struct Schedule {
  Isa isa = best_isa();
  int threads = 0;      ///< 0 uses all that TBB allows.
  bool scalar = false;  ///< One pixel at a time, for benchmarks to compare with. Ignores `isa`.
};

/// The plan's result. Passes are fused, so nothing between them is held whole.
Image render(const Plan& plan, const Inputs& inputs, const Schedule& schedule = {});
/// The same into `target`, which must have the plan's size and format and must not be an input.
void render(const Plan& plan, const Inputs& inputs, Image& target, const Schedule& schedule = {});
/// The result of each pass.
std::vector<Image> render_passes(const Plan& plan, const Inputs& inputs,
                                 const Schedule& schedule = {});

/// The same values in another format, rounded to the nearest.
Image convert(const Image& image, Format format, const Schedule& schedule = {});

}  // namespace pixref::cpu
