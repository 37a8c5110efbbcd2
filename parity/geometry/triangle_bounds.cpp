// The weights are Olano and Greer's homogeneous edge functions (1997). They need no divide by w and
// no clipping, so they hold for a triangle that passes behind the eye, however a driver cuts it up.

#include "parity/geometry/triangle_bounds.h"

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>

#include "parity/geometry/vertices.h"
#include "rasterizer/clip.h"

namespace pixref::parity {
namespace {

/// From clip space to a pixel: the divide, the viewport, and a plane's set-up and evaluation.
constexpr double kRoundings = 8;

/// The visible part of a triangle, measured in pixels.
struct Outline {
  Interval x;
  Interval y;
  double double_area = 0;
  double perimeter = 0;  ///< As the sum of |dx| and |dy|.
  double least_w = std::numeric_limits<double>::infinity();

  Outline(std::span<const ShadedVertex> polygon, Size size) {
    const auto on_screen = [size](const ShadedVertex& vertex) {
      const glm::dvec4 p = vertex.position;
      return glm::dvec2((1 + p.x / p.w) * size.width, (1 - p.y / p.w) * size.height) / 2.0;
    };
    glm::dvec2 from = on_screen(polygon.back());
    for (const ShadedVertex& vertex : polygon) {
      const glm::dvec2 to = on_screen(vertex);
      x.include(to.x);
      y.include(to.y);
      double_area += from.x * to.y - from.y * to.x;
      perimeter += std::abs(to.x - from.x) + std::abs(to.y - from.y);
      least_w = std::min<double>(least_w, vertex.position.w);
      from = to;
    }
  }
};

/// The part of the triangle in or just beyond the view volume. The margin keeps a triangle that
/// only rounding puts outside the near or the far plane.
std::vector<ShadedVertex> nearly_visible(std::array<ShadedVertex, 3> corners) {
  for (ShadedVertex& corner : corners) corner.position.z *= 1 - kRoundings * vertex_float_error();
  return rasterizer::clip(corners, Shot::Mapping::perspective);
}

int first_centre(double from, int pixels) {
  return static_cast<int>(std::clamp<double>(std::ceil(from - 0.5), 0, pixels));
}
int last_centre(double to, int pixels) {
  return static_cast<int>(std::clamp<double>(std::floor(to - 0.5), -1, pixels - 1));
}

}  // namespace

std::optional<TriangleBounds> TriangleBounds::of(const std::array<ShadedVertex, 3>& corners,
                                                 const Shot& shot, const Profile& profile) {
  const auto& [a, b, c] = corners;
  // Corners that snapping has merged move together, so the triangle stays without area.
  if (a.position == b.position || b.position == c.position || c.position == a.position) return {};
  const std::vector<ShadedVertex> polygon = nearly_visible(corners);
  if (polygon.empty()) return {};
  const Outline outline(polygon, shot.size);

  // Rounding errors are in proportion to the corners, and the divide by w enlarges them.
  double largest = 0;
  for (const ShadedVertex& corner : corners) {
    for (int i = 0; i < 4; ++i) largest = std::max<double>(largest, std::abs(corner.position[i]));
  }
  TriangleBounds bounds;
  bounds.value_error_ = kRoundings * vertex_float_error() * largest / outline.least_w;
  bounds.float_slack_ = bounds.value_error_ * std::max(shot.size.width, shot.size.height);
  // Going to fixed point is a store like any other.
  const double slack = bounds.slack_ =
      std::ldexp(profile.store_error, -profile.subpixel_bits) + bounds.float_slack_;
  bounds.left = first_centre(outline.x.lo - slack, shot.size.width);
  bounds.right = last_centre(outline.x.hi + slack, shot.size.width);
  bounds.top = first_centre(outline.y.lo - slack, shot.size.height);
  bounds.bottom = last_centre(outline.y.hi + slack, shot.size.height);
  if (bounds.left > bounds.right || bounds.top > bounds.bottom) return {};

  // Homogeneous coordinates in which pixel centres are whole numbers.
  std::array<glm::dvec3, 3> points;
  for (int i = 0; i < 3; ++i) {
    const glm::dvec4 p = corners[i].position;
    points[i] = {((p.w + p.x) * shot.size.width - p.w) / 2,
                 ((p.w - p.y) * shot.size.height - p.w) / 2, p.w};
  }
  const double determinant = glm::dot(points[0], glm::cross(points[1], points[2]));
  bounds.anticlockwise_ = determinant < 0;  // y runs down.
  bounds.has_area_ = determinant != 0;
  bounds.may_flip_ = std::abs(outline.double_area) <= 2 * slack * (outline.perimeter + 8 * slack);
  const auto facing = bounds.anticlockwise_ ? Shot::Cull::front : Shot::Cull::back;
  if (shot.cull == facing && !bounds.may_flip_) return {};

  bounds.depth_ = {0, 0, 0.5};
  for (int i = 0; i < 3; ++i) {
    const Line line = glm::cross(points[(i + 1) % 3], points[(i + 2) % 3]);
    bounds.weights_[i] = bounds.anticlockwise_ ? -line : line;
    if (bounds.has_area_) bounds.depth_ += line * (0.5 * corners[i].position.z / determinant);
  }
  bounds.corners_ = corners;
  bounds.affine_ = shot.mapping == Shot::Mapping::affine;
  return bounds;
}

double TriangleBounds::reach(const Line& line, double radius) {
  return (std::abs(line.x) + std::abs(line.y)) * radius;
}

TriangleBounds::Coverage TriangleBounds::coverage(int x, int y) const {
  Coverage coverage{.may = true};
  for (int i = 0; i < 3; ++i) {
    const double weight = at(weights_[i], x, y);
    const double doubt = reach(weights_[i], slack_);
    if (weight < -doubt) return {};
    if (weight > doubt) continue;
    ++coverage.open_edges;
    coverage.open_edge = i;
  }
  return coverage;
}

// A range is not cut down to the corners' values: llvmpipe finds coverage from the moved corners
// but interpolates from the true ones, so it extrapolates.
Interval TriangleBounds::depth(int x, int y) const {
  if (!has_area_) return Interval::everything();
  const double centre = at(depth_, x, y);
  return Interval{centre, centre}.widened(reach(depth_, slack_) + value_error_);
}

TriangleBounds::Attributes TriangleBounds::attributes(int x, int y) const {
  const Line inverse_w = weights_[0] + weights_[1] + weights_[2];
  const double least = at(inverse_w, x, y) - reach(inverse_w, slack_);
  if (!has_area_ || least <= 0) {
    const Interval any = Interval::everything();
    return {{any, any, any}, any, any};
  }

  // A ratio of linear functions has its extremes at the corners of the square.
  std::array<glm::dvec3, 4> shares;
  for (int i = 0; i < 4; ++i) {
    for (int corner = 0; corner < 3; ++corner) {
      shares[i][corner] =
          at(weights_[corner], x + (i & 1 ? slack_ : -slack_), y + (i & 2 ? slack_ : -slack_)) *
          (affine_ ? position(corner).w : 1);
    }
    shares[i] /= shares[i].x + shares[i].y + shares[i].z;
  }
  // The ratio's two sides are rounded apart, which matters where 1/w changes quickly.
  const double error = value_error_ + 2 * reach(inverse_w, float_slack_) / least;
  const auto range_of = [&](double at_a, double at_b, double at_c) {
    Interval range;
    for (const glm::dvec3& share : shares) range.include(glm::dot(share, {at_a, at_b, at_c}));
    return range.widened(error * std::max({std::abs(at_a), std::abs(at_b), std::abs(at_c)}));
  };
  const auto& [a, b, c] = corners_;
  return {{range_of(a.color.r, b.color.r, c.color.r), range_of(a.color.g, b.color.g, c.color.g),
           range_of(a.color.b, b.color.b, c.color.b)},
          range_of(a.uv.x, b.uv.x, c.uv.x),
          range_of(a.uv.y, b.uv.y, c.uv.y)};
}

}  // namespace pixref::parity
