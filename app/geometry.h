#pragma once

// The part of `check` and `render` that is about meshes.

#include <optional>
#include <string>

#include "app/command.h"
#include "parity/geometry/check_mesh.h"

namespace pixref::app {

/// --mesh, and from --input and `input` a mesh or its texture. Throws InputError.
parity::MeshChoice mesh_choice_of(const Arguments& arguments,
                                  const std::optional<std::string>& input = {});

/// Draws the chain's mesh as parity::render_mesh does, and prints what its file lacks.
Inputs draw_mesh(const parity::MeshChoice& choice, const Chain& chain, Size size, Format format,
                 gpu::Device* device, const parity::UserVertexStage* user = nullptr);

}  // namespace pixref::app
