#include "rasterizer/generated.h"

#include <glm/common.hpp>

#include "core/catalogue.h"
#include "core/error.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/shapes.h"

namespace pixref::rasterizer {
namespace {

/// Straight lines show affine mapping, and the change of hue shows a flip.
Mesh chequered(Mesh mesh) {
  constexpr int kSide = 128;
  constexpr int kSquare = kSide / 4;
  Image texture({kSide, kSide}, Format::rgba8);
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const int diagonal = x / 2 + y;
      const float along = static_cast<float>(diagonal) / (1.5F * kSide);
      const glm::vec3 color =
          (x / kSquare + y / kSquare) % 2 == 0
              ? glm::vec3(0.98F, 0.94F, 0.85F)
              : glm::mix(glm::vec3(0.95F, 0.25F, 0.15F), glm::vec3(1, 0.68F, 0.15F), along);
      texture.set(x, y, {color.r, color.g, color.b, 1});
    }
  }
  mesh.textures = {texture};
  mesh.parts.front().texture = 0;
  return mesh;
}

}  // namespace

std::vector<std::string> generated_mesh_names() { return {"@cube", "@sphere", "@torus", "@scene"}; }

Mesh generated_mesh(std::string_view name) {
  if (name == "@cube") return chequered(cube(1));
  if (name == "@sphere") return chequered(sphere(32, 16));
  if (name == "@torus") return chequered(torus(0.42F, 42, 20));
  if (name == "@scene") return scene_mesh();
  throw unknown_name("generated mesh", name, generated_mesh_names());
}

Inputs scene(Size size, Format format) {
  const Mesh mesh = scene_mesh();
  Shot shot = plan_shot(mesh, Settings(find_effect("vertex-snap").parameters), size);
  shot.snap.grid = 0;
  return as_inputs(draw(mesh, shot, format), shot);
}

}  // namespace pixref::rasterizer
