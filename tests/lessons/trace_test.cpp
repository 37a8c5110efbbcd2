#include "parity/lessons/trace.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/chain.h"
#include "core/error.h"
#include "core/text.h"
#include "cpu/render.h"
#include "parity/inputs.h"
#include "rasterizer/generated.h"
#include "rasterizer/rasterizer.h"

namespace pixref::parity::lessons {
namespace {

constexpr Size kSize = {37, 23};
const Profile& desktop() { return profiles().front(); }

/// The defaults, then each word that a parameter accepts by itself.
std::vector<Chain> variants_of(const Effect& effect) {
  std::vector<Chain> chains = {Chain(effect.name)};
  for (const Parameter& parameter : effect.parameters) {
    for (const std::string& word : parameter.words) {
      if (word == parameter.default_value) continue;
      std::vector assignments = {parameter.name + "=" + word};
      if (parameter.name == "depth") assignments.insert(assignments.end(), {"near=1", "far=9"});
      if (effect.name == "convolve" && (parameter.name == "axis" || word == "true")) {
        assignments.insert(assignments.end(), {"separable=true", "kernel=1,2,1"});
      }
      chains.emplace_back(effect.name, assignments);
    }
  }
  return chains;
}

/// The trace's last value is the rendered pixel, as a number and as it is printed.
void expect_ends_in(const PixelTrace& trace, const Image& rendered, Pixel pixel) {
  const Rgba expected = rendered.at(pixel.x, pixel.y);
  const bool floats = is_float(rendered.format());
  const TraceRow& last = trace.stages.at(trace.stages.size() - 2).rows.back();
  const TraceRow& stored = trace.stages.back().rows.front();
  for (int c = 0; c < 4; ++c) {
    const float value = floats ? trace.computed[c] : std::clamp(trace.computed[c], 0.0F, 1.0F);
    EXPECT_NEAR(value, expected[c], floats ? 1e-5 : 0.51 / 255);
    EXPECT_NEAR(parse_number(last.values.at(c)).value(), trace.computed[c], 1e-4);
    EXPECT_FLOAT_EQ(parse_number(stored.values.at(c)).value() / (floats ? 1 : 255), expected[c]);
    EXPECT_LE(trace.lo[c], expected[c]);
    EXPECT_GE(trace.hi[c], expected[c]);
  }
}

void expect_traces_image(const Chain& chain, Format format) {
  const Inputs inputs =
      adapted(load_input("@translucent", {.size = kSize}), "@translucent", format);
  const Plan plan = chain.plan(inputs, format);
  const Image rendered = cpu::render(plan, inputs);
  for (const Pixel pixel : {Pixel{0, 0}, Pixel{17, 9}, Pixel{36, 22}}) {
    expect_ends_in(trace_pixel(plan, inputs, pixel, desktop()), rendered, pixel);
  }
}

void expect_traces_mesh(const Chain& chain, Format format) {
  const Mesh mesh = rasterizer::generated_mesh("@cube");
  const Shot shot = plan_shot(mesh, chain.links().front().settings, kSize);
  const Image rendered = rasterizer::draw(mesh, shot, format).color;
  for (const Pixel pixel : {Pixel{0, 0}, Pixel{17, 9}, Pixel{21, 14}}) {
    const PixelTrace trace = trace_pixel(mesh, shot, format, pixel, desktop());
    EXPECT_EQ(trace.corners.empty(), pixel == Pixel{});
    expect_ends_in(trace, rendered, pixel);
  }
}

TEST(Trace, EndsInTheRenderedPixelOfEveryEffect) {
  for (const Effect& effect : catalogue()) {
    for (const Chain& chain : variants_of(effect)) {
      SCOPED_TRACE(chain.name() + " " + join(chain.assignments(), " "));
      for (const Format format : {Format::rgba32f, Format::rgba8}) {
        (effect.draws_mesh() ? expect_traces_mesh : expect_traces_image)(chain, format);
      }
    }
  }
}

TEST(Trace, FollowsEveryPixelOfAClippedScene) {
  const Mesh mesh = rasterizer::scene_mesh();
  const Shot shot = plan_shot(mesh, Chain("vertex-snap", {"grid=0"}).links()[0].settings, {8, 5});
  const Image rendered = rasterizer::draw(mesh, shot).color;
  for (int i = 0; i < 40; i += 3) {
    const Pixel pixel = {i % 8, i / 8};
    expect_ends_in(trace_pixel(mesh, shot, Format::rgba32f, pixel, desktop()), rendered, pixel);
  }
}

TEST(Trace, EachPassMakesATexelThatTheNextOneReads) {
  const Inputs inputs = load_input("@noise", {.size = kSize});
  const Plan plan = Chain("bloom", {"downscale=4", "threshold=0.2"}).plan(inputs, Format::rgba8);
  const std::vector<Pixel> pixels =
      pixels_behind(plan, inputs, cpu::render_passes(plan, inputs), {30, 10});
  EXPECT_EQ(pixels.back(), (Pixel{30, 10}));
  EXPECT_EQ(pixels.at(3), (Pixel{8, 2}));

  const PixelTrace trace = trace_pixel(plan, inputs, {30, 10}, desktop());
  for (size_t i = 0; i + 2 < plan.passes.size(); ++i) {
    const std::vector<TraceRow>& next = trace.stages[i + 1].rows;
    const std::string label =
        formatted("fetch {} ({}, {})", plan.passes[i].name, pixels[i].x, pixels[i].y);
    const auto read = std::ranges::find(next, label, &TraceRow::label);
    ASSERT_NE(read, next.end()) << label;
    EXPECT_EQ(read->values, trace.stages[i].rows.back().values);
  }
}

TEST(Trace, SaysWhenAPixelIsUndecided) {
  const Inputs inputs = {Image({4, 4}, Format::rgba32f, {0.5F, 0.5F, 0.5F, 1})};
  const Plan plan = Chain("bloom", {"threshold=0.5"}).plan(inputs, Format::rgba8);
  const PixelTrace trace = trace_pixel(plan, inputs, {1, 1}, desktop());
  EXPECT_TRUE(trace.stages.back().rows.back().remark.starts_with("undecided"));
  EXPECT_GT(trace.hi[0] - trace.lo[0], 0.4F);
}

TEST(Trace, RefusesWhatIsNoPixel) {
  EXPECT_EQ(parse_pixel(" 3, 14"), (Pixel{3, 14}));
  for (const char* text : {"", "3", "1,2,3", "-1,0", "1.5,2", "x,y", "1e99,0"}) {
    EXPECT_THROW(parse_pixel(text), InputError) << text;
  }
}

}  // namespace
}  // namespace pixref::parity::lessons
