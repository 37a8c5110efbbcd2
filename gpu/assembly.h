#pragma once

#include <string>
#include <utility>
#include <vector>

#include "core/plan.h"
#include "gpu/fusion.h"

namespace pixref::gpu {

/// A whole shader made from kernels, and what it must be given.
struct Assembly {
  std::string text;
  std::vector<std::pair<std::string, Source>> samplers;
  std::vector<std::pair<std::string, Uniform>> uniforms;
  Size block;  ///< The pixels that one work group computes.
};

/// A GLSL 3.30 fragment shader. Its text does not depend on the pass's uniforms.
Assembly assemble_fragment(const Pass& pass);

/// How many adjacent pixels an invocation computes from one window of texels. Longer runs fetch
/// less, and take longer to compile. With `none` there are no windows, and no fused stages.
enum class Runs { none, short_ones, long_ones };

/// A GLSL 4.30 compute shader. Whole-number uniforms become constants, so that loops unroll.
Assembly assemble_compute(const Plan& plan, const Stage& stage, Runs runs);

}  // namespace pixref::gpu
