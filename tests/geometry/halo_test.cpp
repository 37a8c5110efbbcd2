// The halo: a sharp foreground's colour, blurred out over the background behind it.

#include <gtest/gtest.h>

#include "core/chain.h"
#include "cpu/render.h"
#include "gpu/executor.h"
#include "rasterizer/generated.h"

namespace pixref {
namespace {

/// An effect's result on the CPU and on the device.
std::array<Image, 2> results_of(const char* effect, const Inputs& inputs) {
  const Plan plan = Chain(effect).plan(inputs, Format::rgba32f);
  gpu::Device device;
  return {cpu::render(plan, inputs), gpu::render(device, plan, inputs)};
}

/// A white bar, in focus, before a distant black wall. It ends at x = 64.
Inputs bar() {
  Inputs inputs{Image({96, 16}, Format::rgba32f, {0, 0, 0, 1}), Image({96, 16}, Format::r32f, {9})};
  for (int y = 0; y < 16; ++y) {
    for (int x = 32; x < 64; ++x) {
      inputs.color.set(x, y, {1, 1, 1, 1});
      inputs.depth.set(x, y, {1});
    }
  }
  return inputs;
}

TEST(Halo, SurroundsASharpForegroundInTheBlurBuffer) {
  for (const Image& result : results_of("dof-blur-buffer", bar())) {
    EXPECT_EQ(result.at(63, 8)[0], 1);
    for (int x = 66; x < 76; ++x) EXPECT_GT(result.at(x, 8)[0], 0.1) << x;
  }
}

// The upsample still reaches half a reduced texel, which is two pixels.
TEST(Halo, IsAbsentWithTheDepthCheck) {
  for (const Image& result : results_of("dof-depth-check", bar())) {
    EXPECT_EQ(result.at(63, 8)[0], 1);
    for (int x = 66; x < 96; ++x) EXPECT_EQ(result.at(x, 8)[0], 0) << x;
  }
}

TEST(Halo, ReddensTheSkyAboveTheBallOfTheScene) {
  const Inputs scene = rasterizer::scene({320, 200});
  int outline = 100;
  while (scene.depth.at(150, outline)[0] < 5) --outline;
  const auto reddening = [&](const char* effect) {
    const Rgba before = scene.color.at(150, outline - 6);
    const Rgba after = results_of(effect, scene)[0].at(150, outline - 6);
    return (after[0] - after[2]) - (before[0] - before[2]);
  };
  EXPECT_GT(reddening("dof-blur-buffer"), 0.12);
  EXPECT_LT(reddening("dof-depth-check"), 0.03);
}

}  // namespace
}  // namespace pixref
