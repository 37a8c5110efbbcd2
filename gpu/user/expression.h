#pragma once

#include <functional>
#include <optional>
#include <string_view>
#include <vector>

namespace pixref::gpu {

/// The numbers that a name stands for, or nothing if it is unknown.
using Names = std::function<std::optional<std::vector<double>>(std::string_view)>;

/// The numbers in a uniform's value, such as "1/width, 0". Throws InputError.
///
/// Commas part expressions of + - * / %, brackets, `pi`, `true`, `false`, and the functions sqrt,
/// sin, cos, floor, ceil, exp, radians, min, max and pow. `vec2(...)`, `mat3(...)` and the like,
/// and square brackets, make lists. Sixteen numbers are a matrix, column by column: `*` multiplies
/// two, and `inverse` and `transpose` take one.
///
/// A pass supplies these names:
///   width, height                  of its target
///   input.width, input.height      of the colour input
///   source.width, source.height    of what the pass before drew
///   NAME.width, NAME.height        of the picture on sampler NAME
///   time, iteration                seconds; the count of a repeated pass, from 0
///   last                           1 in the last draw, otherwise 0
///   near, far                      the planes of a depth buffer
///   offset.x, offset.y             DrawOptions::uv_offset, in pixels
///   model, view, projection        matrices; the identity in a full-screen pass
///   unit_projection                `projection`, but for Attribute::unit_position's quad
///   identity, camera               the identity matrix; the camera's x, y, z in the world
/// An engine's 4x4 matrix may be given to a mat3, which takes its upper left.
std::vector<double> evaluate(std::string_view expression, const Names& names);

}  // namespace pixref::gpu
