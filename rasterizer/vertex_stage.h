#pragma once

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <utility>
#include <vector>

#include "core/shot.h"

namespace pixref::rasterizer {

/// The vertex shader of the CPU: snaps, transforms and lights one vertex.
class VertexStage {
 public:
  explicit VertexStage(const Shot& shot);

  ShadedVertex operator()(const Vertex& vertex) const;

 private:
  glm::vec4 clip_position(const glm::vec3& position) const;

  Snap snap_;
  Light light_;
  glm::mat4 before_snap_{1};  ///< From object space to the space of the grid.
  glm::mat4 after_snap_{1};   ///< From there to clip space.
  glm::mat3 normal_matrix_;
};

/// The whole mesh through the vertex stage.
std::vector<ShadedVertex> shade_vertices(const Mesh& mesh, const Shot& shot);

/// round(value / grid) · grid.
inline float snapped(float value, float grid, Snap::Rounding rounding) {
  const float cells = value / grid;
  switch (rounding) {
    case Snap::Rounding::half_away:
      return std::round(cells) * grid;
    case Snap::Rounding::half_even:
      return std::rint(cells) * grid;
    case Snap::Rounding::floor:
      return std::floor(cells) * grid;
  }
  std::unreachable();
}

inline glm::vec4 VertexStage::clip_position(const glm::vec3& position) const {
  const glm::mat4& m = before_snap_;
  glm::vec4 p = (m[0] * position.x + m[1] * position.y) + (m[2] * position.z + m[3]);
  if (snap_.grid > 0 && snap_.space != Snap::Space::screen) {
    const auto snap = [&](float value) { return snapped(value, snap_.grid, snap_.rounding); };
    p = {snap(p.x), snap(p.y), snap(p.z), p.w};
  } else if (snap_.grid > 0 && p.w != 0) {
    // After the divide the viewport is 2 wide. Multiplying by w again keeps the perspective.
    const glm::vec2 cell = 2.0F / snap_.resolution;
    p.x = snapped(p.x / p.w, cell.x, snap_.rounding) * p.w;
    p.y = snapped(p.y / p.w, cell.y, snap_.rounding) * p.w;
  }
  return after_snap_ * p;
}

inline ShadedVertex VertexStage::operator()(const Vertex& vertex) const {
  const glm::vec3 normal = glm::normalize(normal_matrix_ * vertex.normal);
  const float facing = glm::dot(normal, light_.direction);
  const glm::vec3 light = light_.ambient + light_.diffuse * std::max(facing, 0.0F) +
                          light_.fill * std::max(-facing, 0.0F);
  return {
      .position = clip_position(vertex.position), .color = vertex.color * light, .uv = vertex.uv};
}

}  // namespace pixref::rasterizer
