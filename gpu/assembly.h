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

/// A GLSL 4.30 compute shader. Whole-number uniforms become constants, so that loops unroll.
/// Without `windows`, a filter computes one pixel in each invocation and compiles much sooner; the
/// stage must then be a single pass.
Assembly assemble_compute(const Plan& plan, const Stage& stage, bool windows);

}  // namespace pixref::gpu
