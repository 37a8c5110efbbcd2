#include "tests/user/fixture.h"

namespace pixref::test {
namespace {

using Glsl = UserShader;
using gpu::Precision;

TEST_F(Glsl, EveryDesktopVersionDraws) {
  for (const char* version : {"110", "120"}) {
    const std::string text = formatted("#version {}\n", version) + R"(
      uniform sampler2D picture; varying vec2 where;
      void main() { gl_FragColor = texture2D(picture, where); })";
    EXPECT_TRUE(shows(draw("a.frag", text), pattern)) << version;
  }
  for (const char* version :
       {"130", "140", "150", "330 core", "400", "420", "450 compatibility", "460"}) {
    const std::string text = formatted("#version {}\n", version) + R"(
      uniform sampler2D picture; in vec2 where; out vec4 result;
      void main() { result = texture(picture, where); })";
    EXPECT_TRUE(shows(draw("a.frag", text), pattern)) << version;
  }
}

TEST_F(Glsl, UvAndPixelsStartAtTheBottomLeft) {
  EXPECT_TRUE(
      shows(draw("a.frag", glsl330("", "texture(tex, uv + vec2(0, 0.2))")), pattern_below(-1)));
  EXPECT_TRUE(shows(draw("a.frag", glsl330("", "vec4(gl_FragCoord.xy, 0, 1)")),
                    [](int x, int y) { return Rgba{x + 0.5F, 4.5F - y, 0, 1}; }));
}

TEST_F(Glsl, FixedFunctionInputsAreSupplied) {
  const std::string fragment = R"(uniform sampler2D texture;
    void main() { gl_FragData[0] = gl_Color * texture2D(texture, gl_TexCoord[0].st); })";
  EXPECT_TRUE(shows(draw("a.frag", fragment), pattern));
  EXPECT_TRUE(refused([&] { draw("a.frag", "void main() { gl_FragColor = gl_TexCoord[1]; }"); },
                      {"gl_TexCoord[1]"}));
  folder.write("b.vert", R"(void main() {
    gl_TexCoord[0] = gl_TextureMatrix[0] * gl_MultiTexCoord0 + vec4(0.0, 0.2, 0.0, 0.0);
    gl_FrontColor = gl_Color; gl_Position = ftransform(); })");
  EXPECT_TRUE(shows(draw("b.frag", fragment), pattern_below(-1)));
}

TEST_F(Glsl, VaryingsMayHaveLocationsAndBlocks) {
  EXPECT_TRUE(shows(draw("a.frag", R"(#version 450
    layout(location = 3) in vec2 st; layout(binding = 2) uniform sampler2D s; layout(location = 0) out vec4 o;
    void main() { o = texture(s, st); })"),
                    pattern));
  EXPECT_TRUE(shows(draw("b.frag", R"(#version 330
    in Data { vec3 unused; vec2 texCoord; } data; uniform sampler2D s; out vec4 o;
    void main() { o = texture(s, data.texCoord); })"),
                    pattern));
}

TEST_F(Glsl, TheOutputIsLocationZeroOrTheEntry) {
  const std::string text = R"(#version 330
    layout(location = 1) out vec3 bright; layout(location = 0) out vec4 color;
    void main() { color = vec4(0.25); bright = vec3(2); })";
  EXPECT_TRUE(shows(draw("a.frag", text), flat({0.25, 0.25, 0.25, 0.25})));
  options.read.entry = "bright";
  EXPECT_TRUE(shows(draw("a.frag", text), flat({2, 2, 2, 1})));
}

TEST_F(Glsl, VertexStagesMayWorkFromTheVertexIndex) {
  for (const char* corner :
       {"2 * ivec2(gl_VertexID & 1, gl_VertexID >> 1)", "ivec2(gl_VertexID & 1, gl_VertexID >> 1)",
        "ivec2(0x2C >> gl_VertexID, 0x32 >> gl_VertexID) & 1"}) {
    folder.write("a.vert", formatted("#version 330\nout vec2 uv; void main() {{ uv = vec2({}); "
                                     "gl_Position = vec4(2 * uv - 1, 0, 1); }}",
                                     corner));
    EXPECT_TRUE(shows(draw("a.frag", glsl330("", "texture(tex, uv)")), pattern)) << corner;
  }
}

TEST_F(Glsl, OneFileMayHoldBothStages) {
  EXPECT_TRUE(shows(draw("a.glsl", R"(varying vec2 p;
    #if defined(VERTEX)
    attribute vec2 corner; void main() { p = corner * 0.5 + vec2(0.5, 0.7); gl_Position = vec4(corner, 0, 1); }
    #elif defined(FRAGMENT)
    uniform sampler2D s; void main() { gl_FragColor = texture2D(s, p); }
    #endif)"),
                    pattern_below(-1)));
}

TEST_F(Glsl, AVertexStageTransformsAMesh) {
  for (const char* header : {"#version 330\n", "#version 300 es\n"}) {
    gpu::Shader shader = load("a.vert", header + std::string(R"(
      in vec3 aPos; uniform mat4 model, view, projection; uniform float lift;
      void main() { gl_Position = projection * view * model * vec4(aPos + vec3(0, lift, 0), 1); })"));
    const std::vector<std::array<float, 3>> positions = {{1, 2, 3}, {0, 0, 0}};
    const gpu::Vertices vertices{.positions = positions,
                                 .model = {2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1},
                                 .view = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5, 0, 0, 1},
                                 .projection = {3, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1},
                                 .viewport = kSize};
    EXPECT_EQ(shader.transform(vertices, {.uniforms = {"lift=1"}}),
              (std::vector<std::array<float, 4>>{{21, 6, 6, 1}, {15, 2, 0, 1}}));
    EXPECT_TRUE(refused([&] { shader.draw(patterned()); }, {"only a vertex stage"}));
  }
}

TEST_F(Glsl, ComputeStagesReadImagesAndSamplers) {
  const std::string start =
      "layout(local_size_x = 4, local_size_y = 4) in;\n#define P ivec2(gl_GlobalInvocationID)\n";
  for (const char* header : {"#version 430\n", "#version 310 es\nprecision highp image2D;\n"}) {
    EXPECT_TRUE(shows(draw("a.comp", header + start + R"(
      layout(rgba8, binding = 1) readonly uniform image2D from; layout(rgba8, binding = 0) writeonly uniform image2D to;
      void main() { imageStore(to, P, imageLoad(from, ivec2(P.x, min(P.y + 1, 4)))); })"),
                      pattern_below(-1)));
  }
  EXPECT_TRUE(shows(draw("b.comp", "#version 430\n" + start +
                                       R"(uniform sampler2D s; writeonly uniform image2D to;
      void main() { imageStore(to, P, texelFetch(s, P, 0)); })"),
                    pattern));
  EXPECT_TRUE(
      shows(draw("c.comp", "#version 430\n" + start + R"(layout(rgba32f) uniform image2D both;
      void main() { imageStore(both, P, imageLoad(both, P)); })"),
            pattern));
}

TEST_F(Glsl, EsIsPromotedUnlessAskedForAsWritten) {
  gpu::Shader shader = load("a.frag", R"(precision mediump float; uniform float big;
    void main() { gl_FragColor = vec4(big); gl_FragColor += gl_FragCoord.x / 64.0;  })");
  EXPECT_EQ(shader.dialect(), "GLSL ES 100");
  EXPECT_TRUE(shader.has_reduced_precision());
  const auto exact = [](int x, int) {
    const float v = 1024 + (x + 0.5F) / 64;
    return Rgba{v, v, v, v};
  };
  EXPECT_TRUE(shows(shader.draw(patterned(), {.uniforms = {"big=1024"}}), exact));
  // Half floats are a whole number apart at 1024. A desktop GPU may ignore mediump.
  const Image written =
      shader.draw(patterned(), {.uniforms = {"big=1024"}, .precision = Precision::as_written});
  EXPECT_TRUE(device.info().name.contains("llvmpipe")
                  ? shows(written, flat({1024, 1024, 1024, 1024}))
                  : shows(written, exact, 0.2F));
}

TEST_F(Glsl, EsRulesApplyInAnEsContext) {
  EXPECT_TRUE(refused(
      [&] {
        load("a.frag",
             "#version 300 es\nprecision highp float;\nout vec4 o;\nvoid main() { o = vec4(1.0) * "
             "2; }");
      },
      {"a.frag:4", "GLSL ES 300"}));
}

TEST_F(Glsl, WebGlHabitsAreAccepted) {
  // No precision line, a sampler named texture, a global that starts from a uniform, a stray ;.
  EXPECT_TRUE(shows(draw("a.frag", R"(#extension GL_OES_standard_derivatives : enable
    uniform lowp sampler2D texture; uniform vec2 resolution; vec2 texel = 1.0 / resolution;
    void main() { gl_FragColor = texture2D(texture, gl_FragCoord.xy * texel); };)"),
                    pattern));
}

TEST_F(Glsl, ASamplerMayShareItsNameWithTheFunction) {
  EXPECT_TRUE(shows(draw("a.frag", R"(uniform sampler2D texture; uniform vec2 texOffset;
    void main() { gl_FragColor = texture(texture, gl_FragCoord.xy * texOffset); })"),
                    pattern));
}

TEST_F(Glsl, PlaceholdersAreFilledByDefines) {
  const std::string text = "\nconst int TAPS = ${TAPS}; void main() { gl_FragColor = vec4(TAPS); }";
  EXPECT_TRUE(refused([&] { load("a.frag", text); }, {"a.frag:2", "-D TAPS=VALUE"}));
  options.read.defines = {"TAPS=3"};
  EXPECT_TRUE(shows(draw("a.frag", text), flat({3, 3, 3, 3})));
}

TEST_F(Glsl, CodeWithNoVersionTakesTheLanguageThatCompiles) {
  gpu::Shader shader = load("a.frag", R"(#ifdef GL_ES
    precision mediump float;
    #endif
    void main() { gl_FragColor = vec4(0.25) * 2; })");
  EXPECT_EQ(shader.dialect(), "GLSL 120");
  EXPECT_TRUE(shows(shader.draw(patterned()), flat({0.5, 0.5, 0.5, 0.5})));
}

TEST_F(Glsl, IncludesAreFoundAndErrorsPointIntoThem) {
  folder.write("lib/half.glsl",
               "#pragma once\n#include \"../two.glsl\"\nfloat half_() { return 1.0 / TWO; }");
  folder.write("two.glsl", "#define TWO 2.0");
  options.read.include_paths = {
      gpu::dialects::parse_include_path("pkg/=" + (folder / "lib").string())};
  const std::string text = glsl330(
      "#include <pkg/half.glsl>\n#include \"lib/half.glsl\"\n#if 0\n#include \"absent\"\n#endif",
      "vec4(half_())");
  EXPECT_TRUE(shows(draw("a.frag", text), flat({0.5, 0.5, 0.5, 0.5})));
  EXPECT_EQ(load("a.frag", text).files().size(), 3U);

  folder.write("two.glsl", "/* one\n two */\nfloat f() { return oops; }\n#define TWO 2.0");
  EXPECT_TRUE(refused([&] { load("a.frag", text); }, {"two.glsl:3", "oops"}));
  EXPECT_TRUE(refused([&] { load("b.frag", glsl330("#include \"absent\"", "vec4(1)")); },
                      {"b.frag:3", "absent", "-I"}));
  EXPECT_TRUE(
      refused([&] { load("c.frag", glsl330("#include \"c.frag\"", "vec4(1)")); }, {"nested"}));
}

TEST_F(Glsl, FilesComeThroughTheGivenReader) {
  options.read.files = [](const std::filesystem::path& path) -> std::optional<std::string> {
    if (path == "old/a.frag") return glsl330("#include \"k.glsl\"", "vec4(K)");
    if (path == "old/k.glsl") return "#define K 3";
    return std::nullopt;
  };
  EXPECT_TRUE(
      shows(gpu::Shader(device, {"old/a.frag"}, options).draw(patterned()), flat({3, 3, 3, 3})));
}

TEST_F(Glsl, FilesAsEditorsSaveThemDrawTheSame) {
  const std::string text =
      "#version 330\r\n// caf\xC3\xA9\r\n#define ONE \\\r\n 1\r\nout vec4 o; void main() { o = "
      "vec4(ONE); }";
  EXPECT_TRUE(shows(draw("my sh\xC3\xA4"
                         "der.FRAG",
                         "\xEF\xBB\xBF" + text),
                    flat({1, 1, 1, 1})));
  std::string wide = "\xFF\xFE";
  for (const char c : text) wide += {c, '\0'};
  EXPECT_TRUE(shows(draw("wide.frag", wide), flat({1, 1, 1, 1})));
  EXPECT_TRUE(refused([&] { load("empty.frag", ""); }, {"no main"}));
  EXPECT_TRUE(refused([&] { load("cut.frag", "void main() { oops; }\nmediump"); }, {"cut.frag"}));
  EXPECT_TRUE(refused([&] { load("a.png", {"\x89PNG\0\0", 6}); }, {"not a text file"}));
}

TEST_F(Glsl, KeywordsAndDeadCodeAreReported) {
  const auto with = [&](const std::string& live, const std::string& dead) {
    return load("a.frag", glsl330("#ifndef GUARD\n#define GUARD\n#endif\n#ifdef FANCY\n#define K " +
                                      dead + "\n#else\n#define K " + live + "\n#endif",
                                  "vec4(K)"));
  };
  EXPECT_EQ(with("1", "2").keywords(), (std::vector<std::vector<std::string>>{{"", "FANCY"}}));
  EXPECT_EQ(with("1", "2").preprocessed(), with("1 // note", "3").preprocessed());
  EXPECT_NE(with("1", "2").preprocessed(), with("4", "2").preprocessed());
  options.read.defines = {"FANCY"};
  EXPECT_TRUE(shows(with("1", "2").draw(patterned()), flat({2, 2, 2, 2})));
}

TEST_F(Glsl, WhatIsUnsupportedIsRefusedWithTheReason) {
  EXPECT_TRUE(refused<CannotJudge>(
      [&] { load("a.frag", "#version 450\nlayout(set = 0, binding = 0) uniform sampler2D s;"); },
      {"a.frag:2", "Vulkan"}));
  EXPECT_TRUE(refused<CannotJudge>(
      [&] { draw("b.frag", glsl330("uniform sampler3D lut;", "texture(lut, vec3(uv, 0))")); },
      {"lut"}));
}

}  // namespace
}  // namespace pixref::test
