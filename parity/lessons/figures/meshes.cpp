// Figures of the rasterizer at work. It draws the pixels; only outlines are laid over them.

#include <algorithm>

#include "core/formatted.h"
#include "core/text.h"
#include "parity/lessons/figures/figures.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/vertex_stage.h"

namespace pixref::parity::lessons::figures {
namespace {

/// A denser mesh has only its first triangles outlined.
constexpr size_t kMostOutlines = 8000;

std::string point(glm::vec2 at) { return formatted("{:.1f} {:.1f}", at.x, at.y); }

std::string outline(const std::vector<glm::vec2>& corners, glm::vec2 origin = {}) {
  std::string path;
  for (const glm::vec2 corner : corners) {
    path += formatted("{}{:.5g} {:.5g}", path.empty() ? "M" : "L", corner.x - origin.x,
                      corner.y - origin.y);
  }
  return path.empty() ? "" : tag("path.outline", {{"d", path + "Z"}});
}

std::string pixel_centres(Size size) {
  std::string path;
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) path += formatted("M{}.5 {}.5h0", x, y);
  }
  return tag("path.centres", {{"d", path}});
}

/// The vertices and the edges of the triangles that face the eye, as SVG.
std::pair<std::string, std::string> wireframe(const Mesh& mesh, const Shot& shot) {
  const rasterizer::VertexStage stage(shot);
  std::string dots;
  std::string edges;
  for (const Triangle& triangle :
       std::span(mesh.triangles).first(std::min(mesh.triangles.size(), kMostOutlines))) {
    std::vector<glm::vec2> p;
    for (const uint32_t index : triangle) {
      const glm::vec4 position = stage(mesh.vertices[index]).position;
      if (position.w > 0) p.push_back(in_pixels(position, shot.size));
    }
    if (p.size() < 3) continue;
    const glm::vec2 u = p[1] - p[0];
    const glm::vec2 v = p[2] - p[0];
    if (u.x * v.y > u.y * v.x) continue;
    for (const glm::vec2 corner : p) dots += formatted("M{}h0", point(corner));
    edges += formatted("M{}L{}L{}Z", point(p[0]), point(p[1]), point(p[2]));
  }
  return {tag("path.vertices", {{"d", dots}}), tag("path.edges", {{"d", edges}})};
}

/// Triangles from "x,y x,y x,y" in clip space, at a w of 1. One alone gets a red, a green and a
/// blue corner; several get a colour each.
std::vector<ShadedVertex> corners_from(const std::string& text) {
  constexpr std::array<std::array<float, 3>, 3> kColors = {
      {{0.95F, 0.3F, 0.25F}, {0.25F, 0.75F, 0.4F}, {0.25F, 0.45F, 1}}};
  const std::vector<std::string> pairs = split(trim(text), ' ');
  std::vector<ShadedVertex> corners;
  for (const std::string& pair : pairs) {
    const std::vector<std::string> xy = split(pair, ',');
    const auto [r, g, b] = kColors.at(corners.size() / (pairs.size() == 3 ? 1 : 3) * 2 % 3);
    corners.push_back(
        {{parse_number(xy.at(0)).value(), parse_number(xy.at(1)).value(), 0, 1}, {r, g, b}});
  }
  return corners;
}

}  // namespace

std::string mesh_stages(Page& page, const Render& render) {
  const Shot& shot = render.shot;
  Mesh bare = {.vertices = render.mesh->vertices, .triangles = render.mesh->triangles};
  bare.close_part();
  const Inputs lit = rasterizer::as_inputs(rasterizer::draw(bare, shot, Format::rgba8), shot);
  const Image backdrop(shot.size, Format::rgba8,
                       {shot.background.r, shot.background.g, shot.background.b, 1});
  Shot unsnapped = shot;
  unsnapped.snap.grid = 0;
  const auto [dots, edges] = wireframe(bare, unsnapped);
  const Shown depth(lit.depth);
  const std::string count = formatted(
      "{} triangles; those that face the eye are outlined{}", bare.triangles.size(),
      bare.triangles.size() > kMostOutlines ? formatted(", of the first {}", kMostOutlines) : "");

  std::vector panels = {page.panel(backdrop, "**Vertices**, placed on the screen", dots,
                                   formatted("{} in all", bare.vertices.size())),
                        page.panel(backdrop, "**Triangles** between them", edges, count)};
  if (shot.snap.grid > 0) {
    panels.push_back(page.panel(backdrop, "The same, **snapped**", wireframe(bare, shot).second));
  }
  panels.push_back(page.panel(depth.image, "**Depth** of the nearest triangle", "", depth.key));
  panels.push_back(page.panel(lit.color, "**Lit colour**, blended from the corners"));
  panels.push_back(page.panel(render.image, "Times the **texture**: the result"));
  return row(panels);
}

std::string mesh_stepper(Page& page, const Render& render, Pixel focus) {
  constexpr int kSteps = 9;
  const Window window = Window::round(focus, {36, 24}, render.image.size());
  const Window walk = Window::round(focus, {kSteps, 1}, render.image.size());
  const Image part = window.cut(render.image);
  const std::vector<ShadedVertex> shaded = rasterizer::shade_vertices(*render.mesh, render.shot);
  std::vector<Labelled> frames;
  for (int i = 0; i < walk.size.width; ++i) {
    const Pixel at = {walk.corner.x + i, walk.corner.y};
    const PixelTrace trace = follow_pixel(*render.mesh, shaded, render.shot, at);
    const std::string svg = grid_lines(window.size) +
                            outline(trace.corners, {window.corner.x, window.corner.y}) +
                            box("read", {{at.x - window.corner.x, at.y - window.corner.y}, {1, 1}});
    std::string html = row({page.panel(render.image, "The frame", box("read", window)),
                            page.panel(part, "The pixel, and the triangle that wins it", svg)});
    for (const TraceStage& stage :
         std::span(trace.stages).last(std::min<size_t>(trace.stages.size(), 2))) {
      html += trace_table(stage);
    }
    frames.push_back({formatted("({}, {})", at.x, at.y), html});
  }
  return slider("pixel", frames, focus.x - walk.corner.x);
}

std::string coverage(Page& page, const Block& block) {
  const Shot shot = {.size = {16, 10}, .background = {0.13F, 0.14F, 0.18F}};
  const int margin = static_cast<int>(parse_number(block.field("margin")).value_or(0));
  std::vector<Labelled> frames;
  for (const auto& [caption, text] : views_of(block)) {
    const std::vector<ShadedVertex> corners = corners_from(text);
    Mesh mesh = {.vertices = std::vector<Vertex>(corners.size())};
    // With a margin, the view takes in what lies above and to the right of the target.
    const Window view = {{-margin, margin > 0 ? -shot.size.height - margin : 0},
                         margin > 0
                             ? Size{2 * (shot.size.width + margin), 2 * (shot.size.height + margin)}
                             : shot.size};
    std::string outlines;
    for (uint32_t i = 0; i + 2 < corners.size(); i += 3) {
      mesh.triangles.push_back({i, i + 1, i + 2});
      const auto place = [&](uint32_t k) { return in_pixels(corners[i + k].position, shot.size); };
      outlines += outline({place(0), place(1), place(2)});
    }
    mesh.close_part();
    Frame frame = rasterizer::blank_frame(shot.size, Format::rgba8);
    rasterizer::Rasterizer().draw(mesh, corners, shot, frame);
    int64_t covered = 0;
    for (int y = 0; y < shot.size.height; ++y) {
      covered += std::ranges::count_if(frame.depth.row<float>(y), [](float z) { return z < 1; });
    }
    const std::string svg =
        tag("g", {{"transform", formatted("translate({} {})", -view.corner.x, -view.corner.y)}},
            grid_lines(shot.size) + pixel_centres(shot.size) + outlines);
    const std::string count =
        formatted("{} of the {} pixels are drawn", covered, shot.size.pixels());
    frames.push_back(
        {caption, page.panel(view.cut(frame.color), block.argument.empty() ? caption : count, svg,
                             block.argument.empty() ? count : "")});
  }
  if (!block.argument.empty()) {
    for (Labelled& frame : frames) frame.html = row({frame.html});
    return slider(block.argument, frames);
  }
  std::vector<std::string> panels(frames.size());
  std::ranges::transform(frames, panels.begin(), &Labelled::html);
  return row(panels);
}

}  // namespace pixref::parity::lessons::figures
