#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/mesh.h"

namespace pixref::rasterizer {

/// "@cube", "@sphere", "@torus" and "@scene".
std::vector<std::string> generated_mesh_names();
/// One of those. Throws InputError.
Mesh generated_mesh(std::string_view name);

/// The mesh of @scene: a red ball on a plinth, in a colonnade at dusk.
Mesh scene_mesh();

/// @scene as a picture, in rgba32f or rgba8, with its linear view depth. The ball covers the centre
/// at a depth of 4.4, the nearest object is at about 2, and the sky at up to 60. The lamps and
/// the highlights are brighter than 1.
Inputs scene(Size size, Format format = Format::rgba32f);

}  // namespace pixref::rasterizer
