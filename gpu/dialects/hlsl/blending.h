#pragma once

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/hlsl/tokens.h"

namespace pixref::gpu::dialects::hlsl {

/// These take the names of both Direct3D and Unity, in any case, and the numbers of Unity's enums.
/// They throw CannotJudge.
BlendFactor blend_factor(const Token& token);
BlendOperation blend_operation(const Token& token);

}  // namespace pixref::gpu::dialects::hlsl
