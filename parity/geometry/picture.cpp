// Two sweeps over the triangles. The first finds each pixel's ceiling: the farthest that its depth
// can be, given the triangles that must cover it. The second offers the pixel every surface that
// may cover it and may lie at or before the ceiling.

#include "parity/geometry/picture.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

#include "parity/geometry/surface_bounds.h"

namespace pixref::parity {
namespace {

/// The ceiling of a pixel that nothing must cover: the depth buffer's clear value.
constexpr double kOpen = 1;

/// A pixel that lies on one edge of a triangle and well inside the other two. If a second triangle
/// has the same edge and lies on its other side, one of the two must cover the pixel.
struct OnEdge {
  size_t pixel;
  std::array<uint32_t, 8> ends;  ///< The bits of their positions, the lesser first.
  bool side;
  double farthest;

  OnEdge(size_t index, const TriangleBounds& triangle, int facing, double depth)
      : pixel(index), farthest(depth) {
    using Bits = std::array<uint32_t, 4>;
    const auto from = std::bit_cast<Bits>(triangle.position((facing + 1) % 3));
    const auto to = std::bit_cast<Bits>(triangle.position((facing + 2) % 3));
    side = (from < to) == triangle.is_anticlockwise();
    ends = std::bit_cast<decltype(ends)>(from < to ? std::array{from, to} : std::array{to, from});
  }

  auto operator<=>(const OnEdge&) const = default;
};

struct Scene {
  const Mesh& mesh;
  std::span<const ShadedVertex> shaded;
  const Shot& shot;
  const Frame& drawn;
  const Profile& profile;
  double extra;
};

/// Bounds the rows from `top` up to but without `end`.
class Band {
 public:
  Band(const Scene& scene, int top, int end, PictureBounds& bounds)
      : scene_(scene),
        top_(top),
        end_(end),
        bounds_(bounds),
        pixels_(static_cast<size_t>(end - top) * scene.shot.size.width) {}

  /// Returns how many pixels must be covered.
  int64_t run() {
    find_ceilings();
    const int64_t certain = offer_background();
    for_each_pixel([&](const TriangleBounds& triangle, const Image* texture, int x, int y,
                       TriangleBounds::Coverage coverage) {
      const Interval depth = triangle.depth(x, y);
      const Interval allowed = {std::max(depth.lo, 0.0), std::min(depth.hi, pixel(x, y).ceiling)};
      if (allowed.lo > allowed.hi) return;
      offer(x, y,
            surface_color(triangle.attributes(x, y), texture, scene_.shot.filter, scene_.profile),
            allowed, coverage.open_edges == 0);
    });
    return certain;
  }

 private:
  struct Pixel {
    double ceiling = kOpen;
    double miss = 0;  ///< Of the best surface so far: 0 if the drawn pixel is within its bounds.
    bool has_surface = false;
  };

  size_t index(int x, int y) const {
    return static_cast<size_t>(y - top_) * scene_.shot.size.width + x;
  }
  Pixel& pixel(int x, int y) { return pixels_[index(x, y)]; }

  /// Whether all three corners are in front of the eye and a row or more to one side of the band.
  bool misses_band(const std::array<ShadedVertex, 3>& corners) const {
    const double height = scene_.shot.size.height;
    const auto beyond = [&](int row, double sign) {
      return std::ranges::all_of(corners, [&](const ShadedVertex& corner) {
        const glm::dvec4 p = corner.position;
        return p.w > 0 && sign * ((p.w - p.y) * height / 2 - row * p.w) > 0;
      });
    };
    return beyond(top_ - 1, -1) || beyond(end_ + 1, 1);
  }

  /// Visits every pixel that each triangle may cover.
  template <class Visit>
  void for_each_pixel(const Visit& visit) const {
    const Mesh& mesh = scene_.mesh;
    for (const Mesh::Part& part : mesh.parts) {
      const Image* texture = part.texture == kNoTexture ? nullptr : &mesh.textures[part.texture];
      for (const auto& [a, b, c] : std::span(mesh.triangles).subspan(part.first, part.count)) {
        const std::array corners = {scene_.shaded[a], scene_.shaded[b], scene_.shaded[c]};
        if (misses_band(corners)) continue;
        const auto triangle = TriangleBounds::of(corners, scene_.shot, scene_.profile);
        if (!triangle) continue;
        for (int y = std::max(triangle->top, top_); y <= std::min(triangle->bottom, end_ - 1);
             ++y) {
          for (int x = triangle->left; x <= triangle->right; ++x) {
            const TriangleBounds::Coverage coverage = triangle->coverage(x, y);
            if (coverage.may) visit(*triangle, texture, x, y, coverage);
          }
        }
      }
    }
  }

  void find_ceilings() {
    const auto lower = [&](size_t at, double depth) {
      pixels_[at].ceiling = std::min(pixels_[at].ceiling, depth);
    };
    std::vector<OnEdge> on_edges;
    for_each_pixel([&](const TriangleBounds& triangle, const Image*, int x, int y,
                       TriangleBounds::Coverage coverage) {
      const Interval depth = triangle.depth(x, y);
      if (depth.lo < 0 || triangle.may_flip()) return;  // It may be clipped, or culled.
      if (coverage.open_edges == 0) lower(index(x, y), depth.hi);
      if (coverage.open_edges == 1) {
        on_edges.emplace_back(index(x, y), triangle, coverage.open_edge, depth.hi);
      }
    });
    std::ranges::sort(on_edges, std::less{});
    for (size_t i = 1; i < on_edges.size(); ++i) {
      const OnEdge& a = on_edges[i - 1];
      const OnEdge& b = on_edges[i];
      if (a.pixel == b.pixel && a.ends == b.ends && a.side != b.side) {
        lower(a.pixel, std::max(a.farthest, b.farthest));
      }
    }
  }

  /// Returns how many pixels cannot show it.
  int64_t offer_background() {
    const glm::dvec3 color = scene_.shot.background;
    int64_t hidden = 0;
    for (int y = top_; y < end_; ++y) {
      for (int x = 0; x < scene_.shot.size.width; ++x) {
        if (pixel(x, y).ceiling < kOpen) {
          ++hidden;
        } else {
          offer(x, y, {{{color.r, color.r}, {color.g, color.g}, {color.b, color.b}}},
                {kOpen, kOpen}, true);
        }
      }
    }
    return hidden;
  }

  /// Gives the pixel this surface's bounds, unless an earlier surface fits what was drawn better.
  void offer(int x, int y, const ColorBounds& color, Interval depth, bool is_interior) {
    Pixel& state = pixel(x, y);
    const size_t at = static_cast<size_t>(y) * scene_.shot.size.width + x;
    uint8_t& flags = bounds_.color.flags[at];
    if (state.has_surface || !is_interior) flags |= Envelope::kUndecided;
    if (state.has_surface && state.miss == 0) return;

    const bool bounded = std::ranges::all_of(color, &Interval::is_finite);
    const Rgba got = scene_.drawn.color.at(x, y);
    const auto outside = [](float value, float lo, float hi) {
      return std::max({lo - value, value - hi, 0.0F});
    };
    double miss = outside(scene_.drawn.depth.row<float>(y)[x], depth.lo, depth.hi);
    Rgba lo = {0, 0, 0, 1};
    Rgba hi = {1, 1, 1, 1};
    for (int c = 0; c < 3 && bounded; ++c) {
      const Interval stored =
          after_store(color[c].widened(scene_.extra), scene_.drawn.color.format(), scene_.profile);
      lo[c] = static_cast<float>(stored.lo);
      hi[c] = static_cast<float>(stored.hi);
      miss += outside(got[c], lo[c], hi[c]);
    }
    if (state.has_surface && !(miss < state.miss)) return;

    state.has_surface = true;
    state.miss = miss;
    flags = (flags & Envelope::kUndecided) | (bounded ? 0 : Envelope::kUnbounded);
    bounds_.color.lo.set(x, y, lo);
    bounds_.color.hi.set(x, y, hi);
    bounds_.depth.lo.row<float>(y)[x] = static_cast<float>(depth.lo);
    bounds_.depth.hi.row<float>(y)[x] = static_cast<float>(depth.hi);
  }

  const Scene& scene_;
  int top_;
  int end_;
  PictureBounds& bounds_;
  std::vector<Pixel> pixels_;
};

Envelope blank_envelope(Size size, Format format) {
  return {Image(size, format), Image(size, format), std::vector<uint8_t>(size.pixels())};
}

}  // namespace

PictureBounds bound_picture(const Mesh& mesh, std::span<const ShadedVertex> shaded,
                            const Shot& shot, const Frame& drawn, const Profile& profile,
                            float extra_steps) {
  PictureBounds bounds{blank_envelope(shot.size, drawn.color.format()),
                       blank_envelope(shot.size, Format::r32f)};
  const Scene scene{mesh, shaded, shot, drawn, profile, extra_steps / 255.0};
  const int height = shot.size.height;
  const int bands = std::min(height, 2 * tbb::this_task_arena::max_concurrency());
  std::atomic<int64_t> certain = 0;
  tbb::parallel_for(0, bands, [&](int band) {
    certain += Band(scene, height * band / bands, height * (band + 1) / bands, bounds).run();
  });
  bounds.certain = certain;
  return bounds;
}

}  // namespace pixref::parity
