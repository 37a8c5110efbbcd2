#include "parity/compare/compare.h"

#include <algorithm>
#include <set>

#include "tests/suite/project.h"

namespace pixref::test {
namespace {

using enum parity::Verdict;
using Kind = parity::Cause::Kind;

class Compare : public testing::Test {
 protected:
  parity::Result files(const std::string& before, const std::string& after,
                       const std::string& extension = ".frag") {
    return parity::guarded("", [&] {
      return compare_shaders(device, {{folder.write("old" + extension, before)}, reading},
                             {{folder.write("new" + extension, after)}, reading}, drawing, options);
    });
  }
  parity::Result colors(const std::string& before, const std::string& after,
                        const std::string& declarations = "") {
    return files(shader_with(before, declarations), shader_with(after, declarations));
  }

  gpu::Device device;
  ScratchFolder folder;
  gpu::ShaderOptions reading;
  gpu::DrawOptions drawing;
  parity::CheckOptions options;
};

constexpr const char* kBlur =
    ".0625*tap(-2,0) + .25*tap(-1,0) + .375*c + .25*tap(1,0) + .0625*tap(2,0)";
constexpr const char* kPairedBlur = ".3125*tap(-1.2,0) + .375*c + .3125*tap(1.2,0)";

TEST_F(Compare, PassesPairedTapsEitherWayInEveryFormat) {
  for (const Format format : kColorFormats) {
    options.format = format;
    EXPECT_TRUE(is(pass, colors(kBlur, kPairedBlur))) << to_string(format);
    EXPECT_TRUE(is(pass, colors(kPairedBlur, kBlur))) << to_string(format);
  }
}

TEST_F(Compare, PassesPairedTapsOfASignedKernel) {
  EXPECT_TRUE(is(
      pass, colors("abs(tap(1,-1) + 2*tap(1,0) + tap(1,1) - tap(-1,-1) - 2*tap(-1,0) - tap(-1,1))",
                   "abs(2*(tap(1,-.5) + tap(1,.5) - tap(-1,-.5) - tap(-1,.5)))")));
}

TEST_F(Compare, AllowsForAFilterWithEightBitWeights) {
  const std::string coarse =
      "vec4 coarse(float x) { return mix(tap(floor(x), 0), tap(floor(x) + 1, 0),"
      " round(fract(x) * 256) / 256); }";
  EXPECT_TRUE(is(pass, colors(".3*tap(-1.385,0) + .4*c + .3*tap(1.385,0)",
                              ".3*coarse(-1.385) + .4*c + .3*coarse(1.385)", coarse)));
}

TEST_F(Compare, PassesPixelsThatTipAtAThresholdButNotAnotherThreshold) {
  const std::string before = "vec4(vec3((c.r + c.g + c.b) / 3 >= 0.5), c.a)";
  EXPECT_TRUE(
      is(pass, colors(before, "vec4(vec3(dot(c.rgb, vec3(0.3333)) > 0.5), c.a)"), "undecided"));
  EXPECT_TRUE(is(mismatch, colors(before, "vec4(vec3((c.r + c.g + c.b) / 3 >= 0.502), c.a)")));
}

TEST_F(Compare, PassesFetchingByCoordinateOnAWidePicture) {
  options.inputs = {{"@noise"}, "", Size{3839, 5}};
  EXPECT_TRUE(is(pass, colors("texelFetch(tex, ivec2(gl_FragCoord.xy), 0)", "c")));
}

TEST_F(Compare, FailsASmallGainAndNamesIt) {
  for (const std::string& before : std::vector<std::string>{"c", kBlur, kPairedBlur}) {
    EXPECT_TRUE(
        is(mismatch, colors(before, "(" + before + ") * vec4(vec3(0.998), 1)"), "gain of 0.998"));
  }
  options.format = Format::rgba8;
  EXPECT_TRUE(is(mismatch, colors("c", "c * vec4(vec3(0.995), 1)")));
}

TEST_F(Compare, FailsASmallGainUnderHashedGrain) {
  const std::string grain = "(c + .1 * fract(sin(dot(uv, vec2(12.9898, 78.233))) * 43758.5453))";
  EXPECT_TRUE(is(pass, colors(grain, grain)));
  EXPECT_TRUE(is(mismatch, colors(grain, grain + " * 0.998")));
}

TEST_F(Compare, FailsAnAddedClampUnlessTheTargetClampsAnyway) {
  EXPECT_TRUE(is(mismatch, colors(kBlur, std::string("clamp(") + kBlur + ", 0, 1)"), "clamped"));
  options.format = Format::rgba8;
  EXPECT_TRUE(is(pass, colors(kBlur, std::string("clamp(") + kBlur + ", 0, 1)")));
}

TEST_F(Compare, NamesCauses) {
  EXPECT_EQ(colors("c", "c.bgra").cause.value().kind, Kind::swap);
  EXPECT_EQ(colors("c", "tap(0.5, 0)").cause.value().kind, Kind::shift);
  EXPECT_EQ(colors("c", "vec4(c.rgb, 1)").cause.value().kind, Kind::alpha);
  EXPECT_TRUE(colors(kBlur, "(tap(-1,0) + c + tap(1,0)) / 3").cause.value().actual_kernel);
}

TEST_F(Compare, HoldsDiscardedPixelsToBeingDiscarded) {
  const std::string holes = "c; if (c.r < 0.3) discard";
  EXPECT_TRUE(is(pass, colors(holes, "c; if (!(c.r >= 0.3)) discard")));
  EXPECT_TRUE(is(mismatch, colors(holes, "c"), "now have values"));
  EXPECT_TRUE(is(mismatch, colors("c", holes), "never written"));
}

TEST_F(Compare, IsInconclusiveWhenBothDrawNothing) {
  EXPECT_TRUE(is(inconclusive, colors("c * 0", "c * 0 * 2"), "blank"));
}

TEST_F(Compare, RunsEachBooleanTimeAndZeroSetting) {
  EXPECT_TRUE(is(mismatch,
                 colors("a && !b ? c.bgra : c", "c + vec4(a != b) * 1e-9",
                        "uniform bool a = false, b = true;"),
                 "-u a=true -u b=false"));
  EXPECT_TRUE(
      is(mismatch, colors("on ? c * .5 : c", "on ? c * .6 : c", "uniform bool on;"), "on=true"));
  EXPECT_TRUE(
      is(mismatch, colors("c + sin(time)", "c + sin(2 * time)", "uniform float time;"), "at time"));
  EXPECT_TRUE(is(mismatch, colors("c + k", "c - k", "uniform float k = 0;"), "-u k="));
  EXPECT_TRUE(is(mismatch, files(shader_with("on ? c : c * .5", "uniform bool on = true;"),
                                 shader_with("on ? c : c * .5", "uniform bool on = false;"))));
}

TEST_F(Compare, LeavesAloneWhatTheUserSet) {
  drawing.uniforms = {"on=false"};
  EXPECT_TRUE(is(pass, colors("on ? c * .5 : c", "on ? c * .6 : c", "uniform bool on;")));
}

TEST_F(Compare, GivesAUniformToTheVersionThatHasIt) {
  drawing.uniforms = {"gain=0.5"};
  EXPECT_TRUE(
      is(pass, files(shader_with("c * .5"), shader_with("c * gain", "uniform float gain;"))));
  EXPECT_TRUE(is(error, colors("c", "c"), "unknown uniform 'gain'"));
}

std::string guarded_by(const std::string& condition, const std::string& color) {
  return shader_with("c;\n" + condition + "\no = " + color + ";\n#endif\n");
}

TEST_F(Compare, RunsCombinationsOfKeywords) {
  const std::string both = "#if defined(A) && defined(B)";
  EXPECT_TRUE(
      is(mismatch, files(guarded_by(both, "c * .5"), guarded_by(both, "c * .6")), "-D A -D B"));
  EXPECT_TRUE(is(pass, files(guarded_by(both, "c * .5"), guarded_by(both, "c / 2")), "2 variants"));
}

TEST_F(Compare, IsInconclusiveAboutCodeThatIsNeverCompiled) {
  const std::string rare = "#if QUALITY == 3";
  EXPECT_TRUE(is(inconclusive, files(guarded_by(rare, "c * .5"), guarded_by(rare, "c * .6")),
                 "new.frag:9"));
  EXPECT_TRUE(is(inconclusive, files(guarded_by(rare, "c * .5"), shader_with("c")), "old.frag:9"));
  EXPECT_TRUE(is(pass, files(guarded_by(rare, "c * .5"), guarded_by(rare, "c  /* half */ *.5"))));
  reading.read.defines = {"QUALITY=3"};
  EXPECT_TRUE(is(mismatch, files(guarded_by(rare, "c * .5"), guarded_by(rare, "c * .6"))));
}

std::string unity_shader(const std::string& first, const std::string& second) {
  const auto pass_of = [](const std::string& color) {
    return "Pass {\nCGPROGRAM\n#pragma vertex vert_img\n#pragma fragment frag\n"
           "#pragma multi_compile _ WARM COLD\n#include \"UnityCG.cginc\"\nsampler2D _MainTex;\n"
           "float4 frag(v2f_img i) : SV_Target {\nfloat4 c = tex2D(_MainTex, i.uv);\n#ifdef COLD\n"
           "c = " +
           color + ";\n#endif\nreturn c; }\nENDCG\n}\n";
  };
  return "Shader \"A\" { SubShader {\n" + pass_of(first) + pass_of(second) + "} }\n";
}

TEST_F(Compare, CoversUnityKeywordsAndPasses) {
  const std::string before = unity_shader("c * 0.5", "c * 0.25");
  EXPECT_TRUE(
      is(mismatch, files(before, unity_shader("c * 0.5", "c * 0.3"), ".shader"), "-D COLD"));
  EXPECT_TRUE(is(pass, files(before, unity_shader("c / 2", "c / 4"), ".shader")));
  reading.read.passes = {0};
  EXPECT_TRUE(is(inconclusive, files(before, unity_shader("c * 0.5", "c * 0.3"), ".shader")));
}

TEST_F(Compare, IsInconclusiveAboutAFunctionThatOnlyAnotherTechniqueReaches) {
  const auto effect = [](const std::string& first, const std::string& second) {
    const auto technique = [](const std::string& name, const std::string& gain) {
      return "float4 " + name + "(float2 uv : TEXCOORD0) : COLOR0\n{\n  return tex2D(s, uv) * " +
             gain + ";\n}\ntechnique T" + name + " { pass { PixelShader = compile ps_2_0 " + name +
             "(); } }\n";
    };
    return "sampler s : register(s0);\n" + technique("one", first) + technique("two", second);
  };
  const std::string before = effect("0.5", "0.25");
  EXPECT_TRUE(is(pass, files(before, effect("(1.0 / 2)", "0.25"), ".fx")));
  EXPECT_TRUE(is(inconclusive, files(before, effect("0.5", "0.3"), ".fx"), "new.fx:8"));
}

TEST(Combine, HasEachValueAloneWhenThereAreTooManyForAll) {
  const std::vector<parity::Axis> axes(70, {"", {"off", "on"}});
  const parity::Combinations some = combine(axes, 80);
  EXPECT_FALSE(some.complete);
  EXPECT_EQ(std::set(some.list.begin(), some.list.end()).size(), 80);
  EXPECT_EQ(some.list.front(), parity::Combination(70, "off"));
  for (size_t i = 0; i < axes.size(); ++i) {
    parity::Combination alone(70, "off");
    alone[i] = "on";
    EXPECT_EQ(std::ranges::count(some.list, alone), 1);
  }
  const parity::Combinations all = parity::combine({axes.begin(), axes.begin() + 3}, 8);
  EXPECT_EQ(std::set(all.list.begin(), all.list.end()).size(), 8);
}

}  // namespace
}  // namespace pixref::test
