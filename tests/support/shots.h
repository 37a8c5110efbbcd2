#pragma once

#include <random>
#include <string>
#include <vector>

#include "core/chain.h"
#include "core/shot.h"

namespace pixref::test {

/// vertex-snap's shot of the mesh, with settings as -p takes them.
inline Shot shot_of(const Mesh& mesh, const std::vector<std::string>& settings = {},
                    Size size = {97, 71}) {
  return plan_shot(mesh, Chain("vertex-snap", settings).links().front().settings, size);
}

/// Triangles given in clip space, for the draws that take shaded vertices.
struct Soup {
  Mesh mesh;
  std::vector<ShadedVertex> shaded;

  /// Three vertices for each triangle.
  explicit Soup(std::vector<ShadedVertex> vertices) : shaded(std::move(vertices)) {
    mesh.vertices.resize(shaded.size());
    for (uint32_t i = 0; i + 2 < shaded.size(); i += 3) mesh.triangles.push_back({i, i + 1, i + 2});
    mesh.close_part();
  }
};

/// The same on every standard library, which std::uniform_real_distribution is not.
inline float uniform(std::mt19937& random, float lo, float hi) {
  return lo + (hi - lo) * static_cast<float>(random() >> 8) / (1 << 24);
}

/// A white triangle inside the view. With `lattice`, its corners are multiples of 1/lattice, which
/// puts pixel centres exactly on its edges.
inline Soup random_triangle(std::mt19937& random, float lattice = 0) {
  std::vector<ShadedVertex> corners(3);
  for (ShadedVertex& corner : corners) {
    corner.position = {0, 0, 0, 1};
    for (int i = 0; i < 2; ++i) {
      const float at = uniform(random, -1, 1);
      corner.position[i] = lattice > 0 ? std::round(at * lattice) / lattice : at;
    }
  }
  if (lattice > 0) corners[1].position[random() % 2] = corners[0].position[random() % 2];
  return Soup(corners);
}

}  // namespace pixref::test
