#include "tests/user/fixture.h"

namespace pixref::test {
namespace {

using Binding = UserShader;
using From = gpu::Binding::From;

TEST_F(Binding, UniformsOfEveryShapeAreSet) {
  const std::string text =
      glsl330(R"(uniform int i; uniform bool b; uniform mat2 m; uniform float w[3];
    struct S { vec2 v; }; uniform S s; layout(std140) uniform Block { float unused; uint u; mat3 n; float a[2]; } block;)",
              "vec4(b ? i : 0, m[0][1] + w[2], s.v.y, block.u + block.n[2][1] + block.a[1])");
  EXPECT_TRUE(shows(draw("a.frag", text,
                         {"i=9", "i=width", "b=true", "m=1,2,3,4", "w=0,0,10", "s.v=vec2(1/height)",
                          "u=100", "n=0,1,2,3,4,5,6,7,8", "a=0,20"}),
                    flat({7, 12, 0.2F, 127})));
}

TEST_F(Binding, AUsedUniformIsNeverASilentZero) {
  const std::string text =
      glsl330("uniform float gain, bias, unused; uniform float k[4];", "vec4(gain + bias + k[3])");
  EXPECT_TRUE(
      refused([&] { draw("a.frag", text); }, {"gain (float)", "bias (float)", "k (float[4])"}));
  EXPECT_TRUE(refused([&] { draw("a.frag", text, {"gian=1", "zzz=1"}); },
                      {"-u gian=1", "-u zzz=1", "bias"}));
  EXPECT_TRUE(refused([&] { draw("a.frag", text, {"k=1,2"}); }, {"takes 4 numbers, not 2"}));
  EXPECT_TRUE(shows(draw("a.frag", text, {"gain=1", "bias=1", "unused=1", "k=1,2,..."}),
                    flat({2, 2, 2, 2})));
}

TEST_F(Binding, AValueMustFitItsType) {
  const std::string text = glsl330("uniform int n;", "vec4(n)");
  for (const char* wrong : {"n=2.5", "n=1,2", "n=1e10", "n=", "n=1/0", "n=wdth", "n"}) {
    EXPECT_TRUE(refused([&] { draw("a.frag", text, {wrong}); }, {"n"})) << wrong;
  }
}

TEST_F(Binding, AnInitializerIsADefaultThatComesBack) {
  gpu::Shader shader =
      load("a.frag",
           glsl330("uniform float w[2] = float[](1.0, 0.25); uniform vec2 resolution = vec2(3);",
                   "vec4(w[0], w[1], resolution)"));
  EXPECT_TRUE(shows(shader.draw(patterned(), {.uniforms = {"w=5,6"}}), flat({5, 6, 3, 3})));
  EXPECT_TRUE(shows(shader.draw(patterned()), flat({1, 0.25, 3, 3})));
}

TEST_F(Binding, ConventionalNamesBindThemselves) {
  gpu::Shader shader =
      load("a.frag", glsl330("uniform vec2 u_resolution, uTexelSize; uniform float time;",
                             "vec4(u_resolution, uTexelSize.y, time)"));
  EXPECT_TRUE(shows(shader.draw(patterned(), {.time = 2}), flat({7, 5, 0.2F, 2})));
  EXPECT_TRUE(shader.uses_time());
  EXPECT_FALSE(load("b.frag", glsl330("uniform float time;", "vec4(1)")).uses_time());
}

TEST_F(Binding, EachBindingSaysWhereItCameFrom) {
  gpu::Shader shader = load(
      "a.frag", glsl330("uniform float a, b = 2, c, time;", "texture(tex, uv) * a * b * c * time"));
  std::vector<std::pair<std::string, From>> found;
  for (const gpu::Binding& binding : shader.bindings(kSize, {.uniforms = {"a=1"}})) {
    found.emplace_back(binding.name, binding.from);
    if (binding.name == "b") {
      EXPECT_TRUE(binding.source.ends_with("a.frag:3"));
    }
  }
  EXPECT_EQ(found, (decltype(found){{"tex", From::engine},
                                    {"a", From::user},
                                    {"b", From::file},
                                    {"c", From::nowhere},
                                    {"time", From::engine},
                                    {"uv", From::engine}}));
}

TEST_F(Binding, AVaryingThatNothingSuppliesIsAnError) {
  const std::string text =
      glsl330("in vec2 uvLeft; in float fog; in float unused;", "texture(tex, uv + uvLeft) * fog");
  EXPECT_TRUE(refused([&] { draw("a.frag", text); }, {"uvLeft (vec2), fog (float);", "--vertex"}));
  options.read.vertex = folder.write("other.glsl", R"(#version 330
    in vec4 position; out vec2 uv, uvLeft; out float fog;
    void main() { gl_Position = position; uv = uvLeft = position.xy; })");
  EXPECT_TRUE(refused([&] { draw("a.frag", text); }, {"varying fog (float)"}));
}

TEST_F(Binding, FurtherSamplersMustBeGiven) {
  const std::string text =
      glsl330("uniform sampler2D mask, depthMap;",
              "texture(tex, uv) * texture(mask, uv) / texture(depthMap, uv).r");
  EXPECT_TRUE(refused([&] { draw("a.frag", text); }, {"sampler mask"}));
  options.load_image = [](const std::string&) {
    return Image({2, 2}, Format::rgba32f, {4, 4, 4, 4});
  };
  EXPECT_TRUE(shows(draw("a.frag", text, {"mask=four.exr"}), pattern));
  EXPECT_TRUE(load("a.frag", text).needs_depth());
  EXPECT_TRUE(refused(
      [&] { load("a.frag", text).draw({patterned().color}, {.uniforms = {"mask=@white"}}); },
      {"--depth"}));
}

TEST_F(Binding, TheMainSamplerKeepsTheInputButNotAnEarlierPass) {
  const auto file = folder.write(
      "a.frag", glsl330("uniform sampler2D other;", "texture(tex, uv) - texture(other, uv)"));
  EXPECT_TRUE(shows(gpu::Shader(device, {file}).draw(patterned(), {.uniforms = {"other=@input"}}),
                    flat({})));
  gpu::Shader chain(device, {folder.write("b.frag", glsl330("", "vec4(1)")), file});
  EXPECT_TRUE(refused([&] { chain.draw(patterned(), {.uniforms = {"other=@previous"}}); },
                      {"sampler tex"}));
}

TEST_F(Binding, AShaderStandsInForAPassWithSeveralInputs) {
  const Image glow({2, 2}, Format::rgba32f, {1, 2, 3, 4});
  const Image image = load("a.frag", glsl330("uniform sampler2D glow;",
                                             "texture(glow, uv) + vec4(textureSize(tex, 0), 0, 0)"))
                          .draw(patterned(), {.size = Size{3, 2}, .more_inputs = {&glow}});
  EXPECT_EQ(image.size(), (Size{3, 2}));
  EXPECT_TRUE(shows(image, flat({8, 7, 3, 4})));
}

TEST_F(Binding, PickingAMipLevelGetsAChain) {
  const auto level = [&](const char* color) {
    return load("a.frag", glsl330("", color)).draw(patterned({4, 4}));
  };
  EXPECT_TRUE(shows(level("textureLod(tex, uv, 0.0)"), pattern));
  EXPECT_NEAR(level("textureLod(tex, uv, 2.0)").at(0, 0)[0], 2.5 / 8, 1e-3);
  EXPECT_NEAR(level("texture(tex, uv, 8.0)").at(0, 0)[0], 2.5 / 8, 1e-3);
}

TEST_F(Binding, FilterEdgeAndOffsetReachTheSampler) {
  gpu::Shader shader = load("a.frag", glsl330("", "texture(tex, uv)"));
  const auto red_at = [&](int x, const gpu::DrawOptions& drawing) {
    return shader.draw(patterned(), drawing).at(x, 0)[0];
  };
  EXPECT_NEAR(red_at(0, {.uv_offset = {0.25, 0}}), 1.25 / 8, 1e-3);
  EXPECT_NEAR(red_at(0, {.filter = gpu::Filter::nearest, .uv_offset = {0.25, 0}}), 1.0 / 8, 1e-3);
  EXPECT_NEAR(red_at(6, {.edge = Edge::repeat, .uv_offset = {1, 0}}), 1.0 / 8, 1e-3);
}

TEST_F(Binding, UnwrittenPixelsShow) {
  gpu::Shader shader = load(
      "a.frag",
      "#version 330\nout vec4 o; void main() { if (gl_FragCoord.x < 1) discard; o = vec4(0); }");
  EXPECT_TRUE(std::isnan(shader.draw(patterned()).at(0, 0)[0]));
  EXPECT_EQ(shader.draw(patterned(), {.format = Format::rgba8, .poison = {0, 1, 0, 1}}).at(0, 0),
            (Rgba{0, 1, 0, 1}));
}

}  // namespace
}  // namespace pixref::test
