#include "rasterizer/shapes.h"

#include <cmath>
#include <glm/geometric.hpp>
#include <numbers>

namespace pixref::rasterizer {
namespace {

/// The point a share of the way round the unit circle. A whole turn gives the bits of none, which
/// closes a seam exactly.
glm::vec2 on_circle(float turns) {
  const double angle = 2 * std::numbers::pi * (turns - std::floor(turns));
  return {std::cos(angle), std::sin(angle)};
}

}  // namespace

void add_grid(Mesh& mesh, int columns, int rows, const std::function<Vertex(glm::vec2)>& surface) {
  const auto first = static_cast<uint32_t>(mesh.vertices.size());
  for (int row = 0; row <= rows; ++row) {
    for (int column = 0; column <= columns; ++column) {
      mesh.vertices.push_back(surface(glm::vec2(column, row) / glm::vec2(columns, rows)));
      if (row == rows || column == columns) continue;
      const uint32_t upper = first + row * (columns + 1) + column;
      const uint32_t lower = upper + columns + 1;
      mesh.triangles.push_back({upper, lower, upper + 1});
      mesh.triangles.push_back({upper + 1, lower, lower + 1});
    }
  }
}

Mesh cube(int divisions) {
  Mesh mesh;
  for (int face = 0; face < 6; ++face) {
    glm::vec3 normal(0);
    normal[face / 2] = face % 2 == 0 ? 1 : -1;
    const glm::vec3 down = normal.y == 0 ? glm::vec3(0, -1, 0) : glm::vec3(0, 0, 1);
    const glm::vec3 right = glm::cross(normal, down);
    add_grid(mesh, divisions, divisions, [&](glm::vec2 uv) {
      return Vertex{.position = normal / 2.0F + right * (uv.x - 0.5F) + down * (uv.y - 0.5F),
                    .normal = normal,
                    .uv = uv};
    });
  }
  mesh.close_part();
  return mesh;
}

Mesh sphere(int segments, int rings) {
  Mesh mesh;
  add_grid(mesh, segments, rings, [](glm::vec2 uv) {
    const glm::vec2 around = on_circle(uv.x);
    const glm::vec2 down = uv.y < 1 ? on_circle(uv.y / 2) : glm::vec2(-1, 0);
    const glm::vec3 point(around.y * down.y, down.x, around.x * down.y);
    return Vertex{.position = point, .normal = point, .uv = uv * glm::vec2(2, 1)};
  });
  mesh.close_part();
  return mesh;
}

Mesh torus(float thickness, int segments, int sides) {
  Mesh mesh;
  add_grid(mesh, segments, sides, [thickness](glm::vec2 uv) {
    const glm::vec2 around = on_circle(uv.x);
    const glm::vec2 tube = on_circle(uv.y);
    const glm::vec3 centre(around.y, 0, around.x);
    const glm::vec3 normal = centre * tube.x - glm::vec3(0, tube.y, 0);
    return Vertex{
        .position = centre + thickness * normal, .normal = normal, .uv = uv * glm::vec2(3, 1)};
  });
  mesh.close_part();
  return mesh;
}

}  // namespace pixref::rasterizer
