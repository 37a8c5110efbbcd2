// The parts of the tolerance model, each on a picture whose answer can be worked out by hand.

#include "cpu/envelope.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/error.h"
#include "tests/cpu/cases.h"

namespace pixref::test {
namespace {

constexpr float kStep = 1.0F / 255;

Inputs flat(float value, Size size = {9, 9}) {
  return {Image(size, Format::rgba32f, {value, value, value, 1}), {}};
}

/// Black, with white from column 4 on.
Inputs step_edge() {
  Inputs inputs = flat(0);
  for (int i = 0; i < 81; ++i) {
    if (i % 9 >= 4) inputs.color.set(i % 9, i / 9, {1, 1, 1, 1});
  }
  return inputs;
}

Envelope bounds(const std::string& effect, const Inputs& inputs,
                const cpu::Tolerance& tolerance = {}, Format format = Format::rgba32f) {
  return cpu::envelope(chain_of(effect).plan(inputs, format), inputs, tolerance);
}

float steps_wide(const Envelope& envelope, int x, int y) {
  return (envelope.hi.at(x, y)[0] - envelope.lo.at(x, y)[0]) / kStep;
}

TEST(Envelope, AStoreMayTakeEitherCodeOnlyNearATie) {
  const auto codes = [](float steps) {
    const Envelope e = bounds("color-matrix", flat(steps * kStep), {}, Format::rgba8);
    return std::pair<int, int>(e.lo.row<uint8_t>(0)[0], e.hi.row<uint8_t>(0)[0]);
  };
  EXPECT_EQ(codes(100.35F), std::pair(100, 100));
  EXPECT_EQ(codes(100.45F), std::pair(100, 101));
  EXPECT_EQ(codes(100.65F), std::pair(101, 101));
  EXPECT_EQ(codes(400), std::pair(255, 255));
}

TEST(Envelope, AHalfFloatMayBeEitherNeighbour) {
  const Envelope e = bounds("color-matrix", flat(1.0003F), {}, Format::rgba16f);
  EXPECT_EQ(e.lo.at(0, 0)[0], 1);
  EXPECT_EQ(e.hi.at(0, 0)[0], 1 + 0x1p-10F);
  const Envelope large = bounds("color-matrix", flat(70000), {}, Format::rgba16f);
  EXPECT_EQ(large.lo.at(0, 0)[0], 65504);
  EXPECT_TRUE(std::isinf(large.hi.at(0, 0)[0]));
}

TEST(Envelope, ACloseCallAllowsBothOutcomesAndIsMarked) {
  const Envelope tie = bounds("bloom threshold=0.5", flat(0.5F));
  EXPECT_NEAR(tie.lo.at(4, 4)[0], 0.5, 1e-4);
  EXPECT_NEAR(tie.hi.at(4, 4)[0], 1.0, 1e-4);
  EXPECT_EQ(tie.flags[40], Envelope::kUndecided);
  const Envelope clear = bounds("bloom threshold=0.5", flat(0.5001F));
  EXPECT_LT(steps_wide(clear, 4, 4), 0.02);
  EXPECT_EQ(clear.flags[40], 0);
}

TEST(Envelope, FilteringCostsNothingWhereThePictureIsFlat) {
  const cpu::Tolerance paired = {.user_draws = 1, .leans_on_filtering = true};
  const Envelope envelope = bounds("box-blur", step_edge(), paired);
  EXPECT_NEAR(steps_wide(envelope, 8, 4), 2.0 / 16, 0.01);
  EXPECT_GT(steps_wide(envelope, 4, 4), 1);
  EXPECT_LT(steps_wide(bounds("directional-blur angle=0", step_edge()), 8, 4), 0.02);
}

TEST(Envelope, AUsersFetchStraysOnlyTowardsItsNeighbours) {
  const Envelope envelope = bounds("color-matrix", step_edge(), {.user_draws = 1});
  EXPECT_NEAR(envelope.lo.at(3, 4)[0], -kStep / 16, 1e-5);
  EXPECT_NEAR(envelope.hi.at(3, 4)[0], kStep / 16 + 0.001, 1e-5);
}

TEST(Envelope, OnAWidePictureAFetchMayTakeAWholeWeightFromItsNeighbour) {
  for (const int width : {1920, 3839}) {
    Inputs inputs = flat(0, {width, 1});
    inputs.color.set(1001, 0, {1, 1, 1, 1});
    const float hi = bounds("color-matrix", inputs, {.user_draws = 1}).hi.at(1000, 0)[0];
    EXPECT_EQ(hi >= 1.0F / 256, width == 3839) << hi;
  }
}

TEST(Envelope, AFetchFromTheBlackBorderMayStrayIntoThePicture) {
  const Envelope envelope =
      bounds("convolve kernel=1,0,0 width=3 edge=zero", flat(1), {.user_draws = 1});
  EXPECT_NEAR(envelope.hi.at(0, 4)[0], kStep / 16 + 0.001, 1e-5);
}

TEST(Envelope, ANearestSampleOnABoundaryMayTakeEitherTexel) {
  EXPECT_LT(steps_wide(bounds("pixelate", step_edge(), {.user_draws = 1}), 0, 0), 1);
  const Envelope tie =
      bounds("pixelate", step_edge(), {.user_draws = 1, .leans_on_filtering = true});
  EXPECT_GT(steps_wide(tie, 0, 0), 254);
  EXPECT_EQ(tie.flags[0], Envelope::kUndecided);
}

TEST(Envelope, ClampingKeepsTheAllowanceBelowWhite) {
  const Envelope envelope = bounds("contrast", flat(1), {.clamp = true, .extra_steps = 2});
  EXPECT_NEAR(envelope.lo.at(0, 0)[0], 1 - 2 * kStep, 1e-6);
  EXPECT_EQ(envelope.hi.at(0, 0)[0], 1);
}

TEST(Envelope, WhatIsNotFiniteSpoilsOnlyThePixelsThatItReaches) {
  for (const float bad :
       {std::numeric_limits<float>::quiet_NaN(), std::numeric_limits<float>::infinity()}) {
    Inputs inputs = flat(0.5F, {40, 40});
    inputs.color.set(20, 20, {bad, 0, 0, 1});
    for (const int radius : {1, 7}) {
      const std::string effect = "box-blur radius=" + std::to_string(radius);
      const Envelope envelope = bounds(effect, inputs);
      const Image image = cpu::render(chain_of(effect).plan(inputs, Format::rgba32f), inputs);
      for (int i = 0; i < 1600; ++i) {
        const bool reached = std::max(std::abs(i % 40 - 20), std::abs(i / 40 - 20)) <= radius;
        ASSERT_EQ(envelope.flags[i] == Envelope::kUnbounded, reached) << i;
        ASSERT_EQ(std::isfinite(image.at(i % 40, i / 40)[0]), !reached) << i;
      }
    }
  }
  EXPECT_EQ(bounds("tonemap", flat(-1)).flags[0], Envelope::kUnbounded);
}

TEST(Envelope, NoEffectLeavesNanInABoundedPixel) {
  Inputs inputs = random_inputs({50, 30}, Format::rgba32f, 4);
  const float odd[] = {std::numeric_limits<float>::quiet_NaN(),
                       -std::numeric_limits<float>::infinity(), 3e38F, 1e-42F, -5};
  for (int i = 0; i < 5; ++i) {
    inputs.color.set(3 + 10 * i, 2, {odd[i], 0.5F, odd[i], 1});
    inputs.depth.set(3 + 10 * i, 27, {odd[i]});
  }
  for (const std::string& effect : effect_cases()) {
    const Plan plan = chain_of(effect).plan(inputs, Format::rgba32f);
    const Envelope envelope = cpu::envelope(plan, inputs);
    const Image image = cpu::render(plan, inputs);
    for (int i = 0; i < 1500; ++i) {
      if ((envelope.flags[i] & Envelope::kUnbounded) != 0) continue;
      ASSERT_GE(image.at(i % 50, i / 50)[0], envelope.lo.at(i % 50, i / 50)[0])
          << effect << " " << i;
      ASSERT_LE(image.at(i % 50, i / 50)[0], envelope.hi.at(i % 50, i / 50)[0])
          << effect << " " << i;
    }
  }
}

TEST(Render, ConversionAgreesWithImageSet) {
  for (const Format from : kColorFormats) {
    const Image image = random_inputs({19, 5}, from, 5, 1.2F).color;
    for (const Format to : kColorFormats) {
      for (const Isa isa : available_isas()) {
        const Image converted = cpu::convert(image, to, {.isa = isa});
        Image expected(image.size(), to);
        int different = 0;
        for (int i = 0; i < 95; ++i) {
          expected.set(i % 19, i / 19, image.at(i % 19, i / 19));
          for (int c = 0; c < 4; ++c) {
            const float error = expected.at(i % 19, i / 19)[c] - converted.at(i % 19, i / 19)[c];
            different += std::abs(error) > 1e-6F ? 1 : 0;
          }
        }
        // Only a value within a float's rounding of a tie may go the other way.
        EXPECT_LE(different, 2) << to_string(from) << " to " << to_string(to);
      }
    }
  }
}

TEST(Render, RefusesInputsThatThePlanWasNotMadeFor) {
  const Inputs inputs = flat(0);
  const Plan plan = Chain("bloom").plan(inputs, Format::rgba8);
  EXPECT_THROW(cpu::render(plan, flat(0, {8, 9})), InputError);
  Image small({3, 3}, Format::rgba8);
  EXPECT_THROW(cpu::render(plan, inputs, small), InputError);
  EXPECT_THROW(cpu::pass_envelope(plan, 2, inputs, {}), InputError);
}

}  // namespace
}  // namespace pixref::test
