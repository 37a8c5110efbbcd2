#pragma once

#include <glm/mat4x4.hpp>

#include "core/mesh.h"
#include "core/parameters.h"

namespace pixref {

/// p′ = round(p / grid) · grid. The enumerators are in the order of the catalogue's words.
struct Snap {
  enum class Space { object, world, view, screen };
  enum class Rounding { half_away, half_even, floor };

  float grid = 0;  ///< 0 turns snapping off.
  Space space = Space::object;
  Rounding rounding = Rounding::half_away;
  glm::vec2 resolution{320, 240};  ///< Cells across the viewport; replaces `grid` on the screen.
};

/// With d = normal · direction, a surface's colour is multiplied by
/// ambient + diffuse · max(d, 0) + fill · max(−d, 0).
struct Light {
  glm::vec3 direction{0, 0, 1};  ///< Towards the light, in world space.
  glm::vec3 ambient{1};
  glm::vec3 diffuse{0};
  glm::vec3 fill{0};  ///< From the other side. It gives shape to a mesh that is inside out.
};

/// All that a draw needs apart from the mesh: what an engine would set as uniforms and state.
struct Shot {
  enum class Mapping { perspective, affine };
  enum class Cull { none, back, front };
  enum class Filter { linear, nearest };

  Size size;
  glm::mat4 model{1};
  glm::mat4 view{1};        ///< Looks along -z.
  glm::mat4 projection{1};  ///< To OpenGL's clip space.
  Snap snap;
  Light light;
  Mapping mapping = Mapping::perspective;
  Cull cull = Cull::none;
  Filter filter = Filter::linear;
  glm::vec3 background{0};

  /// The distance along the view direction that a value of Frame::depth stands for.
  float view_depth(float depth) const {
    return projection[3][2] / (2 * depth - 1 + projection[2][2]);
  }
};

/// The shot that the settings of a geometry effect describe. Throws InputError.
Shot plan_shot(const Mesh& mesh, const Settings& settings, Size size);

}  // namespace pixref
