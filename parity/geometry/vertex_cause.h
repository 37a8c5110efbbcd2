#pragma once

#include <span>

#include "core/shot.h"
#include "parity/result.h"

namespace pixref::parity {

/// Why `shaded` is not what vertex-snap makes of the mesh. It tries the classic mistakes, and names
/// one only if it explains every vertex.
Cause explain_positions(const Mesh& mesh, const Shot& shot, std::span<const ShadedVertex> shaded);

}  // namespace pixref::parity
