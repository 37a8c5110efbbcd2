// Sutherland and Hodgman's clipping (1974), one plane after another. It happens before the divide
// by w, where every attribute is still linear along an edge and where a vertex behind the eye has
// not yet been mirrored to the front.

#include "rasterizer/clip.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

namespace pixref::rasterizer {
namespace {

/// Where an edge crosses a plane. Two triangles walk a shared edge in opposite directions. Always
/// starting from the inside end gives both the same bits, so no crack opens between them.
ShadedVertex crossing(const ShadedVertex& inside, const ShadedVertex& outside, int plane,
                      Shot::Mapping mapping) {
  const double from = plane_distances(inside.position)[plane];
  const double t = from / (from - plane_distances(outside.position)[plane]);
  const glm::vec4 position = glm::mix(inside.position, outside.position, t);
  // Affine attributes are linear on the screen, so they need the share of the way as seen there.
  const double share = mapping == Shot::Mapping::affine ? t * outside.position.w / position.w : t;
  return {position, glm::mix(inside.color, outside.color, share),
          glm::mix(inside.uv, outside.uv, share)};
}

bool is_finite(const ShadedVertex& vertex) {
  const glm::vec4& p = vertex.position;
  return std::isfinite(p.x + p.y + p.z + p.w);
}

}  // namespace

std::vector<ShadedVertex> clip(const std::array<ShadedVertex, 3>& triangle, Shot::Mapping mapping) {
  std::vector<ShadedVertex> polygon(triangle.begin(), triangle.end());
  std::vector<ShadedVertex> kept;
  for (int plane = 0; plane < kClipPlanes; ++plane) {
    const auto is_inside = [plane](const ShadedVertex& vertex) {
      return plane_distances(vertex.position)[plane] >= 0;
    };
    if (std::ranges::all_of(polygon, is_inside)) continue;
    kept.clear();
    for (size_t i = 0; i < polygon.size(); ++i) {
      const ShadedVertex& a = polygon[i];
      const ShadedVertex& b = polygon[(i + 1) % polygon.size()];
      if (is_inside(a)) kept.push_back(a);
      if (is_inside(a) && !is_inside(b)) kept.push_back(crossing(a, b, plane, mapping));
      if (!is_inside(a) && is_inside(b)) kept.push_back(crossing(b, a, plane, mapping));
    }
    polygon.swap(kept);
  }
  const auto projects = [](const ShadedVertex& v) { return is_finite(v) && v.position.w > 0; };
  if (!std::ranges::all_of(polygon, projects)) polygon.clear();
  return polygon;
}

}  // namespace pixref::rasterizer
