#pragma once

#include "parity/check.h"
#include "parity/geometry/drawing.h"

namespace pixref::parity {

/// Judges a chain that starts with vertex-snap: first the vertices, then the picture that the GPU
/// draws from them, then any image effects on that picture. `user`, if set, takes the place of the
/// built-in vertex shader. Of the options' inputs only the size is used.
///
/// With no mesh chosen it uses the generated shapes. Unless the settings place the model it is also
/// drawn moved, since object and world space are otherwise the same. With no settings at all, the
/// built-in shader is checked in every space, rounding and mapping.
///
/// Throws InputError and CannotJudge.
Result check_mesh(gpu::Device& device, const Chain& chain, const MeshChoice& choice,
                  const CheckOptions& options = {}, const UserVertexStage* user = nullptr);

}  // namespace pixref::parity
