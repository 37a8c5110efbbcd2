#include "core/mesh.h"

#include <algorithm>
#include <glm/common.hpp>

namespace pixref {

float Bounds::longest_side() const {
  return std::max({max.x - min.x, max.y - min.y, max.z - min.z});
}

void Mesh::close_part(int texture) {
  const size_t first = parts.empty() ? 0 : parts.back().first + parts.back().count;
  if (!parts.empty() && parts.back().texture == texture) {
    parts.back().count += triangles.size() - first;
  } else {
    parts.push_back({first, triangles.size() - first, texture});
  }
}

float Mesh::span() const { return viewpoint ? viewpoint->span : bounds().longest_side(); }

Bounds Mesh::bounds() const {
  if (vertices.empty()) return {};
  Bounds box{vertices.front().position, vertices.front().position};
  for (const Vertex& vertex : vertices) {
    box = {glm::min(box.min, vertex.position), glm::max(box.max, vertex.position)};
  }
  return box;
}

}  // namespace pixref
