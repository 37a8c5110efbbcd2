// Figures that run an effect on made-up pixels and report the numbers that come out.

#include <algorithm>
#include <cmath>

#include "core/formatted.h"
#include "core/text.h"
#include "cpu/render.h"
#include "parity/lessons/figures/chart.h"
#include "parity/lessons/figures/figures.h"

namespace pixref::parity::lessons::figures {
namespace {

Rgba grey(float value) { return {value, value, value, 1}; }

/// Black, at a depth of 1.
Inputs blank(Size size) {
  return {Image(size, Format::rgba32f, grey(0)), Image(size, Format::r32f, grey(1))};
}

/// A square of numbers, each tinted by its size and sign.
std::string number_grid(const std::string& caption, const std::vector<double>& values, int side,
                        const std::function<std::string(double)>& write) {
  double largest = 1e-30;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  std::string cells;
  for (const double value : values) {
    cells += tag(value < 0 ? "span.negative" : "span",
                 {{"style", formatted("--share:{:.2f}", std::abs(value) / largest)}},
                 write(value + 0.0));
  }
  return tag("figure.panel", tag("div.numbers", {{"style", formatted("--side:{}", side)}}, cells) +
                                 tag("figcaption", phrase(caption)));
}

/// How many texels all the passes read for one pixel.
size_t reads_of(const Render& render) {
  const std::vector<Image> passes = cpu::render_passes(render.plan, *render.inputs);
  size_t reads = 0;
  for (size_t i = 0; i < passes.size(); ++i) {
    reads += cpu::trace(render.plan, i, *render.inputs, passes, 0, 0).steps.size();
  }
  return reads;
}

}  // namespace

std::string curve(Page& page, const Block& block) {
  constexpr int kPoints = 193;
  const double end = parse_number(block.field("to")).value_or(1);
  Inputs ramp = blank({kPoints, 1});
  for (int x = 0; x < kPoints; ++x) {
    ramp.color.set(x, 0, grey(static_cast<float>(end * x / (kPoints - 1))));
  }
  Chart chart({"a grey that goes in", 0, end}, {"what comes out"});
  for (const auto& [caption, recipe] : views_of(block)) {
    const Image result = page.studio.measure(recipe, ramp).image;
    std::vector<double> values(kPoints);
    const size_t channel = caption == "green" ? 1 : caption == "blue" ? 2 : 0;
    for (int x = 0; x < kPoints; ++x) values[x] = result.at(x, 0).at(channel);
    chart.line(caption, values);
  }
  return chart.html();
}

std::string swatches(Page& page, const Block& block) {
  const std::vector<std::pair<const char*, Rgba>> colors = {
      {"red", {1, 0, 0, 1}},    {"green", {0, 1, 0, 1}},  {"blue", {0, 0, 1, 1}},
      {"yellow", {1, 1, 0, 1}}, {"mid-grey", grey(0.5F)}, {"white", grey(1)}};
  Inputs strip = blank({static_cast<int>(colors.size()), 1});
  std::string header = tag("th", "");
  for (int x = 0; const auto& [name, color] : colors) {
    strip.color.set(x++, 0, color);
    header += tag("th", name);
  }
  std::vector<View> views = views_of(block);
  views.insert(views.begin(), {"Input", "pass:input"});
  std::string rows = tag("tr", header);
  for (const auto& [caption, recipe] : views) {
    const Image result = page.studio.measure(recipe, strip).image;
    std::string cells = tag("th", phrase(caption));
    for (int x = 0; x < result.width(); ++x) {
      const auto [r, g, b, a] = result.at(x, 0);
      cells += tag("td", chip(result.at(x, 0)) +
                             (r == g && g == b ? formatted("{:.3g}", r)
                                               : formatted("{:.3g}, {:.3g}, {:.3g}", r, g, b)));
    }
    rows += tag("tr", cells);
  }
  return tag("div.swatches", table("Colours before and after", rows));
}

std::string weights(Page& page, const Block& block) {
  // What an effect makes of one white texel is its weights, turned half a circle.
  const int side = static_cast<int>(parse_number(block.field("side")).value_or(3));
  Inputs impulse = blank({side + 2, side + 2});
  impulse.color.set(side / 2 + 1, side / 2 + 1, grey(1));
  std::vector<std::string> panels;
  for (const auto& [caption, recipe] : views_of(block)) {
    const Image response = page.studio.measure(recipe, impulse).image;
    std::vector<double> values(static_cast<size_t>(side) * side);
    for (int i = 0; i < side * side; ++i)
      values[i] = response.at(side - i % side, side - i / side)[0];
    panels.push_back(number_grid(caption, values, side, [](double value) {
      return formatted("{:g}", std::round(value * 1000) / 1000);
    }));
  }
  return row(panels);
}

std::string cost(Page& page, const Block& /*block*/) {
  const Inputs dot = blank({1, 1});
  const auto bar = [](const char* style, size_t reads) {
    return tag("td",
               tag(style, {{"style", formatted("--reads:{}", reads)}}) + std::to_string(reads));
  };
  std::string rows = tag("tr", tag("th", "Width n") + tag("th", "Reads in two passes") +
                                   tag("th", "Reads in one square pass"));
  for (const int radius : {1, 2, 3, 5, 7}) {
    const int n = 2 * radius + 1;
    const std::string square = join(std::vector<std::string>(static_cast<size_t>(n) * n, "1"), ",");
    rows +=
        tag("tr",
            tag("th", std::to_string(n)) +
                bar("i.bar", reads_of(page.studio.measure(formatted("radius={}", radius), dot))) +
                bar("i.bar dear", reads_of(page.studio.measure("convolve kernel=" + square, dot))));
  }
  return tag("div.cost", table("Reads for each pixel", rows));
}

std::string bayer(Page& page, const Block& /*block*/) {
  std::vector<std::string> panels;
  for (const int side : {2, 4, 8}) {
    const Inputs flat = blank({side, side});
    const Plan plan = page.studio.measure(formatted("matrix={}", side), flat).plan;
    std::vector<double> indices(flat.color.size().pixels());
    for (int i = 0; i < side * side; ++i) {
      const cpu::Trace trace = cpu::trace(plan, 0, flat, {}, i % side, i / side);
      const auto note = std::ranges::find(trace.steps, "threshold", &cpu::TraceStep::label);
      const float threshold = trace.steps.at(note - trace.steps.begin()).values.at(0);
      indices[i] = std::floor(threshold * static_cast<float>(side * side));
    }
    panels.push_back(number_grid(formatted("{0}×{0}", side), indices, side, number));
  }
  return row(panels);
}

}  // namespace pixref::parity::lessons::figures
