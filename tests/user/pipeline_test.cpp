#include "tests/user/fixture.h"

namespace pixref::test {
namespace {

class Pipeline : public UserShader {
 protected:
  void SetUp() override {
    folder.write("add.frag", glsl330("uniform float k;", "texture(tex, uv) + k"));
    folder.write("shift.frag", glsl330("uniform vec2 step;", "texture(tex, uv + step)"));
    folder.write("subtract.frag",
                 glsl330("uniform sampler2D other;", "texture(tex, uv) - texture(other, uv)"));
  }
};

TEST_F(Pipeline, FilesAreChainedAndSetPassByPass) {
  gpu::Shader shader(device, {folder / "shift.frag", folder / "shift.frag"});
  EXPECT_EQ(shader.draws(), 2);
  EXPECT_TRUE(
      shows(shader.draw(patterned(), {.uniforms = {"step=0,1/height"}}), pattern_below(-2)));
  EXPECT_TRUE(shows(shader.draw(patterned(), {.uniforms = {"0:step=0,0", "1:step=0,-0.2"}}),
                    pattern_below(1)));
  EXPECT_TRUE(refused([&] { shader.draw(patterned(), {.uniforms = {"2:step=0,0"}}); },
                      {"unknown pass '2'"}));
}

TEST_F(Pipeline, PassesMayDifferInContextAndOrigin) {
  const auto es = folder.write("es.frag",
                               "precision mediump float; uniform sampler2D s; varying vec2 v;\n"
                               "void main() { gl_FragColor = texture2D(s, v); }");
  const auto godot = folder.write("a.gdshader", "shader_type canvas_item;");
  EXPECT_TRUE(shows(gpu::Shader(device, {folder / "shift.frag", es, godot})
                        .draw(patterned(), {.uniforms = {"step=0,0.2"}}),
                    pattern_below(-1)));
}

TEST_F(Pipeline, RepeatsCountAndSamplersReachBack) {
  gpu::Shader shader = load("p.toml", R"(
    [[pass]]
    name = "sum"
    shader = "add.frag"
    repeat = 4
    uniforms = { k = "10 * iteration + iteration % 2" }
    [[pass]]
    shader = "subtract.frag"
    samplers = { tex = "sum", other = "input" })");
  EXPECT_EQ(shader.draws(), 5);
  EXPECT_TRUE(shows(shader.draw(patterned()), flat({62, 62, 62, 62})));
  EXPECT_TRUE(shows(shader.draw(patterned(), {.uniforms = {"k=1"}}), flat({4, 4, 4, 4})));
}

TEST_F(Pipeline, ScaleRoundsUpAndBlendingStartsFromAnEarlierPass) {
  folder.write("size.frag", glsl330("", "vec4(textureSize(tex, 0), 0, 1)"));
  const Image image = draw("p.toml", R"(
    [[pass]]
    shader = "size.frag"
    scale = 0.5
    [[pass]]
    shader = "size.frag"
    blend = "add"
    onto = "input")");
  EXPECT_TRUE(shows(image, [](int x, int y) {
    const auto [r, g, b, a] = pattern(x, y);
    return Rgba{r + 4, g + 3, b, a};
  }));
}

TEST_F(Pipeline, FormatsBetweenPassesClamp) {
  const std::string second = "\n[[pass]]\nshader = 'add.frag'\nuniforms.k = 0";
  const std::string first = "[[pass]]\nshader = 'add.frag'\nuniforms.k = 5\n";
  EXPECT_TRUE(shows(draw("p.toml", first + "format = 'rgba8'" + second), flat({1, 1, 1, 1})));
  EXPECT_TRUE(
      shows(load("p.toml", first + second).draw(patterned(), {.intermediate = Format::rgba16}),
            flat({1, 1, 1, 1})));
}

TEST_F(Pipeline, TheOriginMayBeTheTopLeft) {
  EXPECT_TRUE(
      shows(draw("p.toml",
                 "origin = 'top-left'\n[[pass]]\nshader = 'shift.frag'\nuniforms.step = [0, 0.2]"),
            pattern_below(1)));
}

TEST_F(Pipeline, MistakesAreReportedWithTheirLine) {
  const std::vector<std::array<std::string, 2>> cases = {
      {"repaet = 2", "did you mean 'repeat'"},
      {"repeat = 0", "whole number"},
      {"scale = '1'", "scale"},
      {"blend = 'plus'", "add"},
      {"uniforms.kk = 1", "did you mean 'k'"},
      {"samplers.tex = 'later'", "later"},
      {"vertex = \"C:\\temp\\new.vert\"", "backslash"},
      {"onto = 'input'", "blend"},
      {"= 1", ""}};
  for (const auto& [line, words] : cases) {
    EXPECT_TRUE(refused([&] { draw("p.toml", "[[pass]]\nshader = 'add.frag'\n" + line); },
                        {"p.toml:3", words}))
        << line;
  }
}

}  // namespace
}  // namespace pixref::test
