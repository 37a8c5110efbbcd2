#include "tests/user/fixture.h"

namespace pixref::test {
namespace {

using Engines = UserShader;

std::function<Rgba(int, int)> opaque(const std::function<Rgba(int, int)>& picture) {
  return [picture](int x, int y) {
    const auto [r, g, b, a] = picture(x, y);
    return Rgba{r, g, b, 1};
  };
}

TEST_F(Engines, RaylibSuppliesWhiteAndAMatrix) {
  folder.write("a.vs", R"(#version 330
    in vec3 vertexPosition; in vec2 vertexTexCoord; in vec4 vertexColor; uniform mat4 mvp;
    out vec2 fragTexCoord; out vec4 fragColor;
    void main() { fragTexCoord = vertexTexCoord; fragColor = vertexColor; gl_Position = mvp * vec4(vertexPosition, 1); })");
  for (const char* name : {"a.fs", "alone.fs"}) {
    gpu::Shader shader = load(name, R"(#version 330
      in vec2 fragTexCoord; in vec4 fragColor; uniform sampler2D texture0; uniform vec4 colDiffuse; out vec4 finalColor;
      void main() { finalColor = texture(texture0, fragTexCoord + vec2(0, 0.2)) * colDiffuse * fragColor; })");
    EXPECT_EQ(shader.dialect(), "raylib (GLSL 330)");
    EXPECT_TRUE(shows(shader.draw(patterned()), pattern_below(-1)));
  }
}

TEST_F(Engines, PixiStartsAtTheTopLeftAndPlacesItsQuadInPixels) {
  folder.write(
      "old.vert",
      R"(attribute vec2 aVertexPosition; uniform mat3 projectionMatrix; uniform vec4 inputSize, outputFrame;
    varying vec2 vTextureCoord;
    void main() { vec2 pixel = aVertexPosition * outputFrame.zw; vTextureCoord = pixel * inputSize.zw;
      gl_Position = vec4((projectionMatrix * vec3(pixel + outputFrame.xy, 1.0)).xy, 0.0, 1.0); })");
  gpu::Shader old =
      load("old.frag",
           R"(varying vec2 vTextureCoord; uniform sampler2D uSampler; uniform vec4 filterArea;
    void main() { gl_FragColor = texture2D(uSampler, vTextureCoord + vec2(0.0, 1.0 / filterArea.y)); })");
  EXPECT_TRUE(shows(old.draw(patterned()), pattern_below(1)));
  EXPECT_TRUE(old.premultiplied_alpha());
  EXPECT_TRUE(old.has_reduced_precision());
  EXPECT_TRUE(shows(
      draw(
          "new.frag",
          R"(in vec2 vTextureCoord; out vec4 finalColor; uniform sampler2D uTexture; uniform vec4 uInputSize;
    void main() { gl_FragColor = texture2D(uTexture, vTextureCoord + vec2(0.0, uInputSize.w)); })"),
      pattern_below(1)));
}

TEST_F(Engines, ShadertoyHasItsUniformsAndIsOpaque) {
  EXPECT_TRUE(shows(draw("a.glsl", R"(void mainImage(out vec4 color, in vec2 at) {
    color = texture(iChannel1, (at + vec2(0, 1)) / iChannelResolution[1].xy); })"),
                    opaque(pattern_below(-1))));
  gpu::Shader shader = load("b.glsl",
                            "void mainImage(out vec4 c, vec2 p) { c = vec4(iResolution.x + "
                            "iMouse.x, iTime, iFrame, 0); }");
  EXPECT_TRUE(shows(shader.draw(patterned(), {.time = 2}), flat({7, 2, 120, 1})));
}

TEST_F(Engines, AShadertoyBufferKeepsItsAlpha) {
  const auto buffer =
      folder.write("a.glsl", "void mainImage(out vec4 c, vec2 p) { c = vec4(0.25); }");
  const auto image = folder.write(
      "b.glsl",
      "void mainImage(out vec4 c, vec2 p) { c = texelFetch(iChannel0, ivec2(p), 0).aaaa; }");
  EXPECT_TRUE(
      shows(gpu::Shader(device, {buffer, image}).draw(patterned()), flat({0.25, 0.25, 0.25, 1})));
}

TEST_F(Engines, GodotStartsAtTheTopLeft) {
  EXPECT_TRUE(shows(draw("a.gdshader", R"(shader_type canvas_item;
    void fragment() { COLOR = texture(TEXTURE, UV + vec2(0, TEXTURE_PIXEL_SIZE.y)); })"),
                    pattern_below(1)));
  EXPECT_TRUE(shows(draw("b.gdshader",
                         "shader_type canvas_item; void fragment() { COLOR = vec4(FRAGCOORD.xy, "
                         "SCREEN_UV.y * 5.0, 1); }"),
                    [](int x, int y) { return Rgba{x + 0.5F, y + 0.5F, y + 0.5F, 1}; }));
}

TEST_F(Engines, GodotHintsVaryingsAndIncludesWork) {
  folder.write("lib/steps.gdshaderinc", "const float STEPS[2] = {0.0, 0.8};");
  gpu::Shader shader = load("effects/a.gdshader", R"(shader_type canvas_item;
    render_mode unshaded, blend_mix;
    #include "res://lib/steps.gdshaderinc"
    group_uniforms look;
    uniform sampler2D screen : hint_screen_texture, repeat_enable, filter_nearest;
    uniform sampler2D mask : hint_default_white;
    instance uniform float filter : hint_range(-1, 4.0, 0.1) = 1;
    varying vec2 moved;
    varying float lit;
    vec3 sample(vec2 at) { return texture(screen, at).rgb + dFdx(0.0); }
    void vertex() { moved = UV + vec2(0, STEPS[1] * filter); }
    void fragment() { lit = texture(mask, UV).r; COLOR.rgb = sample(moved) * lit; }
    void light() { LIGHT = vec4(lit); })");
  EXPECT_TRUE(shows(shader.draw(patterned()),
                    opaque([](int x, int y) { return pattern(x, (y + 4) % 5); })));
  EXPECT_TRUE(shows(shader.draw(patterned(), {.uniforms = {"filter=0"}}), opaque(pattern)));
  const auto bindings = shader.bindings(kSize);
  EXPECT_EQ(std::ranges::find(bindings, "filter", &gpu::Binding::name)->range,
            (std::array{-1.0, 4.0}));
}

TEST_F(Engines, GodotRefusesWhatItCannotRun) {
  EXPECT_TRUE(refused<CannotJudge>([&] { load("a.gdshader", "\nshader_type spatial;"); },
                                   {"a.gdshader:2", "spatial"}));
  EXPECT_TRUE(refused<CannotJudge>(
      [&] {
        load("a.shader",
             "shader_type canvas_item;\nvoid fragment() { COLOR = texture(SCREEN_TEXTURE, UV); }");
      },
      {"a.shader:2", "Godot 3"}));
  EXPECT_TRUE(refused(
      [&] { load("a.gdshader", "shader_type canvas_item;\nvoid fragment() {\nCOLOR = oops; }"); },
      {"a.gdshader:3", "oops"}));
}

TEST_F(Engines, AThreeModuleGivesCodeDefinesAndDefaults) {
  gpu::Shader shader = load("Tint.js", R"(import { Color, Vector2 } from 'three';
    const pattern = /['"`]/g, unused = 1;
    const GAIN = 4 / 2;
    export const Tint = {
      defines: { 'TAPS': 3 },
      uniforms: { tDiffuse: { value: null }, 'resolution': { value: new Vector2(1 / 1024, 1 / 512) },
                  tint: { value: new THREE.Color(0xff0000) }, m: { value: new Matrix3(1, 2, 3, 4, 5, 6, 7, 8, 9) } },
      vertexShader: /* glsl */`varying vec2 vUv;
        void main() { vUv = uv; gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0); }`,
      fragmentShader: `#include <common>
        uniform vec2 resolution; uniform vec3 tint; uniform mat3 m; varying vec2 vUv;
        void main() { gl_FragColor = vec4(tint.r * pow2(float(${GAIN})), resolution.y, m[0][1], TAPS); }`,
    };)");
  EXPECT_TRUE(shows(shader.draw(patterned()), flat({4, 0.2F, 4, 3})));
}

TEST_F(Engines, AnOldThreeModuleJoinsItsLines) {
  const auto module = [](const std::string& line) {
    return "THREE.Shift = {\nfragmentShader: [\n'uniform sampler2D tDiffuse; varying vec2 vUv;',\n"
           "THREE.ShaderChunk['common'],\n\"void main() {\",\n'" +
           line + "',\n'}'].join('\\n') };";
  };
  EXPECT_TRUE(
      shows(draw("a.js", module("gl_FragColor = texture2D(tDiffuse, vUv + vec2(0.0, 0.2));")),
            pattern_below(-1)));
  EXPECT_TRUE(
      shows(draw("a.js", module("gl_FragColor = LinearToGamma(vec4(0.25), float(GAMMA_FACTOR));")),
            flat({0.5, 0.5, 0.5, 0.25})));
  EXPECT_TRUE(refused([&] { load("a.js", module("oops = 1;")); }, {"a.js:6", "oops"}));
}

TEST_F(Engines, ThreeChunksComeFromTheProject) {
  const std::string text =
      "const a = { fragmentShader: `\n#include <rare>\nvoid main() { gl_FragColor = vec4(RARE); }` "
      "};";
  EXPECT_TRUE(refused<CannotJudge>([&] { load("src/a.js", text); }, {"a.js:2", "<rare>"}));
  folder.write("node_modules/three/src/renderers/shaders/ShaderChunk/rare.glsl.js",
               "export default /* glsl */`\n#define RARE 2\n`;");
  EXPECT_TRUE(shows(draw("src/a.js", text), flat({2, 2, 2, 2})));
}

TEST_F(Engines, PackedDepthIsNeverGuessed) {
  const std::string text =
      "const a = { fragmentShader: `\n#include <packing>\nuniform sampler2D tDepth;\n"
      "void main() { gl_FragColor = vec4(unpackRGBAToDepth(texture2D(tDepth, vec2(0)))); }` };";
  EXPECT_TRUE(refused<CannotJudge>([&] { load("a.js", text); }, {"a.js:4", "three.js itself"}));
  folder.write("packing.glsl.js",
               "export default `float unpackRGBAToDepth(vec4 v) { return v.a; }`;");
  EXPECT_TRUE(refused([&] { draw("a.js", text); }, {"sampler tDepth"}));
}

TEST_F(Engines, AThreeModuleIsNeverRun) {
  EXPECT_TRUE(
      refused<CannotJudge>([&] { load("a.js", "const a = {\nfragmentShader: `x ${build(3)}` };"); },
                           {"a.js:2", "build()"}));
  const std::string two =
      "const A = { fragmentShader: 'void main() { gl_FragColor = vec4(1); }' };\n"
      "const B = { fragmentShader: 'void main() { gl_FragColor = vec4(2); }' };";
  EXPECT_TRUE(refused([&] { load("b.js", two); }, {"--entry", "A, B"}));
  options.read.entry = "B";
  EXPECT_TRUE(shows(draw("b.js", two), flat({2, 2, 2, 2})));
}

TEST_F(Engines, ThreeReadsADepthBuffer) {
  EXPECT_TRUE(shows(draw("a.js", R"(const a = { fragmentShader: `
    #include <packing>
    uniform sampler2D tDepth; uniform float cameraNear, cameraFar; varying vec2 vUv;
    void main() { gl_FragColor = vec4(perspectiveDepthToViewZ(texture2D(tDepth, vUv).x, cameraNear, cameraFar)); }` };)"),
                    flat({-4, -4, -4, -4})));
}

}  // namespace
}  // namespace pixref::test
