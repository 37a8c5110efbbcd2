#pragma once

#include <array>
#include <vector>

#include "core/shot.h"

namespace pixref::rasterizer {

inline constexpr int kClipPlanes = 6;

/// How far inside each plane of the view volume a clip-space position is: near, far, left, right,
/// bottom, top.
inline std::array<float, kClipPlanes> plane_distances(const glm::vec4& p) {
  return {p.w + p.z, p.w - p.z, p.w + p.x, p.w - p.x, p.w + p.y, p.w - p.y};
}

/// The part of a triangle inside the view volume: a convex polygon with the triangle's winding,
/// and with w above 0. It is empty if there is no such part, or if a position is not finite.
std::vector<ShadedVertex> clip(const std::array<ShadedVertex, 3>& triangle, Shot::Mapping mapping);

}  // namespace pixref::rasterizer
