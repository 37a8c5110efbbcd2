#pragma once

#include <glm/mat3x3.hpp>
#include <vector>

#include "core/shot.h"

namespace pixref::rasterizer {

/// The vertex shader of the CPU: snaps, transforms and lights one vertex.
class VertexStage {
 public:
  explicit VertexStage(const Shot& shot);

  ShadedVertex operator()(const Vertex& vertex) const;

 private:
  glm::vec4 clip_position(glm::vec3 position) const;

  Snap snap_;
  Light light_;
  glm::mat4 before_snap_{1};  ///< From object space to the space of the grid.
  glm::mat4 after_snap_{1};   ///< From there to clip space.
  glm::mat3 normal_matrix_;
};

/// The whole mesh through the vertex stage.
std::vector<ShadedVertex> shade_vertices(const Mesh& mesh, const Shot& shot);

/// round(value / grid) · grid.
float snapped(float value, float grid, Snap::Rounding rounding);

}  // namespace pixref::rasterizer
