#include "rasterizer/rasterizer.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "core/error.h"
#include "rasterizer/generated.h"
#include "rasterizer/vertex_stage.h"
#include "tests/support/shots.h"

namespace pixref::rasterizer {
namespace {

using test::shot_of;
using test::Soup;

Frame draw_soup(const Soup& soup, const Shot& shot) {
  Frame frame = blank_frame(shot.size, Format::rgba32f);
  Rasterizer().draw(soup.mesh, soup.shaded, shot, frame);
  return frame;
}

bool is_covered(const Frame& frame, int x, int y) { return frame.depth.row<float>(y)[x] < 1; }

/// How many of the triangles cover each pixel, when each is drawn alone.
std::vector<int> times_drawn(const Soup& soup, Size size) {
  std::vector<int> counts(size.pixels());
  for (auto first = soup.shaded.begin(); first != soup.shaded.end(); first += 3) {
    const Frame frame = draw_soup(Soup({first, first + 3}), {.size = size});
    const float* depths = frame.depth.row<float>(0).data();
    for (size_t i = 0; i < counts.size(); ++i) counts[i] += depths[i] < 1 ? 1 : 0;
  }
  return counts;
}

/// The coverage rule, in 64 bits and one pixel at a time.
bool covers(const Soup& triangle, Size size, int x, int row) {
  std::array<std::array<int64_t, 2>, 3> p{};
  for (int i = 0; i < 3; ++i) {
    const glm::vec4& at = triangle.shaded[i].position;
    p[i] = {std::lrint((at.x * size.width / 2 + size.width / 2.0F) * 256) - (256 * x + 128),
            std::lrint((at.y * size.height / 2 + size.height / 2.0F) * 256) -
                (256 * (size.height - 1 - row) + 128)};
  }
  const auto cross = [&](int i, int j) { return p[i][0] * p[j][1] - p[i][1] * p[j][0]; };
  const int64_t area = cross(0, 1) + cross(1, 2) + cross(2, 0);
  if (area < 0) std::swap(p[1], p[2]);
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    const bool owns_ties = p[j][1] < p[i][1] || (p[j][1] == p[i][1] && p[j][0] > p[i][0]);
    if (cross(i, j) < (owns_ties ? 0 : 1)) return false;
  }
  return area != 0;
}

TEST(Coverage, FollowsTheRuleUpToTheLargestImage) {
  std::mt19937 random(1);
  for (const auto& [size, count] :
       {std::pair{Size{70, 37}, 100}, {{kMaxImageSide, 3}, 4}, {{2, kMaxImageSide}, 4}}) {
    for (int i = 0; i < count; ++i) {
      const Soup triangle = test::random_triangle(random, i % 2 == 0 ? 0 : 4);
      const Frame frame = draw_soup(triangle, {.size = size});
      int wrong = 0;
      for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
          wrong += is_covered(frame, x, y) != covers(triangle, size, x, y) ? 1 : 0;
        }
      }
      ASSERT_EQ(wrong, 0) << to_string(size) << ", triangle " << i;
    }
  }
}

/// A sheet of quads whose corners `place` puts in clip space.
template <class Place>
Soup sheet(int side, const Place& place) {
  std::vector<glm::vec4> points;
  points.reserve((side + 1) * (side + 1));
  for (int i = 0; i < (side + 1) * (side + 1); ++i) {
    points.push_back(place(i % (side + 1), i / (side + 1)));
  }
  std::vector<ShadedVertex> vertices;
  for (int quad = 0; quad < side * side; ++quad) {
    const int first = quad + quad / side;
    for (const int step : {0, 1, side + 1, 1, side + 2, side + 1}) {
      vertices.push_back({points[first + step]});
    }
  }
  return Soup(vertices);
}

TEST(Coverage, SharedEdgesThroughPixelCentresDrawEachPixelOnce) {
  std::mt19937 random(2);
  const Soup soup = sheet(8, [&](int column, int row) {
    const auto centre = [&](int step) { return (8 * step - 16 + 0.5F + random() % 3) / 16 - 1; };
    return glm::vec4(centre(column), centre(row), 0, 1);
  });
  EXPECT_EQ(times_drawn(soup, {32, 32}), std::vector<int>(32 * 32, 1));
}

TEST(Coverage, SharedEdgesAcrossTheNearPlaneDrawEachPixelOnce) {
  constexpr Size kSize = {61, 47};
  constexpr float kNear = 1.3F;
  for (unsigned seed = 0; seed < 6; ++seed) {
    std::mt19937 random(seed);
    // A floor half a unit below the eye, from well behind it into the distance.
    const Soup soup = sheet(6, [&](int column, int row) {
      const float x = 5.0F * column - 15 + test::uniform(random, -0.9F, 0.9F);
      const float w = 2.5F * row - 3.7F + test::uniform(random, -0.6F, 0.6F);
      return glm::vec4(x, -0.5F, w - 2 * kNear, w);
    });
    const std::vector<int> counts = times_drawn(soup, kSize);
    for (int y = 0; y < kSize.height; ++y) {
      const float distance = 0.5F / (2 * (y + 0.5F) / kSize.height - 1);
      if (distance > 10) continue;  // The sheet's ragged far end.
      const auto row = counts.begin() + y * kSize.width;
      ASSERT_EQ(std::vector(row, row + kSize.width),
                std::vector(kSize.width, distance > kNear ? 1 : 0))
          << "seed " << seed << ", row " << y;
    }
  }
}

/// From w = 1 on the left of the view to w = 3 on its right, with red rising from 0 to 1.
Soup receding_wall(float near) {
  const auto corner = [near](float side, float up) {
    const float w = side < 0 ? 1 : 3;
    return ShadedVertex{{side * w, up * w, w - 2 * near, w}, {side < 0 ? 0 : 1, 0, 0}};
  };
  return Soup({corner(-1, -1), corner(1, -1), corner(1, 1),  //
               corner(-1, -1), corner(1, 1), corner(-1, 1)});
}

TEST(Interpolation, HasTheAnalyticValuesWhetherClippedOrNot) {
  for (const float near : {0.5F, 1.2F}) {
    const Soup wall = receding_wall(near);
    const Frame correct = draw_soup(wall, {.size = {80, 9}});
    const Frame affine = draw_soup(wall, {.size = {80, 9}, .mapping = Shot::Mapping::affine});
    for (int x = 0; x < 80; ++x) {
      const double t = (x + 0.5) / 80;
      const double inverse_w = (1 - t) + t / 3;
      ASSERT_EQ(is_covered(correct, x, 4), 1 / inverse_w > near) << x;
      if (!is_covered(correct, x, 4)) continue;
      EXPECT_NEAR(correct.color.at(x, 4)[0], t / 3 / inverse_w, 1e-5);
      EXPECT_NEAR(affine.color.at(x, 4)[0], t, 1e-5);
      EXPECT_NEAR(correct.depth.at(x, 4)[0], 1 - near * inverse_w, 1e-5);
    }
  }
}

/// Anticlockwise triangles that fill the view, each of one depth and one red.
Soup layers(const std::vector<std::pair<float, float>>& depths_and_reds) {
  std::vector<ShadedVertex> vertices;
  for (const auto& [z, red] : depths_and_reds) {
    for (const glm::vec2 at : {glm::vec2(-1, -1), {3, -1}, {-1, 3}}) {
      vertices.push_back({{at, z, 1}, {red, 0, 0}, (at + 1.0F) / 2.0F});
    }
  }
  return Soup(vertices);
}

TEST(DepthTest, KeepsTheNearestAndOfEqualsTheFirst) {
  const Soup soup = layers({{0.5F, 1}, {-0.5F, 2}, {-0.5F, 3}, {0, 4}, {-1.5F, 5}});
  EXPECT_EQ(draw_soup(soup, {.size = {5, 5}}).color.at(1, 3)[0], 2);
}

TEST(Culling, GoesByWinding) {
  Soup soup = layers({{0, 1}});
  const auto shows = [&](Shot::Cull cull) {
    return is_covered(draw_soup(soup, {.size = {4, 4}, .cull = cull}), 1, 1);
  };
  EXPECT_TRUE(shows(Shot::Cull::back) && shows(Shot::Cull::none) && !shows(Shot::Cull::front));
  std::swap(soup.shaded[0], soup.shaded[1]);
  EXPECT_TRUE(!shows(Shot::Cull::back) && shows(Shot::Cull::none) && shows(Shot::Cull::front));
}

TEST(Texture, IsFilteredAndRepeats) {
  Soup soup = layers({{0, 1}});
  soup.mesh.textures.emplace_back(Size{2, 1}, Format::rgba8, Rgba{0, 0, 0, 1});
  soup.mesh.textures[0].set(1, 0, {1, 1, 1, 1});
  soup.mesh.parts[0].texture = 0;
  const Frame linear = draw_soup(soup, {.size = {4, 1}});
  const Frame nearest = draw_soup(soup, {.size = {4, 1}, .filter = Shot::Filter::nearest});
  for (int x = 0; x < 4; ++x) {
    EXPECT_NEAR(linear.color.at(x, 0)[0], x < 2 ? 0.25 : 0.75, 1e-6);
    EXPECT_NEAR(nearest.color.at(x, 0)[0], x < 2 ? 0 : 1, 1e-6);
  }
}

TEST(Rasterizer, SurvivesValuesThatAreNotFinite) {
  constexpr float kInfinity = std::numeric_limits<float>::infinity();
  const std::array values = {0.0F, 1.0F, -1.0F, 0.3F, 1e-40F, 3e38F, kInfinity, std::nanf("")};
  std::mt19937 random(3);
  const auto any = [&] { return values[random() % values.size()]; };
  Soup soup = layers({{-0.999F, 1}});
  std::vector<ShadedVertex> vertices = soup.shaded;
  for (int i = 0; i < 9000; ++i) vertices.push_back({{any(), any(), 0, any()}, {}, {any(), any()}});
  soup = Soup(vertices);
  soup.mesh.textures.emplace_back(Size{3, 3}, Format::rgba8, Rgba{1, 1, 1, 1});
  soup.mesh.parts[0].texture = 0;
  soup.shaded[0].uv = {kInfinity, std::nanf("")};
  EXPECT_NEAR(draw_soup(soup, {.size = {70, 40}}).color.at(9, 9)[0], 1, 1e-6);
}

TEST(Rasterizer, DrawsTheSameBitsOnAnyInstructionSetAndThreadCount) {
  for (const char* name : {"@scene", "@torus"}) {
    const Mesh mesh = generated_mesh(name);
    const Shot shot = shot_of(mesh, {"grid=0.05"}, {203, 131});
    for (const Format format : {Format::rgba8, Format::rgba32f}) {
      const Frame expected = draw(mesh, shot, format);
      for (const Isa isa : available_isas()) {
        for (const int threads : {1, 2, 7}) {
          Frame frame = blank_frame(shot.size, format);
          Rasterizer(isa, threads).draw(mesh, shot, frame);
          EXPECT_TRUE(frame.color == expected.color && frame.depth == expected.depth)
              << name << ", " << to_string(isa) << ", " << threads << " threads";
        }
      }
    }
  }
}

TEST(Rasterizer, ForgetsTheDrawBefore) {
  const Mesh scene = generated_mesh("@scene");
  const Mesh cube = generated_mesh("@cube");
  Rasterizer rasterizer;
  Frame frame = blank_frame(shot_of(cube).size, Format::rgba32f);
  rasterizer.draw(scene, shot_of(scene), frame);
  rasterizer.draw(cube, shot_of(cube), frame);
  EXPECT_TRUE(frame.color == draw(cube, shot_of(cube)).color);
  EXPECT_THROW(rasterizer.draw(cube, shot_of(cube, {}, {8, 8}), frame), InputError);
}

TEST(Generated, ShapesAreClosedAndFaceOutwards) {
  for (const char* name : {"@cube", "@sphere", "@torus"}) {
    const Mesh mesh = generated_mesh(name);
    EXPECT_TRUE(draw(mesh, shot_of(mesh, {"grid=0", "cull=back"})).depth ==
                draw(mesh, shot_of(mesh, {"grid=0"})).depth)
        << name;
  }
  EXPECT_THROW(generated_mesh("@teapot"), InputError);
}

TEST(Generated, SceneHasARedSubjectBeforeADistantSkyAtAnySize) {
  for (const Size size : {Size{160, 100}, {31, 200}, {400, 9}}) {
    const Inputs inputs = scene(size);
    const Rgba centre = inputs.color.at(size.width / 2, size.height / 2);
    EXPECT_GT(centre[0], 4 * centre[1]);
    EXPECT_NEAR(inputs.depth.at(size.width / 2, size.height / 2)[0], 4.42, 0.05);
    EXPECT_GT(inputs.depth.at(size.width / 2, 0)[0], 40);
  }
}

// ---- Snapping ----

TEST(Snapping, RoundsTiesByEachRule) {
  const auto tenths = [](Snap::Rounding rounding) {
    std::vector<int> results;
    for (const float value : {0.0F, 0.25F, 0.5F, 0.75F, -0.25F}) {
      results.push_back(static_cast<int>(std::lround(10 * snapped(value, 0.1F, rounding))));
    }
    return results;
  };
  EXPECT_EQ(tenths(Snap::Rounding::half_away), (std::vector{0, 3, 5, 8, -3}));
  EXPECT_EQ(tenths(Snap::Rounding::half_even), (std::vector{0, 2, 5, 8, -2}));
  EXPECT_EQ(tenths(Snap::Rounding::floor), (std::vector{0, 2, 5, 7, -3}));
}

/// The most that any distance between consecutive vertices changes as the torus moves.
float wobble(const std::string& space) {
  const Mesh mesh = generated_mesh("@torus");
  const auto in_world = [&](const char* rotation, const char* position) {
    Shot shot = shot_of(mesh, {"grid=0.1", space, rotation, position});
    shot.view = shot.projection = glm::mat4(1);
    return shade_vertices(mesh, shot);
  };
  const auto still = in_world("rotation=0,0,0", "position=0,0,0");
  const auto moved = in_world("rotation=5,20,0", "position=0.13,0,0.04");
  float most = 0;
  for (size_t i = 1; i < still.size(); ++i) {
    most = std::max(most, std::abs(glm::distance(still[i].position, still[i - 1].position) -
                                   glm::distance(moved[i].position, moved[i - 1].position)));
  }
  return most;
}

TEST(Snapping, IsRigidUnderMotionInObjectSpaceOnly) {
  EXPECT_LT(wobble("space=object"), 1e-5);
  EXPECT_GT(wobble("space=world"), 0.05);
}

TEST(Snapping, OnTheScreenMovesXAndYToCellsAndNothingElse) {
  const Mesh mesh = generated_mesh("@torus");
  const auto plain = shade_vertices(mesh, shot_of(mesh, {"grid=0", "space=screen"}));
  const auto moved = shade_vertices(mesh, shot_of(mesh, {"space=screen", "resolution=40,30"}));
  for (size_t i = 0; i < plain.size(); ++i) {
    const glm::vec4 p = plain[i].position;
    ASSERT_NEAR(moved[i].position.x / p.w * 20, std::round(p.x / p.w * 20), 1e-4);
    ASSERT_NEAR(moved[i].position.y / p.w * 15, std::round(p.y / p.w * 15), 1e-4);
    ASSERT_TRUE(moved[i].position.z == p.z && moved[i].position.w == p.w);
  }
}

TEST(Shot, RefusesSettingsThatDoNotGoTogether) {
  const Mesh mesh = generated_mesh("@cube");
  EXPECT_FLOAT_EQ(shot_of(mesh).snap.grid, 1.0F / 32);
  EXPECT_THROW(shot_of(mesh, {"camera=1,1,1", "target=1,1,1"}), InputError);
  EXPECT_THROW(shot_of(mesh, {"near=5", "far=2"}), InputError);
  EXPECT_THROW(shot_of(mesh, {"scale=1,2"}), InputError);
  EXPECT_LT(draw(mesh, shot_of(mesh, {"camera=0,5,0"})).depth.at(48, 35)[0], 1);
}

}  // namespace
}  // namespace pixref::rasterizer
