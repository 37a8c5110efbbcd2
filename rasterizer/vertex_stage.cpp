#include "rasterizer/vertex_stage.h"

#include <algorithm>
#include <glm/matrix.hpp>
#include <utility>

namespace pixref::rasterizer {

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

std::vector<ShadedVertex> shade_vertices(const Mesh& mesh, const Shot& shot) {
  std::vector<ShadedVertex> shaded(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, shaded.begin(), VertexStage(shot));
  return shaded;
}

}  // namespace pixref::rasterizer
