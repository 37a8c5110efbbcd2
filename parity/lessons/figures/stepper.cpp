// A pass at work on a few magnified pixels, one after another, each with its trace.

#include <algorithm>
#include <cmath>

#include "core/formatted.h"
#include "cpu/render.h"
#include "parity/lessons/figures/figures.h"

namespace pixref::parity::lessons::figures {
namespace {

using Kind = cpu::TraceStep::Kind;

constexpr Size kWalk = {6, 4};      ///< The pixels that are made.
constexpr Size kWidest = {72, 48};  ///< Of the texels that are shown.
constexpr int kLegibleTexels = 14;  ///< Across a window whose weights are written out.
constexpr size_t kMostMarks = 256;

/// One of the images that a pass reads, and the part of it that the walk needs.
struct Magnified {
  int input;
  std::string name;
  Window window;
  Image image;
};

/// A window of kWalk's shape round all that the traces read from one input, if they read it.
std::optional<Window> window_round(std::span<const cpu::Trace> traces, int input) {
  std::vector<int> columns;
  std::vector<int> rows;
  for (const cpu::Trace& trace : traces) {
    for (const cpu::TraceStep& step : trace.steps) {
      if (step.kind == Kind::note || step.input != input) continue;
      for (const double half : {-0.49, 0.49}) {
        columns.push_back(static_cast<int>(std::floor(step.x + half)));
        rows.push_back(static_cast<int>(std::floor(step.y + half)));
      }
    }
  }
  if (columns.empty()) return std::nullopt;
  const auto [left, right] = std::ranges::minmax(columns);
  const auto [top, bottom] = std::ranges::minmax(rows);
  const int units = std::clamp(std::max((right - left + 3) / 3, (bottom - top + 2) / 2),
                               kWalk.width / 3, kWidest.width / 3);
  const Size size = {3 * units, 2 * units};
  return Window{{(left + right + 1 - size.width) / 2, (top + bottom + 1 - size.height) / 2}, size};
}

/// A square on each fetched texel and a dot at each sample, with the weights.
std::string marks(const cpu::Trace& trace, const Magnified& part) {
  std::vector<cpu::TraceStep> reads;
  for (const cpu::TraceStep& step : trace.steps) {
    if (step.kind != Kind::note && step.input == part.input) reads.push_back(step);
    // A weight belongs to the last read, though a note may stand between them.
    if (step.kind == Kind::note && step.weight != 1 && part.input == 0 && !reads.empty()) {
      reads.back().weight = step.weight;
    }
  }
  const bool weighted = std::ranges::any_of(reads, [](const auto& r) { return r.weight != 1; });
  float heaviest = 1e-30F;
  for (const auto& read : reads) {
    if (&read != reads.data() || read.weight != 1)
      heaviest = std::max(heaviest, std::abs(read.weight));
  }
  const auto [corner, size] = part.window;
  std::erase_if(reads, [&](const cpu::TraceStep& read) {
    return read.x < corner.x || read.y < corner.y || read.x > corner.x + size.width ||
           read.y > corner.y + size.height;
  });
  reads.resize(std::min(reads.size(), kMostMarks));

  std::string svg = grid_lines(size);
  for (const cpu::TraceStep& read : reads) {
    const double x = read.x - corner.x;
    const double y = read.y - corner.y;
    const auto dot = [&](double radius) {
      return tag(read.weight < 0 ? "circle.negative" : "circle",
                 {{"cx", number(x)}, {"cy", number(y)}, {"r", number(radius)}});
    };
    if (read.kind == Kind::sample) {
      svg += dot(0.08 + size.width / 120.0);
      continue;
    }
    svg += box("read", {{static_cast<int>(x), static_cast<int>(y)}, {1, 1}});
    if (weighted && size.width <= kLegibleTexels) {
      svg += tag("text.weight", {{"x", number(x)}, {"y", number(y)}},
                 formatted("{:g}", std::round(read.weight * 100.0) / 100));
    } else if (weighted && std::abs(read.weight) <= heaviest) {
      svg += dot(0.42 * std::sqrt(std::abs(read.weight) / heaviest));
    }
  }
  return svg;
}

/// Covers the pixels that come after number `done` and outlines that one.
std::string progress(Size size, int done) {
  const Pixel at = {done % size.width, done / size.width};
  return box("unwritten", {{at.x + 1, at.y}, {size.width - at.x - 1, 1}}) +
         box("unwritten", {{0, at.y + 1}, {size.width, size.height - at.y - 1}}) +
         grid_lines(size) + box("read", {at, {1, 1}});
}

struct Drawn {
  const Render& render;
  std::vector<Image> passes;
  std::vector<Shown> shown;

  Image picture_of(Source source) const {
    if (source >= 0) return shown[source].image;
    return Shown(source == kColorInput ? render.inputs->color : render.inputs->depth).image;
  }
};

std::string walk(Page& page, const Drawn& drawn, size_t index, Pixel focus) {
  const Plan& plan = drawn.render.plan;
  const Pass& pass = plan.passes[index];
  const Window made = Window::round(focus, kWalk, pass.size);
  const auto pixel_at = [&](int i) {
    return Pixel{made.corner.x + i % made.size.width, made.corner.y + i / made.size.width};
  };
  std::vector<cpu::Trace> traces(made.size.pixels());
  for (int i = 0; i < std::ssize(traces); ++i) {
    const auto [x, y] = pixel_at(i);
    traces[i] = cpu::trace(plan, index, *drawn.render.inputs, drawn.passes, x, y);
  }
  std::vector<Magnified> parts;
  for (int input = 0; const Source source : pass.inputs) {
    if (const auto window = window_round(traces, input)) {
      parts.push_back(
          {input, source_name(plan, source), *window, window->cut(drawn.picture_of(source))});
    }
    ++input;
  }

  const Image target = made.cut(drawn.shown[index].image);
  std::vector<Labelled> frames;
  size_t first = 0;
  for (int i = 0; i < std::ssize(traces); ++i) {
    if (pixel_at(i) == focus) first = i;
    const std::string place = formatted("({}, {})", pixel_at(i).x, pixel_at(i).y);
    std::vector<std::string> panels;
    panels.reserve(parts.size() + 1);
    for (const Magnified& part : parts) {
      panels.push_back(
          page.panel(part.image, "Reads **" + part.name + "**", marks(traces[i], part)));
    }
    panels.push_back(page.panel(target, "Writes **" + pass.name + "**", progress(made.size, i)));
    frames.push_back(
        {place, row(panels) + trace_table({"Pixel " + place + ", as red, green, blue and alpha",
                                           describe(plan, index, traces[i])})});
  }
  return slider("pixel", frames, first);
}

std::string pass_stepper(Page& page, const Render& render, Pixel focus) {
  Drawn drawn = {render, cpu::render_passes(render.plan, *render.inputs)};
  drawn.shown = shown_passes(render.plan, drawn.passes);
  std::vector<Labelled> sheets;
  for (const Pixel at : pixels_behind(render.plan, *render.inputs, drawn.passes, focus)) {
    const size_t index = sheets.size();
    sheets.push_back({formatted("{}. {}", index + 1, render.plan.passes[index].name),
                      walk(page, drawn, index, at)});
  }
  return tabs(sheets);
}

}  // namespace

std::string pixel(Page& page, const Block& block) {
  const Render render = page.studio.render(block.field("on"));
  const Pixel focus = page.studio.focus(render, block.field("at"));
  const Profile& profile = page.studio.stock().material.profile;
  const bool is_mesh = render.mesh != nullptr;
  const PixelTrace trace =
      is_mesh ? trace_pixel(*render.mesh, render.shot, Format::rgba8, focus, profile)
              : trace_pixel(render.plan, *render.inputs, focus, profile);
  std::string tables;
  for (const TraceStage& stage : trace.stages) tables += trace_table(stage);
  return tag("div.stepper",
             is_mesh ? mesh_stepper(page, render, focus) : pass_stepper(page, render, focus)) +
         tag("details", tag("summary", formatted("Follow pixel ({}, {}) all the way, to the values "
                                                 "that a correct GPU may store",
                                                 focus.x, focus.y)) +
                            tables);
}

}  // namespace pixref::parity::lessons::figures
