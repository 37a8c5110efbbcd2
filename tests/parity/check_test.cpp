#include "parity/check.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "parity/variations.h"

namespace pixref::parity {
namespace {

std::string story(const Result& result) { return join(describe(result), "\n"); }

TEST(Inputs, StayWithinTheirRangeAndHaveDepth) {
  for (const GeneratedInput& input : generated_inputs()) {
    const Inputs made = load_input(std::string(input.name), {}, input.range);
    ASSERT_EQ(made.depth.size(), input.size);
    EXPECT_TRUE(input.size.width % 2 == 1 && input.size.height % 2 == 1) << input.name;
    float least = 0;
    float most = 0;
    float least_alpha = 1;
    for (int y = 0; y < input.size.height; ++y) {
      for (const Rgba& pixel : made.color.row<Rgba>(y)) {
        least = std::min(least, std::ranges::min(pixel));
        most = std::max(most, std::ranges::max(pixel));
        least_alpha = std::min(least_alpha, pixel[3]);
      }
    }
    EXPECT_EQ(least < 0, input.range == Range::any) << input.name;
    EXPECT_EQ(most > 1, input.range != Range::unit) << input.name;
    EXPECT_EQ(least_alpha == 1, input.opaque) << input.name;
    EXPECT_EQ(load_input(std::string(input.name), {.size = Size{1, 1}}).color.width(), 1);
  }
}

TEST(Variations, CoverEveryWordAndChangeEveryParameter) {
  for (const Effect& effect : catalogue()) {
    if (effect.draws_mesh()) continue;
    const std::vector<Chain> chains = variations(effect);
    for (const Parameter& parameter : effect.parameters) {
      std::set<std::string> values = {parameter.default_value};
      for (const Chain& chain : chains)
        values.insert(chain.links()[0].settings.text(parameter.name));
      EXPECT_GT(values.size(), 1U) << effect.name << " " << parameter.name;
      for (const std::string& word : parameter.words) {
        EXPECT_TRUE(values.contains(word)) << effect.name << " " << word;
      }
    }
  }
}

TEST(Builtin, PassesOnTargetsOfChangingSizeOnBothOfMesasDrivers) {
  for (const char* name : {"llvmpipe", "softpipe"}) {
    gpu::Device device(name);
    const Result result = check_builtin(device, Chain("invert"));
    EXPECT_EQ(result.verdict, Verdict::pass) << name << "\n" << story(result);
  }
}

TEST(Builtin, FailsUnderAProfileThatAllowsNoRounding) {
  CheckOptions options = {.inputs = {{"@noise"}}, .pictures = true};
  options.profile.store_error = 0.1F;
  gpu::Device device;
  const Result result = check_builtin(device, Chain("sepia+gamma"), options);
  ASSERT_EQ(result.verdict, Verdict::mismatch);
  EXPECT_TRUE(result.shown->stage.contains("pass gamma")) << story(result);
  EXPECT_EQ(result.reproduce, "pixref check --against sepia+gamma --input @noise");
  EXPECT_EQ(result.pictures->actual.format(), Format::rgba8);
}

/// An 8-bit picture of the scene under `made`, judged as a capture of `claimed`.
Result judge_capture(const Against& made, const Against& claimed) {
  const Inputs inputs = adapted(load_input("@scene"), "@scene", Format::rgba8);
  return check_picture(Expectation(made, inputs, Format::rgba8, Format::rgba32f).picture(), inputs,
                       claimed);
}

TEST(Capture, PassesWithAnyAlphaUnlessOneIsGiven) {
  const Inputs inputs = adapted(load_input("@translucent"), "@translucent", Format::rgba8);
  const Image opaque =
      Expectation(Against("box-blur", {"alpha=one"}), inputs, Format::rgba8, Format::rgba32f)
          .picture();
  const Result open = check_picture(opaque, inputs, Against("box-blur"));
  EXPECT_EQ(open.verdict, Verdict::pass);
  EXPECT_EQ(open.notes, std::vector<std::string>{"follows alpha=one"});
  const Result given = check_picture(opaque, inputs, Against("box-blur", {"alpha=keep"}));
  ASSERT_EQ(given.verdict, Verdict::mismatch);
  EXPECT_EQ(given.cause->kind, Cause::Kind::alpha);
}

TEST(Capture, NamesTheSettingThatItWasMadeWith) {
  const Result result =
      judge_capture(Against("gaussian-blur", {"sigma=2.4"}), Against("gaussian-blur"));
  ASSERT_EQ(result.verdict, Verdict::mismatch);
  EXPECT_EQ(result.cause->text, "it matches sigma=2.4");
}

TEST(Capture, OfALargePictureIsDiagnosedWhereverItsFaultShows) {
  const Inputs inputs =
      adapted(load_input("@noise", {.size = Size{401, 300}}), "@noise", Format::rgba8);
  const auto cause = [&](const char* effect, const char* setting) {
    const Expectation made(Against(effect, {setting}), inputs, Format::rgba8, Format::rgba32f);
    return check_picture(made.picture(), inputs, Against(effect)).cause.value().text;
  };
  EXPECT_EQ(cause("box-blur", "radius=3"), "it matches radius=3");
  EXPECT_EQ(cause("box-blur", "edge=repeat"), "the borders match edge=repeat");
  EXPECT_EQ(cause("pixelate", "cell=5"), "it matches cell=5");
}

TEST(Capture, OfABlackResultIsInconclusive) {
  const Against black("sobel", {"threshold=100"});
  EXPECT_EQ(judge_capture(black, black).verdict, Verdict::inconclusive);
}

/// The cause from the pictures alone, when `actual` is `fault` applied to noise.
Cause cause_of(const std::function<Rgba(const Image&, int, int)>& fault) {
  const Image expected = load_input("@noise", {.size = Size{41, 37}}).color;
  Image actual = expected;
  for (int y = 0; y < actual.height(); ++y) {
    for (int x = 0; x < actual.width(); ++x) actual.set(x, y, fault(expected, x, y));
  }
  const Envelope exact = {expected, expected, std::vector<uint8_t>(expected.size().pixels())};
  return diagnose({expected, actual, exact});
}

TEST(Diagnosis, NeedsOnlyThePictures) {
  const Cause shifted =
      cause_of([](const Image& in, int x, int y) { return in.at(std::max(x - 2, 0), y); });
  EXPECT_EQ(shifted.text, "the picture is shifted by 2 right, in texels");
  const Cause framed = cause_of(
      [](const Image& in, int x, int y) { return y == 0 ? Rgba{0, 0, 0, 1} : in.at(x, y); });
  EXPECT_EQ(framed.text, "only pixels within 1 of the border differ");
}

TEST(Diagnosis, OnlyGuessesWhenAFaultLeavesAPixelUnexplained) {
  const Cause cause = cause_of([](const Image& in, int x, int y) {
    return x == 20 && y == 20 ? Rgba{1, 0, 1, 1} : in.at(x, in.height() - 1 - y);
  });
  EXPECT_EQ(cause.kind, Cause::Kind::flip);
  EXPECT_FALSE(cause.proven);
  EXPECT_TRUE(cause.text.starts_with("not certain"));
}

TEST(Diagnosis, GuessesAtSamplingOnATexelBoundary) {
  const Cause cause =
      cause_of([](const Image& in, int x, int y) { return in.at(x * x % 7 == 2 ? x - 1 : x, y); });
  EXPECT_EQ(cause.kind, Cause::Kind::texel_boundary);
}

TEST(Diagnosis, SaysSoWhenNothingFits) {
  const Cause cause =
      cause_of([](const Image& in, int x, int y) { return in.at(x * 7 % 41, y * 5 % 37); });
  EXPECT_EQ(cause.kind, Cause::Kind::unknown);
}

std::string identified(const std::string& body) {
  gpu::ShaderOptions reading;
  reading.read.files = [&](const std::filesystem::path& path) -> std::optional<std::string> {
    if (path != "a.frag") return std::nullopt;
    return "#version 330 core\nuniform sampler2D t; in vec2 uv; out vec4 o;\n"
           "vec4 tap(int x) { return texture(t, uv + vec2(x, 0) / vec2(textureSize(t, 0))); }\n"
           "void main() { vec4 c = tap(0); " +
           body + " }\n";
  };
  gpu::Device device;
  gpu::Shader shader(device, {"a.frag"}, reading);
  return identify({shader}).transform(&Against::title).value_or("nothing");
}

TEST(Identify, FindsTheEffectAndItsSettings) {
  EXPECT_EQ(identified("o = vec4(1.0 - c.rgb, 1.0);"), "invert");
  EXPECT_EQ(identified("o = vec4((c.rgb - 0.5) * 1.25 + 0.5, c.a);"), "contrast amount=1.25");
  EXPECT_EQ(identified("o = (tap(-2) + tap(-1) + c + tap(1) + tap(2)) / 5.0;"),
            "box-blur radius=2 axis=x");
  EXPECT_EQ(identified("o = 0.75 * c + 0.25 * tap(2);"), "convolve kernel=0,0,0.75,0,0.25 width=5");
  EXPECT_EQ(identified("o = sin(9.0 * c);"), "nothing");
}

}  // namespace
}  // namespace pixref::parity
