// The rasterizer keeps no notes, so the trace asks it questions. With some matrices left out, the
// vertex stage gives a position in an earlier space. A triangle drawn alone with a red, a green and
// a blue corner gives the three weights as the pixel's colour.

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "core/formatted.h"
#include "cpu/render.h"
#include "parity/geometry/picture.h"
#include "parity/geometry/triangle_bounds.h"
#include "parity/lessons/trace.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/vertex_stage.h"

namespace pixref::parity::lessons {
namespace {

using Corners = std::array<ShadedVertex, 3>;

template <glm::length_t kLength>
TraceRow vector_row(std::string label, glm::vec<kLength, float> vector, std::string remark = "") {
  return number_row(std::move(label), {glm::value_ptr(vector), kLength}, std::move(remark));
}

/// Draws single triangles and reads one pixel.
class Probe {
 public:
  Probe(const Shot& shot, Pixel pixel)
      : shot_(shot), pixel_(pixel), frame_(rasterizer::blank_frame(shot.size, Format::rgba32f)) {}

  glm::vec3 draw(const Corners& corners, Shot::Mapping mapping, const Image* texture = nullptr) {
    Mesh mesh = {.vertices = std::vector<Vertex>(3), .triangles = {{0, 1, 2}}};
    if (texture != nullptr) mesh.textures = {*texture};
    mesh.close_part(texture != nullptr ? 0 : kNoTexture);
    shot_.mapping = mapping;
    rasterizer_.draw(mesh, corners, shot_, frame_);
    return glm::make_vec3(frame_.color.at(pixel_.x, pixel_.y).data());
  }
  /// Of the last draw: 1 if the triangle missed the pixel.
  float depth() const { return frame_.depth.at(pixel_.x, pixel_.y)[0]; }

 private:
  Shot shot_;
  Pixel pixel_;
  Frame frame_;
  rasterizer::Rasterizer rasterizer_;
};

struct Fragment {
  size_t triangle;
  float depth;
  Corners corners;
  const Image* texture;
};

/// The triangles that cover the pixel, in the order in which they are drawn.
std::vector<Fragment> fragments_at(const Mesh& mesh, std::span<const ShadedVertex> shaded,
                                   const Shot& shot, Pixel pixel, Probe& probe) {
  std::vector<Fragment> fragments;
  for (const Mesh::Part& part : mesh.parts) {
    for (size_t i = part.first; i < part.first + part.count; ++i) {
      const auto [a, b, c] = mesh.triangles[i];
      const Corners corners = {shaded[a], shaded[b], shaded[c]};
      const auto bounds = TriangleBounds::of(corners, shot, profiles().front());
      if (!bounds || pixel.x < bounds->left || pixel.x > bounds->right || pixel.y < bounds->top ||
          pixel.y > bounds->bottom || !bounds->coverage(pixel.x, pixel.y).may) {
        continue;
      }
      probe.draw(corners, shot.mapping);
      if (probe.depth() >= 1) continue;
      fragments.push_back({i, probe.depth(), corners,
                           part.texture == kNoTexture ? nullptr : &mesh.textures[part.texture]});
    }
  }
  return fragments;
}

/// The vertex after the first `matrices` of model, view and projection.
glm::vec4 position_after(int matrices, Shot shot, const Vertex& vertex, bool snap) {
  const std::array chain = {&shot.model, &shot.view, &shot.projection};
  for (int i = matrices; i < std::ssize(chain); ++i) *chain.at(i) = glm::mat4(1);
  if (!snap) shot.snap.grid = 0;
  return rasterizer::VertexStage(shot)(vertex).position;
}

std::vector<TraceRow> vertex_rows(const Vertex& vertex, const Shot& shot) {
  constexpr std::array<std::array<const char*, 2>, 4> kSpaces = {{
      {"object space", "x, y, z, w"},
      {"world space", "after the model matrix"},
      {"view space", "after the view matrix"},
      {"clip space", "after the projection matrix"},
  }};
  const int snap_space = std::to_underlying(shot.snap.space);
  std::vector<TraceRow> rows;
  for (int space = 0; const auto& [name, remark] : kSpaces) {
    rows.push_back(
        vector_row(name, position_after(space, shot, vertex, space > snap_space), remark));
    if (space == snap_space && shot.snap.grid > 0) {
      const glm::vec2 cells = shot.snap.resolution;
      rows.push_back(vector_row("snapped", position_after(space, shot, vertex, true),
                                shot.snap.space == Snap::Space::screen
                                    ? formatted("to {:g}×{:g} cells", cells.x, cells.y)
                                    : formatted("to a grid of {:g}", shot.snap.grid)));
    }
    ++space;
  }
  const ShadedVertex shaded = rasterizer::VertexStage(shot)(vertex);
  if (shaded.position.w > 0) {
    const glm::vec3 p = glm::vec3(shaded.position) / shaded.position.w;
    rows.push_back(vector_row("divided by w", p, "the view is from -1 to 1"));
    rows.push_back(
        vector_row("in pixels", in_pixels(shaded.position, shot.size), "from the top left"));
  }
  rows.push_back(vector_row("lit colour", shaded.color));
  rows.push_back(vector_row("uv", shaded.uv));
  return rows;
}

/// Interpolation and texturing. Sets `color` to the result.
std::vector<TraceRow> fragment_rows(const Fragment& fragment, const Shot& shot, Probe& probe,
                                    Rgba& color) {
  const auto painted = [&](const auto& paint) {
    Corners corners = fragment.corners;
    for (int i = 0; i < 3; ++i) corners.at(i).color = paint(i, corners.at(i));
    return corners;
  };
  const Corners primaries = painted([](int i, const ShadedVertex&) { return glm::mat3(1)[i]; });
  std::vector rows = {vector_row("weights of A, B, C", probe.draw(primaries, Shot::Mapping::affine),
                                 "by area on the screen")};
  if (shot.mapping == Shot::Mapping::perspective) {
    rows.push_back(vector_row("with perspective", probe.draw(primaries, shot.mapping),
                              "each divided by its w, then by their sum"));
  }
  rows.push_back(vector_row("lit colour", probe.draw(fragment.corners, shot.mapping),
                            "the weighted mean of the corners'"));
  if (fragment.texture != nullptr) {
    const Corners uvs = painted([](int, const ShadedVertex& v) { return glm::vec3(v.uv, 0); });
    const Corners white = painted([](int, const ShadedVertex&) { return glm::vec3(1); });
    rows.push_back(vector_row("uv", glm::vec2(probe.draw(uvs, shot.mapping)), "likewise"));
    rows.push_back(vector_row("sample texture", probe.draw(white, shot.mapping, fragment.texture)));
  }
  const glm::vec3 result = probe.draw(fragment.corners, shot.mapping, fragment.texture);
  color = {result.r, result.g, result.b, 1};
  rows.push_back(color_row("result", color, fragment.texture ? "lit colour × texture" : ""));
  return rows;
}

}  // namespace

glm::vec2 in_pixels(const glm::vec4& position, Size size) {
  const glm::vec2 p = glm::vec2(position) / position.w;
  return glm::vec2((1 + p.x) * size.width, (1 - p.y) * size.height) / 2.0F;
}

PixelTrace follow_pixel(const Mesh& mesh, std::span<const ShadedVertex> shaded, const Shot& shot,
                        Pixel pixel) {
  Probe probe(shot, pixel);
  const std::vector<Fragment> fragments = fragments_at(mesh, shaded, shot, pixel, probe);
  const std::string where = formatted("pixel ({}, {})", pixel.x, pixel.y);

  PixelTrace trace;
  if (fragments.empty()) {
    trace.computed = {shot.background.r, shot.background.g, shot.background.b, 1};
    trace.stages.push_back({"No triangle covers the centre of " + where,
                            {color_row("result", trace.computed, "the background")}});
  } else {
    const Fragment& nearest = *std::ranges::min_element(fragments, {}, &Fragment::depth);
    for (char name = 'A'; const uint32_t index : mesh.triangles[nearest.triangle]) {
      trace.stages.push_back({formatted("Vertex stage: corner {} of triangle {} is vertex {}",
                                        name++, nearest.triangle, index),
                              vertex_rows(mesh.vertices[index], shot)});
    }
    TraceStage depths{"Coverage and depth test: the triangles over the centre of " + where};
    for (const Fragment& fragment : fragments) {
      depths.rows.push_back(number_row(formatted("depth of triangle {}", fragment.triangle),
                                       {&fragment.depth, 1},
                                       &fragment == &nearest ? "the nearest" : "hidden"));
    }
    trace.stages.push_back(std::move(depths));
    trace.stages.push_back(
        {"Fragment stage: " + where, fragment_rows(nearest, shot, probe, trace.computed)});
    if (std::ranges::all_of(nearest.corners, [](const auto& c) { return c.position.w > 0; })) {
      for (const auto& c : nearest.corners)
        trace.corners.push_back(in_pixels(c.position, shot.size));
    }
  }
  return trace;
}

PixelTrace trace_pixel(const Mesh& mesh, const Shot& shot, Format format, Pixel pixel,
                       const Profile& profile) {
  require_inside(pixel, shot.size);
  const std::vector<ShadedVertex> shaded = rasterizer::shade_vertices(mesh, shot);
  PixelTrace trace = follow_pixel(mesh, shaded, shot, pixel);
  Frame frame = rasterizer::draw(mesh, shot, format == Format::rgba8 ? format : Format::rgba32f);
  if (frame.color.format() != format) frame.color = cpu::convert(frame.color, format);
  trace.conclude(frame.color, bound_picture(mesh, shaded, shot, frame, profile).color, pixel,
                 profile);
  return trace;
}

}  // namespace pixref::parity::lessons
