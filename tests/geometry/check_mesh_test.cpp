// Whole checks, of the built-in shader and of users' vertex shaders.

#include "parity/geometry/check_mesh.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/text.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/shots.h"

namespace pixref::parity {
namespace {

using Words = std::vector<std::string>;

CheckOptions quick(const char* profile = "desktop") {
  return {.inputs = {.size = Size{83, 61}}, .profile = find_profile(profile), .pictures = true};
}

class CheckMeshOnDevice : public testing::Test {
 protected:
  Result builtin(const char* chain, const Words& settings, const MeshChoice& choice = {"@torus"}) {
    return check_mesh(device, Chain(chain, settings), choice, options);
  }

  /// `body` turns `p`, the position, into gl_Position.
  Result user(const std::string& body, const Words& settings, const MeshChoice& choice = {}) {
    const std::string source =
        "#version 330\nin vec3 position;\nuniform mat4 model, view, projection;\n"
        "vec4 snap(vec4 p, float grid) { return vec4(round(p.xyz / grid) * grid, p.w); }\n"
        "void main() { vec4 p = vec4(position, 1); " +
        body + " }\n";
    gpu::Shader shader(device, {folder.write("snap.vert", source)});
    const UserVertexStage stage = UserVertexStage::of(shader, {});
    return check_mesh(device, Chain("vertex-snap", settings), choice, options, &stage);
  }

  /// `statement` changes `p` in object space.
  Result object_space(const std::string& statement, const Words& settings,
                      const MeshChoice& choice = {}) {
    return user(statement + "; gl_Position = projection * view * model * p;", settings, choice);
  }

  static void expect(const Result& result, Verdict verdict, const char* words = "") {
    const std::string text = join(describe(result), "\n");
    EXPECT_EQ(to_string(result.verdict), to_string(verdict)) << text;
    EXPECT_TRUE(text.contains(words)) << text;
  }

  gpu::Device device;
  CheckOptions options = quick(device.info().subpixel_bits < 8 ? "lax" : "desktop");
  test::ScratchFolder folder;
};

TEST_F(CheckMeshOnDevice, TheBuiltinShaderPassesAloneAndInAChain) {
  expect(builtin("vertex-snap", {}, {}), Verdict::pass, "18 pictures");
  expect(builtin("vertex-snap+dof-disc+dither", {"grid=0.2"}), Verdict::pass, "8 pictures");
  expect(builtin("vertex-snap", {}, {"@cube", "@noise"}), Verdict::pass, "moves no vertex");
}

TEST_F(CheckMeshOnDevice, NothingCertainlyCoveredIsInconclusive) {
  expect(builtin("vertex-snap", {"grid=100"}), Verdict::inconclusive, "certainly covered");
  expect(builtin("vertex-snap", {"camera=0,0,5", "target=0,0,9"}), Verdict::inconclusive);
}

TEST_F(CheckMeshOnDevice, RightShadersPassByAnyRoute) {
  expect(object_space("p = snap(p, 0.1)", {"grid=0.1"}), Verdict::pass);
  expect(object_space("p.xyz = floor(p.xyz * 10.0 + 0.5) / 10.0", {"grid=0.1"}), Verdict::pass);
  expect(object_space("p = inverse(model) * snap(model * p, 0.1)", {"grid=0.1", "space=world"}),
         Verdict::pass);
  expect(user("p = projection * view * model * p; vec2 cells = vec2(320, 240);"
              "vec2 at = floor((p.xy / p.w * 0.5 + 0.5) * cells) / cells;"
              "gl_Position = vec4((at * 2.0 - 1.0) * p.w, p.zw);",
              {"space=screen", "rounding=floor"}),
         Verdict::pass);
}

TEST_F(CheckMeshOnDevice, RoundAtATiePassesAsUndecided) {
  expect(object_space("p = snap(p, 0.2)", {"grid=0.2"}, {"@cube"}), Verdict::pass,
         "48 are undecided");
}

TEST_F(CheckMeshOnDevice, TheWrongSpaceRoundingOrGridFails) {
  const Result world =
      user("gl_Position = projection * view * snap(model * p, 0.1);", {"grid=0.1"});
  expect(world, Verdict::mismatch, "matches space=world");
  EXPECT_TRUE(world.pictures && world.shown);
  EXPECT_TRUE(world.reproduce.ends_with("--against vertex-snap -p grid=0.1 --input @torus"));
  expect(object_space("p.xyz = floor(p.xyz / 0.1) * 0.1", {"grid=0.1"}), Verdict::mismatch,
         "matches rounding=floor");
  expect(object_space("p = snap(p, 0.101)", {"grid=0.1"}), Verdict::mismatch, "matches grid=0.101");
}

TEST_F(CheckMeshOnDevice, SnappingWFailsOnlyWhereItMovesW) {
  expect(object_space("p = round(p / 0.1) * 0.1", {"grid=0.1"}), Verdict::pass);
  const Result result = object_space("p = round(p / 0.3) * 0.3", {"grid=0.3"});
  expect(result, Verdict::mismatch, "from 1 to 0.9");
  EXPECT_EQ(to_string(result.cause.value().kind), "snapped-w");
}

TEST_F(CheckMeshOnDevice, AShaderThatDoesNotSnapNeverPasses) {
  expect(object_space("", {}), Verdict::mismatch, "does not snap");
  expect(object_space("", {}, {"@cube"}), Verdict::inconclusive, "moves no vertex");
}

TEST_F(CheckMeshOnDevice, TheCpuAndTheDeviceRenderAlike) {
  const Mesh mesh = load_mesh({"@sphere"}).mesh;
  const Shot shot = test::shot_of(mesh, {"grid=0.3", "camera=0,0,4"});
  for (const Format format : {Format::rgba8, Format::srgb8, Format::rgba32f}) {
    const Inputs on_cpu = render_mesh(mesh, shot, format);
    const Inputs on_gpu = render_mesh(mesh, shot, format, &device);
    EXPECT_NEAR(on_cpu.depth.at(50, 33)[0], 4 - 0.9, 1e-4);
    EXPECT_NEAR(on_gpu.depth.at(50, 33)[0], 4 - 0.9, 1e-4);
    EXPECT_NEAR(on_cpu.color.at(40, 25)[1], on_gpu.color.at(40, 25)[1], 0.02);
  }
}

TEST(CheckMeshOnMesa, SoftpipeIsJudgedUnderLaxOnly) {
  gpu::Device softpipe("softpipe");
  const Chain chain("vertex-snap");
  EXPECT_EQ(check_mesh(softpipe, chain, {}, quick("lax")).verdict, Verdict::pass);
  const Result result = guarded("", [&] { return check_mesh(softpipe, chain, {}, quick()); });
  EXPECT_EQ(result.verdict, Verdict::unsupported);
  EXPECT_TRUE(result.message.contains("4 sub-pixel bits")) << result.message;
}

TEST(MeshChoice, TellsMeshesFromTextures) {
  const MeshChoice choice = MeshChoice::from("", {"skin.png", "Cow.OBJ"});
  EXPECT_EQ(choice.mesh, "Cow.OBJ");
  EXPECT_EQ(choice.texture, "skin.png");
  EXPECT_THROW(MeshChoice::from("@cube", {"@torus"}), InputError);
  EXPECT_THROW(load_mesh({"@scene", "@noise"}), InputError);
}

}  // namespace
}  // namespace pixref::parity
