#pragma once

#include "core/mesh.h"

namespace pixref::io {

/// Gives a normal to each vertex whose normal is zero, then merges the vertices that are equal in
/// every bit and drops those that no triangle uses. A made normal is smooth, but for creases.
void complete_and_weld(Mesh& mesh);

}  // namespace pixref::io
