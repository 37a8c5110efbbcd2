// Effects that draw a mesh. plan_shot in core/shot.h turns their settings into a draw.

#include "core/catalogue/groups.h"

namespace pixref {
namespace {

Parameter point(std::string name, std::string fallback, std::string help) {
  return Parameter::real(std::move(name), std::move(fallback), -1e9, 1e9, std::move(help))
      .list(3, 3);
}

}  // namespace

std::vector<Effect> geometry_effects() {
  return {
      {"vertex-snap",
       Group::geometry,
       "Draws a mesh with its vertices moved to a grid, as early consoles did",
       "p′ = round(p / grid)·grid on x, y and z, never w",
       {Parameter::real("grid", "auto", 0, 1e9,
                        "the cell's side; auto is 1/32 of the mesh's longest side, 0 is off")
            .or_words({"auto"}),
        Parameter::choice("space", {"object", "world", "view", "screen"},
                          "where to snap; screen is after the divide, on x and y"),
        Parameter::real("resolution", "320,240", 1, 65536,
                        "cells across the viewport, for space=screen")
            .list(2, 2),
        Parameter::choice("rounding", {"half-away", "half-even", "floor"},
                          "how a coordinate finds its grid line"),
        Parameter::choice("mapping", {"perspective", "affine"},
                          "how texture and colour are interpolated"),
        point("rotation", "0,0,0", "of the model about x, then y, then z, in degrees"),
        point("position", "0,0,0", "of the model"),
        Parameter::real("scale", "1", 1e-6, 1e6, "of the model: one number, or x,y,z").list(1, 3),
        point("camera", "auto", "where the eye is; auto frames the mesh").or_words({"auto"}),
        point("target", "auto", "what it looks at; auto is the mesh's centre").or_words({"auto"}),
        Parameter::real("fov", "36", 1, 170, "the vertical field of view, in degrees"),
        Parameter::real("near", "auto", 1e-9, 1e9, "the near plane; auto is in front of the mesh")
            .or_words({"auto"}),
        Parameter::real("far", "auto", 1e-9, 1e9, "the far plane; auto is behind the mesh")
            .or_words({"auto"}),
        Parameter::choice("cull", {"none", "back", "front"}, "which faces are left out"),
        Parameter::choice("texture-filter", {"linear", "nearest"}, "of the mesh's textures"),
        Parameter::real("background", "0.08,0.09,0.12", 0, 1, "red, green and blue").list(3, 3)}},
  };
}

}  // namespace pixref
