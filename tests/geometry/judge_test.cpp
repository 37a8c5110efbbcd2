// The two stages of the judge, and the rasterizer against the driver.

#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "core/text.h"
#include "gpu/geometry/mesh_renderer.h"
#include "parity/geometry/picture.h"
#include "parity/geometry/vertex_cause.h"
#include "parity/geometry/vertices.h"
#include "parity/verdict.h"
#include "rasterizer/generated.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/vertex_stage.h"
#include "tests/support/shots.h"

namespace pixref::parity {
namespace {

using rasterizer::generated_mesh;
using rasterizer::shade_vertices;
using test::shot_of;
using test::Soup;
using Words = std::vector<std::string>;

const Profile& desktop() { return find_profile("desktop"); }
/// The strictest profile that a device claims to meet.
const Profile& profile_for(const gpu::Device& device) {
  return device.info().subpixel_bits >= desktop().subpixel_bits ? desktop() : find_profile("lax");
}

Words moved(Words settings) {
  settings.insert(settings.begin(),
                  {"rotation=20,30,5", "position=0.3,-0.1,0.2", "scale=1.2,1,0.9"});
  return settings;
}

Frame draw_on_cpu(const Mesh& mesh, std::span<const ShadedVertex> shaded, const Shot& shot,
                  Format format = Format::rgba32f) {
  Frame frame = rasterizer::blank_frame(shot.size, format);
  rasterizer::Rasterizer().draw(mesh, shaded, shot, frame);
  return frame;
}

/// How many colours and depths are outside their bounds.
int64_t faults(const Mesh& mesh, std::span<const ShadedVertex> shaded, const Shot& shot,
               const Frame& frame, const Profile& profile = desktop()) {
  const PictureBounds bounds = bound_picture(mesh, shaded, shot, frame, profile);
  return judge(frame.color, bounds.color).outside + judge(frame.depth, bounds.depth).outside;
}

// ---- Correct work passes ----

TEST(GeometryOnDevice, CoverageOfRandomTrianglesIsIdenticalToTheDrivers) {
  gpu::Device device;
  if (device.info().subpixel_bits != 8) device = gpu::Device("llvmpipe");
  gpu::MeshRenderer renderer(device);
  const Shot shot{.size = {128, 64}};
  std::mt19937 random(1);
  for (int i = 0; i < 1200; ++i) {
    const Soup triangle = test::random_triangle(random, i % 3 == 0 ? 128 : 0);
    renderer.load(triangle.mesh);
    ASSERT_TRUE(renderer.draw(triangle.shaded, shot, Format::rgba8).color ==
                draw_on_cpu(triangle.mesh, triangle.shaded, shot, Format::rgba8).color)
        << "triangle " << i;
  }
}

class GeometryOnDeviceTest : public testing::Test {
 protected:
  /// Both stages, on the device and on the CPU.
  void expect_pass(const Mesh& mesh, const Words& settings, Format format = Format::rgba32f) {
    SCOPED_TRACE(join(settings, " "));
    const Shot shot = shot_of(mesh, settings);
    renderer.load(mesh);
    const std::vector<ShadedVertex> on_gpu = renderer.capture(shot);
    const std::vector<ShadedVertex> on_cpu = shade_vertices(mesh, shot);
    for (const auto* shaded : {&on_gpu, &on_cpu}) {
      EXPECT_EQ(judge_positions(mesh, shot, *shaded).misplaced, 0);
      EXPECT_EQ(find_wrong_attribute(mesh, shot, *shaded), std::nullopt);
    }
    EXPECT_EQ(faults(mesh, on_gpu, shot, renderer.draw(shot, format), profile_for(device)), 0);
    EXPECT_EQ(faults(mesh, on_cpu, shot, rasterizer::draw(mesh, shot)), 0);
  }

  gpu::Device device;
  gpu::MeshRenderer renderer{device};
};

TEST_F(GeometryOnDeviceTest, PassesInEverySpaceAndRounding) {
  const Mesh mesh = generated_mesh("@torus");
  for (const char* space : {"space=object", "space=world", "space=view", "space=screen"}) {
    for (const char* rounding : {"rounding=half-away", "rounding=half-even", "rounding=floor"}) {
      expect_pass(mesh, moved({space, rounding, "grid=0.2", "resolution=31,20"}));
    }
  }
}

TEST_F(GeometryOnDeviceTest, PassesInEveryFormat) {
  for (const Format format : kColorFormats) expect_pass(generated_mesh("@sphere"), {}, format);
}

TEST_F(GeometryOnDeviceTest, PassesWhereTrianglesAreClipped) {
  for (const char* mapping : {"mapping=perspective", "mapping=affine"}) {
    expect_pass(generated_mesh("@scene"), {mapping, "grid=0.1"});
    expect_pass(generated_mesh("@cube"), {mapping, "camera=0.3,0.2,0.4", "fov=120", "near=0.1"});
    expect_pass(generated_mesh("@torus"),
                {mapping, "camera=0,0.3,1.6", "near=0.4", "far=2.3", "texture-filter=nearest"});
  }
}

TEST_F(GeometryOnDeviceTest, PassesAtTiesAndAtExtremeScales) {
  const Mesh cube = generated_mesh("@cube");
  expect_pass(cube, {"grid=1"});
  expect_pass(cube, {"grid=0.1", "rounding=floor"});
  const Mesh torus = generated_mesh("@torus");
  expect_pass(torus, {"grid=1e-9"});
  expect_pass(torus, {"scale=1e-5", "space=world", "grid=1e-6"});
  expect_pass(torus, {"position=900,-700,500", "space=world", "cull=back"});
}

TEST_F(GeometryOnDeviceTest, PassesOnRandomSoups) {
  std::mt19937 random(5);
  const auto any = [&](float reach) { return test::uniform(random, -reach, reach); };
  for (int round = 0; round < 24; ++round) {
    std::vector<ShadedVertex> vertices(30);
    for (ShadedVertex& vertex : vertices) {
      const float w = 1.5F + any(2);
      vertex = {{any(2), any(2), 1.1F * w - 0.42F, w},
                glm::vec3(any(0.5F), any(0.5F), any(0.5F)) + 0.5F,
                {any(2), any(2)}};
    }
    Soup soup(vertices);
    soup.mesh.textures = generated_mesh("@cube").textures;
    soup.mesh.parts = {{0, 5, 0}, {5, 5, kNoTexture}};
    const Shot shot{.size = {53, 41},
                    .mapping = static_cast<Shot::Mapping>(round % 2),
                    .cull = static_cast<Shot::Cull>(round % 3),
                    .filter = static_cast<Shot::Filter>(round / 12)};
    renderer.load(soup.mesh);
    EXPECT_EQ(faults(soup.mesh, vertices, shot, renderer.draw(vertices, shot, Format::rgba32f),
                     profile_for(device)),
              0)
        << round;
    EXPECT_EQ(faults(soup.mesh, vertices, shot, draw_on_cpu(soup.mesh, vertices, shot)), 0)
        << round;
  }
}

// ---- Wrong vertices fail ----

/// Why a shader that follows `actual` fails against `expected`; empty if it passes.
std::string cause_of(const Words& expected, const Words& actual) {
  const Mesh mesh = generated_mesh("@torus");
  const Shot shot = shot_of(mesh, moved(expected));
  const std::vector<ShadedVertex> shaded = shade_vertices(mesh, shot_of(mesh, moved(actual)));
  if (judge_positions(mesh, shot, shaded).misplaced == 0) return "";
  return explain_positions(mesh, shot, shaded).text;
}

TEST(VertexJudge, NamesTheWrongSpaceRoundingOrGrid) {
  const Words spaces = {"space=object", "space=world", "space=view", "space=screen"};
  for (const std::string& expected : spaces) {
    for (const std::string& actual : spaces) {
      EXPECT_EQ(cause_of({expected}, {actual}), expected == actual ? "" : "matches " + actual);
    }
    EXPECT_EQ(cause_of({expected}, {expected, "rounding=floor"}), "matches rounding=floor");
    EXPECT_TRUE(cause_of({expected}, {"grid=0"}).contains("does not snap"));
  }
  EXPECT_EQ(cause_of({"grid=0.1"}, {"grid=0.101"}), "matches grid=0.101");
  EXPECT_EQ(cause_of({"grid=0.1"}, {"grid=0.10002"}), "matches grid=0.10002");
  EXPECT_EQ(cause_of({}, {"grid=0.25", "space=world"}), "matches space=world grid=0.25");
  EXPECT_EQ(cause_of({"space=screen"}, {"space=screen", "resolution=160,120"}),
            "matches resolution=160,120");
  EXPECT_TRUE(cause_of({}, {"fov=37"}).starts_with("unknown"));
}

TEST(VertexJudge, LetsATieGoEitherWayButNoFarther) {
  const Mesh cube = generated_mesh("@cube");
  const Shot shot = shot_of(cube, {"grid=1"});
  const VertexJudgement found = judge_positions(
      cube, shot, shade_vertices(cube, shot_of(cube, {"grid=1", "rounding=half-even"})));
  EXPECT_EQ(found.misplaced, 0);
  EXPECT_EQ(found.undecided, 24);
  EXPECT_EQ(judge_positions(cube, shot, shade_vertices(cube, shot_of(cube, {"grid=0"}))).misplaced,
            24);
}

TEST(VertexJudge, CatchesOneBadVertex) {
  const Mesh mesh = generated_mesh("@sphere");
  for (const char* space : {"space=object", "space=screen"}) {
    const Shot shot = shot_of(mesh, {space});
    for (int component = 0; component < 4; ++component) {
      for (const float error : {1e-4F, std::nanf("")}) {
        std::vector<ShadedVertex> shaded = shade_vertices(mesh, shot);
        shaded[77].position[component] += error;
        const VertexJudgement found = judge_positions(mesh, shot, shaded);
        ASSERT_EQ(found.misplaced, 1) << space << ' ' << component << ' ' << error;
        EXPECT_EQ(found.worst->index, 77);
      }
    }
    std::vector<ShadedVertex> shaded = shade_vertices(mesh, shot);
    shaded[9].color.g += 1e-4F;
    EXPECT_EQ(find_wrong_attribute(mesh, shot, shaded), 9);
  }
}

// ---- Wrong pictures fail ----

TEST(PictureJudge, CatchesFaultsOfARasterizer) {
  using Vertices = std::vector<ShadedVertex>;
  const Mesh mesh = generated_mesh("@torus");
  const Shot shot = shot_of(mesh, {"grid=0.3"});
  const Vertices shaded = shade_vertices(mesh, shot);
  const auto caught = [&](const std::function<void(Shot&, ShadedVertex&)>& fault) {
    Shot wrong = shot;
    Vertices vertices = shaded;
    for (ShadedVertex& vertex : vertices) fault(wrong, vertex);
    return faults(mesh, shaded, shot, draw_on_cpu(mesh, vertices, wrong)) > 0;
  };
  EXPECT_FALSE(caught([](Shot&, ShadedVertex&) {}));
  EXPECT_TRUE(caught([](Shot& s, ShadedVertex&) { s.mapping = Shot::Mapping::affine; }));
  EXPECT_TRUE(caught([](Shot& s, ShadedVertex&) { s.filter = Shot::Filter::nearest; }));
  EXPECT_TRUE(caught([](Shot& s, ShadedVertex&) { s.cull = Shot::Cull::front; }));
  EXPECT_TRUE(caught([](Shot&, ShadedVertex& v) { v.color *= 1.001F; }));
  EXPECT_TRUE(caught([](Shot&, ShadedVertex& v) { v.uv.x += 0.1F / 128; }));
  EXPECT_TRUE(caught([](Shot&, ShadedVertex& v) { v.position.z += 1e-4F * v.position.w; }));
  EXPECT_TRUE(caught([](Shot& s, ShadedVertex& v) {
    v.position.x += v.position.w * (2.0F / s.size.width) / 100;  // A hundredth of a pixel.
  }));
}

/// A square over the middle of the view, cut along a diagonal that runs through pixel centres.
std::vector<ShadedVertex> square(glm::vec3 color, float z) {
  std::vector<ShadedVertex> vertices;
  for (const glm::vec2 at : {glm::vec2(-1, -1), {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}}) {
    vertices.push_back({{at / 2.0F, z, 1}, color});
  }
  return vertices;
}

TEST(PictureJudge, CatchesOnePixelOfACrackOrASpill) {
  const Soup soup(square({1, 0, 0}, 0));
  const Shot shot{.size = {8, 8}};
  Frame frame = draw_on_cpu(soup.mesh, soup.shaded, shot);
  EXPECT_EQ(bound_picture(soup.mesh, soup.shaded, shot, frame, desktop()).certain, 16);
  frame.color.set(3, 4, {0, 0, 0, 1});
  frame.depth.set(3, 4, {1});
  EXPECT_EQ(faults(soup.mesh, soup.shaded, shot, frame), 2);
  frame.color.set(1, 4, {1, 0, 0, 1});
  EXPECT_EQ(faults(soup.mesh, soup.shaded, shot, frame), 3);
}

TEST(PictureJudge, AcceptsEitherOfTwoCoplanarSurfacesButNoBlend) {
  const auto accepts = [](float second_z, Rgba color) {
    std::vector<ShadedVertex> vertices = square({1, 0, 0}, 0);
    for (const ShadedVertex& vertex : square({0, 0, 1}, second_z)) vertices.push_back(vertex);
    const Soup soup(vertices);
    const Shot shot{.size = {8, 8}};
    Frame frame = draw_on_cpu(soup.mesh, vertices, shot);
    frame.color.set(2, 3, color);
    return faults(soup.mesh, vertices, shot, frame) == 0;
  };
  EXPECT_TRUE(accepts(1e-7F, {1, 0, 0, 1}));
  EXPECT_TRUE(accepts(1e-7F, {0, 0, 1, 1}));
  EXPECT_FALSE(accepts(1e-7F, {0.5F, 0, 0.5F, 1}));
  EXPECT_FALSE(accepts(1e-4F, {0, 0, 1, 1}));
}

}  // namespace
}  // namespace pixref::parity
