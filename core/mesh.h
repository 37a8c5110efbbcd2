#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <optional>
#include <vector>

#include "core/image.h"

namespace pixref {

inline constexpr size_t kMaxTriangles = 20'000'000;
inline constexpr int kNoTexture = -1;

struct Vertex {
  glm::vec3 position{};
  glm::vec3 normal{0, 0, 1};  ///< Of unit length.
  glm::vec3 color{1};
  glm::vec2 uv{};  ///< (0, 0) is the texture's top left corner. The texture repeats.
};

/// Three indices into the vertices, anticlockwise when seen from the front.
using Triangle = std::array<uint32_t, 3>;

struct Bounds {
  glm::vec3 min{};
  glm::vec3 max{};

  glm::vec3 centre() const { return (min + max) / 2.0F; }
  float longest_side() const;
};

/// Indexed triangles in a right-handed space with y up.
struct Mesh {
  /// A run of triangles with one texture: one draw call.
  struct Part {
    size_t first = 0;
    size_t count = 0;
    int texture = kNoTexture;  ///< An index into `textures`.
  };
  /// Where a whole scene is meant to be seen from.
  struct Viewpoint {
    glm::vec3 camera{};
    glm::vec3 target{};
    float span = 0;  ///< The longest side of the foreground.
  };

  std::vector<Vertex> vertices;
  std::vector<Triangle> triangles;
  std::vector<Part> parts;      ///< In order, and covering every triangle.
  std::vector<Image> textures;  ///< rgba8. Surfaces are opaque, so alpha is ignored.
  std::optional<Viewpoint> viewpoint;
  bool prelit = false;  ///< The vertex colours already hold the lighting.

  /// Makes one part of the triangles that no part has yet.
  void close_part(int texture = kNoTexture);
  Bounds bounds() const;
  /// The longest side of the bounds, or of a scene's foreground.
  float span() const;
};

/// What the vertex stage makes of a Vertex.
struct ShadedVertex {
  glm::vec4 position{};  ///< In OpenGL's clip space: x, y and z are visible from -w to w, y is up.
  glm::vec3 color{1};    ///< Lit.
  glm::vec2 uv{};
};

/// A drawn mesh.
struct Frame {
  Image color;
  Image depth;  ///< r32f, as a depth buffer has it: 0 at the near plane, 1 where nothing is drawn.
};

}  // namespace pixref
