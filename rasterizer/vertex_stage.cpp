#include "rasterizer/vertex_stage.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <utility>

namespace pixref::rasterizer {

float snapped(float value, float grid, Snap::Rounding rounding) {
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

VertexStage::VertexStage(const Shot& shot)
    : snap_(shot.snap),
      light_(shot.light),
      normal_matrix_(glm::transpose(glm::inverse(glm::mat3(shot.model)))) {
  // The spaces differ only in where along this chain the snap comes.
  const std::array chain = {shot.model, shot.view, shot.projection};
  for (int i = 0; i < std::ssize(chain); ++i) {
    glm::mat4& side = i < std::to_underlying(snap_.space) ? before_snap_ : after_snap_;
    side = chain[i] * side;
  }
}

glm::vec4 VertexStage::clip_position(glm::vec3 position) const {
  glm::vec4 p = before_snap_ * glm::vec4(position, 1);
  if (snap_.grid > 0 && snap_.space != Snap::Space::screen) {
    for (int i = 0; i < 3; ++i) p[i] = snapped(p[i], snap_.grid, snap_.rounding);
  } else if (snap_.grid > 0 && p.w != 0) {
    // After the divide the viewport is 2 wide. Multiplying by w again keeps the perspective.
    for (int i = 0; i < 2; ++i) {
      p[i] = snapped(p[i] / p.w, 2 / snap_.resolution[i], snap_.rounding) * p.w;
    }
  }
  return after_snap_ * p;
}

ShadedVertex VertexStage::operator()(const Vertex& vertex) const {
  const glm::vec3 normal = glm::normalize(normal_matrix_ * vertex.normal);
  const float facing = std::max(glm::dot(normal, light_.direction), 0.0F);
  return {.position = clip_position(vertex.position),
          .color = vertex.color * (light_.ambient + light_.diffuse * facing),
          .uv = vertex.uv};
}

std::vector<ShadedVertex> shade_vertices(const Mesh& mesh, const Shot& shot) {
  std::vector<ShadedVertex> shaded(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, shaded.begin(), VertexStage(shot));
  return shaded;
}

}  // namespace pixref::rasterizer
