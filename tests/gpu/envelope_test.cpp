// The built-in shaders against the CPU's envelopes, which share no maths with them.

#include "cpu/envelope.h"

#include <gtest/gtest.h>

#include "core/formatted.h"
#include "core/text.h"
#include "gpu/executor.h"
#include "parity/verdict.h"
#include "tests/gpu/cases.h"

namespace pixref::gpu {
namespace {

testing::AssertionResult inside(const Image& actual, const Envelope& envelope) {
  const parity::Judgement judgement = parity::judge(actual, envelope);
  if (judgement.unbounded > judgement.pixels / 2) return testing::AssertionFailure() << "unbounded";
  if (judgement.matches()) return testing::AssertionSuccess();
  const parity::WorstPixel& w = judgement.worst.value();
  return testing::AssertionFailure() << formatted(
             "{} pixels outside; at {},{} channel {} is {}, not in {}..{}", judgement.outside, w.x,
             w.y, w.channel, w.got[w.channel], w.lo[w.channel], w.hi[w.channel]);
}

void expect_parity(Device& device, const Chain& chain, const Inputs& inputs,
                   Format intermediate = Format::rgba32f) {
  const Plan plan = chain.plan(inputs, inputs.color.format(), intermediate);
  for (const Path path : {Path::fragment, Path::compute}) {
    if (path == Path::compute && !device.info().compute) continue;
    SCOPED_TRACE(formatted("{} {} in {}, {} shaders on {}", chain.name(),
                           join(chain.assignments(), " "), to_string(plan.format()),
                           to_string(path), device.info().name));
    const std::vector<Image> passes = render_passes(device, plan, inputs, path);
    for (size_t i = 0; i < passes.size(); ++i) {
      EXPECT_TRUE(
          inside(passes[i], cpu::pass_envelope(plan, i, inputs, std::span(passes).first(i))))
          << "pass " << plan.passes[i].name;
    }
    EXPECT_TRUE(inside(render(device, plan, inputs, path), cpu::envelope(plan, inputs)));
  }
}

TEST(Parity, EveryPassOfEveryCaseOnEveryDevice) {
  const Inputs inputs = noise({37, 53}, Format::rgba32f);
  for (Device& device : Device::all()) {
    for (const Chain& chain : cases()) expect_parity(device, chain, inputs);
  }
}

TEST(Parity, ACellWithMoreTexelsThanLlvmpipeWillLoopOver) {
  Device device;
  expect_parity(device, Chain("pixelate", {"anchor=mean", "cell=280", "origin=bottom-left"}),
                noise({301, 290}, Format::rgba32f));
}

TEST(Parity, EveryFormatAsTargetAndBetweenPasses) {
  for (Device& device : Device::all()) {
    for (const Format format : kColorFormats) {
      const Inputs inputs = noise({33, 9}, format);
      expect_parity(device, Chain("bloom", {"radius=1"}), inputs);
      expect_parity(device, Chain("bloom+directional-blur", {"radius=1"}), inputs, format);
    }
  }
}

TEST(Parity, TheLongestLoops) {
  Device device;
  expect_parity(device, Chain("gaussian-blur", {"sigma=256", "radius=1024"}), noise({9, 5}));
  expect_parity(device, Chain("bloom", {"downscale=64"}), noise({70, 70}));
  expect_parity(device, Chain("pixelate", {"cell=255", "anchor=mean"}), noise({300, 260}));
}

}  // namespace
}  // namespace pixref::gpu
