#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "core/shot.h"

namespace pixref::parity {

/// What holding a vertex stage's output against vertex-snap showed. Counts are of vertices.
struct VertexJudgement {
  struct Worst {
    size_t index = 0;
    glm::vec4 expected{};  ///< The nearest position in clip space that would have been right.
  };

  int64_t misplaced = 0;
  int64_t undecided = 0;  ///< So near a tie that they may snap either way.
  std::optional<Worst> worst;
};

/// Stage one, for positions. `snapped_w` replaces the 1 that follows x, y and z after the snap, to
/// ask whether a shader snaps that too.
VertexJudgement judge_positions(const Mesh& mesh, const Shot& shot,
                                std::span<const ShadedVertex> shaded, double snapped_w = 1);

/// Stage one, for the rest: the first vertex whose lit colour or uv is wrong.
std::optional<size_t> find_wrong_attribute(const Mesh& mesh, const Shot& shot,
                                           std::span<const ShadedVertex> shaded);

/// The product of the shot's matrices that come after the snap.
glm::dmat4 after_snap(const Shot& shot);

/// The relative error of one operation on a vertex. Every profile has single precision here: OpenGL
/// ES too runs vertex shaders and the rasterizer in highp.
double vertex_float_error();

}  // namespace pixref::parity
