#pragma once

#include <array>
#include <vector>

#include "gpu/user/binder.h"

namespace pixref::gpu {

/// Calls `work`, through DrawOptions::on_phase if that is set.
void run_phase(const DrawOptions& options, Phase phase, const std::function<void()>& work);

/// Draws a full-screen pass, or dispatches a compute stage, into `draw.target`.
void execute(const BoundDraw& draw, const DrawOptions& options);

/// Runs the vertex stage alone over a mesh, and gives gl_Position for each vertex.
std::vector<std::array<float, 4>> capture_positions(const BoundDraw& draw,
                                                    const Vertices& vertices);

}  // namespace pixref::gpu
