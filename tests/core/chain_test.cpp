#include "core/chain.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/profile.h"

namespace pixref {
namespace {

Inputs small_inputs() {
  return {Image({9, 5}, Format::rgba8, {}), Image({9, 5}, Format::r32f, {2})};
}

/// The message with which a chain is refused, or "" if it is not.
std::string refusal(std::string_view names, const std::vector<std::string>& assignments,
                    const Inputs& inputs = small_inputs()) {
  try {
    Chain(names, assignments).plan(inputs, Format::rgba8);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

TEST(Chain, MisspeltNamesGetASuggestion) {
  EXPECT_EQ(refusal("blom", {}), "unknown effect 'blom'; did you mean 'bloom'?");
  EXPECT_EQ(refusal("bloom", {"sigam=2"}),
            "unknown bloom parameter 'sigam'; did you mean 'sigma'?");
  EXPECT_THROW(find_profile("strict"), InputError);
  EXPECT_THROW(parse_format("rgb8"), InputError);
}

TEST(Chain, BadValuesSayWhatIsAccepted) {
  EXPECT_EQ(refusal("box-blur", {"radius=1.5"}),
            "box-blur: radius=1.5 is not allowed; give a whole number from 0 to 1024");
  for (const char* value :
       {"sigma=0", "sigma=nan", "sigma=1e999", "sigma=", "sigma=2,2", "sigma=2x", "sigma=1/0",
        "sigma", "edge=wrap", "alpha=filter", "weights=1,2"}) {
    EXPECT_NE(refusal("bloom", {value}), "") << value;
  }
}

TEST(Chain, SettingsThatDoNotGoTogetherAreRefused) {
  EXPECT_NE(refusal("convolve", {"kernel=1,2,1"}), "");
  EXPECT_NE(refusal("convolve", {"divisor=0"}), "");
  EXPECT_NE(refusal("convolve", {"axis=x"}), "");
  EXPECT_NE(refusal("color-matrix", {"matrix=1,2,3,4,5,6,7,8,9,10"}), "");
  EXPECT_NE(refusal("dof-disc", {"depth=hardware"}), "");
  EXPECT_NE(refusal("dof-disc", {"near=1"}), "");
  EXPECT_NE(refusal("dof-disc", {"blades=2"}), "");
}

TEST(Chain, ABareNameMustBeUniqueOrShared) {
  EXPECT_EQ(refusal("bloom+sobel", {"threshold=1"}),
            "'threshold' is ambiguous in this chain; write bloom.threshold or sobel.threshold");
  const Chain chain("bloom+sobel", {"sobel.threshold=1", "sigma=3", "edge=zero"});
  EXPECT_EQ(chain.assignments(),
            (std::vector<std::string>{"bloom.sigma=3", "bloom.edge=zero", "sobel.threshold=1",
                                      "sobel.edge=zero"}));
}

TEST(Chain, DepthOfAnotherSizeIsAnErrorWithBothSizes) {
  Inputs inputs = small_inputs();
  inputs.depth = Image({4, 3}, Format::r32f, {1});
  EXPECT_EQ(refusal("dof-disc", {}, inputs),
            "the depth image is 4x3 but the colour image is 9x5; they must be the same size");
}

TEST(Chain, PassesGetTheirSizesAndFormats) {
  const Plan plan = Chain("dof-depth-check").plan(small_inputs(), Format::srgb8, Format::rgba8);
  EXPECT_EQ(plan.passes[0].size, (Size{3, 2}));
  EXPECT_EQ(plan.passes[0].format, Format::rgba8);
  EXPECT_EQ(plan.passes[1].format, Format::r32f);
  EXPECT_EQ(plan.format(), Format::srgb8);
  EXPECT_EQ(plan.passes.back().real("focus"), 2);
}

TEST(Image, SizesPastTheLimitAreRefused) {
  EXPECT_EQ(parse_size("640X480"), (Size{640, 480}));
  for (const char* text : {"16385x1", "0x4", "-1x4", "4", "4x4x4", "99999999999999999999x1"}) {
    EXPECT_THROW(parse_size(text), InputError) << text;
  }
}

TEST(Image, CopiesAreDeep) {
  const Image original({2, 2}, Format::rgba16f, {0.5F, 2, -1, 1});
  Image copy = original;
  copy.set(1, 1, {});
  EXPECT_EQ(original.at(1, 1), (Rgba{0.5F, 2, -1, 1}));
  EXPECT_FALSE(copy == original);
}

}  // namespace
}  // namespace pixref
