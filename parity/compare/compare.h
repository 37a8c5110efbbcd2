#pragma once

#include "parity/check.h"
#include "parity/compare/variants.h"

namespace pixref::parity {

/// Whether `after` draws what `before` does, in each variant of the two. The bounds come from
/// `before`. Result::name and Result::reproduce are left for the caller. Throws InputError and
/// CannotJudge.
Result compare_shaders(gpu::Device& device, const ShaderSource& before, const ShaderSource& after,
                       const gpu::DrawOptions& drawing, const CheckOptions& options = {});

}  // namespace pixref::parity
