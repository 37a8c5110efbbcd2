// @scene, the picture that effects are tried on. It has something for each of them: a sharp red
// subject against a distant background, things near and far, straight edges, smooth gradients and
// small bright lamps. Its lighting is worked out here, once for each vertex.

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_transform.hpp>

#include "rasterizer/generated.h"
#include "rasterizer/shapes.h"

namespace pixref::rasterizer {
namespace {

using glm::vec2;
using glm::vec3;

constexpr vec3 kCamera(0, 1.15F, 5);
constexpr vec3 kSubject(0, 1, 0);
constexpr float kSubjectRadius = 0.58F;
constexpr float kSkyRadius = 55;
constexpr vec3 kTowardsLight(-0.6F, 0.64F, 0.48F);
constexpr vec3 kSunlight(0.85F, 0.72F, 0.55F);
constexpr vec3 kHaze(0.72F, 0.53F, 0.5F);
constexpr vec3 kStone(0.82F, 0.78F, 0.72F);

vec3 sky(float elevation) {
  const vec3 low = glm::mix(vec3(0.95F, 0.7F, 0.52F), vec3(0.5F, 0.45F, 0.62F),
                            glm::smoothstep(0.02F, 0.17F, elevation));
  return glm::mix(low, vec3(0.12F, 0.2F, 0.42F), glm::smoothstep(0.08F, 0.34F, elevation));
}

struct Material {
  vec3 color;
  float gloss = 0;
  bool glows = false;
};

struct Placement {
  vec3 position;
  vec3 scale;
  float turn = 0;  ///< Degrees about y.
  float tilt = 0;  ///< Degrees about x, before the turn.
};

class SceneBuilder {
 public:
  /// A ball that darkens what is added after it. Soft shadows need no better shape.
  void cast_shadow(vec3 centre, float radius) { shadows_.emplace_back(centre, radius); }

  void add(const Mesh& shape, const Placement& at, const Material& material) {
    glm::mat4 rotation = glm::rotate(glm::mat4(1), glm::radians(at.turn), {0, 1, 0});
    rotation = glm::rotate(rotation, glm::radians(at.tilt), {1, 0, 0});
    const auto first = static_cast<uint32_t>(mesh_.vertices.size());
    for (const auto& [a, b, c] : shape.triangles) {
      mesh_.triangles.push_back({first + a, first + b, first + c});
    }
    for (const Vertex& vertex : shape.vertices) {
      mesh_.vertices.push_back(lit(at.position + glm::mat3(rotation) * (vertex.position * at.scale),
                                   glm::mat3(rotation) * glm::normalize(vertex.normal / at.scale),
                                   material));
    }
  }

  void add_floor() {
    constexpr float kTile = 0.8F;
    for (int row = -22; row < 8; ++row) {
      for (int column = -14; column < 14; ++column) {
        const vec2 corner = vec2(column, row) * kTile;
        // Distant tiles lose their contrast, which would only turn into moiré.
        const float contrast = 1 - glm::smoothstep(3.0F, 13.0F, glm::length(corner));
        const vec3 color =
            glm::mix(vec3(0.5F, 0.49F, 0.5F),
                     (row + column) % 2 == 0 ? kStone : vec3(0.18F, 0.2F, 0.28F), contrast);
        const int divisions = std::abs(corner.x) < 3.5F && corner.y > -5 ? 5 : 1;
        add_grid(mesh_, divisions, divisions, [&](vec2 uv) {
          const vec2 p = (vec2(column, row) + uv) * kTile;
          return lit({p.x, 0, p.y}, {0, 1, 0}, {color});
        });
      }
    }
    add_ring(
        6, [](float, float v) { return vec2(kSkyRadius * (1 - v), -0.12F); },
        [&](vec3 p) { return lit(p, {0, 1, 0}, {vec3(0.5F, 0.49F, 0.5F)}).color; });
  }

  void add_hills(float radius, float height, float phase, vec3 color) {
    add_ring(
        1,
        [=](float angle, float v) {
          const float ridge = 1 + 0.4F * std::sin(9 * angle + phase) +
                              0.2F * std::sin(23 * angle + 2 * phase) +
                              0.08F * std::sin(52 * angle);
          return vec2(radius, (1 - v) * height * ridge - 0.2F);
        },
        [=](vec3 p) { return glm::mix(kHaze, color, std::min(p.y / height + 0.25F, 1.0F)); });
  }

  void add_sky() {
    add_ring(
        24,
        [](float, float v) {
          const float elevation = (1 - v) * (1 - v) * glm::half_pi<float>();
          return kSkyRadius * vec2(std::cos(elevation), std::sin(elevation)) - vec2(0, 0.2F);
        },
        [](vec3 p) { return sky(p.y / kSkyRadius); });
  }

  Mesh finish() && {
    mesh_.close_part();
    mesh_.viewpoint = {kCamera, kSubject, 3.2F};
    mesh_.prelit = true;
    return std::move(mesh_);
  }

 private:
  /// A surface round the whole scene, facing in. `outline` gives radius and height.
  void add_ring(int rows, const std::function<vec2(float angle, float v)>& outline,
                const std::function<vec3(vec3)>& color) {
    add_grid(mesh_, rows == 1 ? 480 : 48, rows, [&](vec2 uv) {
      const float angle = glm::fract(uv.x) * glm::two_pi<float>();
      const vec2 at = outline(angle, uv.y);
      const vec3 position(-at.x * std::sin(angle), at.y, at.x * std::cos(angle));
      return Vertex{.position = position, .color = color(position)};
    });
  }

  Vertex lit(vec3 position, vec3 normal, const Material& material) const {
    if (material.glows) return {position, normal, material.color};
    float sun = 1;
    float open_sky = 1;
    for (const glm::vec4& shadow : shadows_) {
      const vec3 to = vec3(shadow) - position;
      const float distance = glm::length(to);
      const float along = glm::dot(to, kTowardsLight);
      const float miss = glm::length(to - std::max(along, 0.0F) * kTowardsLight) / shadow.w;
      if (along > 0) sun *= glm::smoothstep(0.6F, 1.3F, miss);
      const float share = std::min(shadow.w / distance, 1.0F);
      open_sky *= 1 - 0.8F * share * share * std::max(glm::dot(normal, to) / distance, 0.0F);
    }
    const vec3 ambient =
        glm::mix(vec3(0.26F, 0.2F, 0.2F), vec3(0.36F, 0.39F, 0.52F), 0.5F + 0.5F * normal.y);
    const float facing = std::max(glm::dot(normal, kTowardsLight), 0.0F);
    vec3 color = material.color * (ambient * open_sky + kSunlight * (sun * facing));

    if (material.gloss > 0) {
      const vec3 towards_eye = glm::normalize(kCamera - position);
      const float aligned = glm::dot(normal, glm::normalize(towards_eye + kTowardsLight));
      const float grazing = 1 - std::abs(glm::dot(normal, towards_eye));
      color += material.gloss * (vec3(1.5F, 1.6F, 1.5F) * std::pow(std::max(aligned, 0.0F), 90.0F) +
                                 0.3F * grazing * grazing * grazing * sky(normal.y / 3));
    }
    const float haze = glm::smoothstep(4.0F, 42.0F, glm::distance(position, kCamera));
    return {position, normal, glm::mix(color, kHaze, haze)};
  }

  Mesh mesh_;
  std::vector<glm::vec4> shadows_;
};

void add_objects(SceneBuilder& scene) {
  const Mesh ball = sphere(48, 32);
  const Mesh block = cube(4);
  const auto add_ball = [&](vec3 centre, float radius, vec3 color) {
    scene.add(ball, {centre, vec3(radius)}, {color, 1});
    scene.cast_shadow(centre, radius);
  };
  scene.add(sphere(72, 48), {kSubject, vec3(kSubjectRadius)}, {{0.92F, 0.08F, 0.07F}, 1});
  scene.cast_shadow(kSubject, kSubjectRadius);
  scene.add(cube(8), {{0, 0.21F, 0}, {0.9F, 0.42F, 0.9F}, 38}, {kStone});
  scene.cast_shadow({0, 0.15F, 0}, 0.55F);

  // Near.
  scene.add(torus(0.3F, 56, 24), {{-0.88F, 0.72F, 2.75F}, vec3(0.19F), 30, 80},
            {{0.92F, 0.76F, 0.2F}, 0.8F});
  scene.add(block, {{-0.88F, 0.24F, 2.75F}, {0.34F, 0.48F, 0.34F}, 30}, {kStone * 0.6F});
  // Middle.
  scene.add(block, {{1.55F, 0.3F, -0.5F}, vec3(0.6F), 25}, {{0.12F, 0.62F, 0.6F}});
  scene.cast_shadow({1.55F, 0.3F, -0.5F}, 0.4F);
  add_ball({1.55F, 0.8F, -0.5F}, 0.2F, {0.9F, 0.88F, 0.82F});
  add_ball({0.95F, 0.17F, 1.1F}, 0.17F, {0.45F, 0.75F, 0.2F});
  add_ball({-1.5F, 0.42F, -2.2F}, 0.42F, {0.16F, 0.36F, 0.9F});
}

/// Two rows of pillars, with a string of lamps across every other pair.
void add_colonnade(SceneBuilder& scene) {
  constexpr float kHalfWidth = 3.3F;
  constexpr float kHeight = 3.1F;
  constexpr int kLamps = 9;
  const Mesh block = cube(1);
  const Mesh lamp = sphere(10, 6);
  for (int pair = 0; pair < 4; ++pair) {
    const float z = -3.5F - 3.6F * pair;
    for (const float x : {-kHalfWidth, kHalfWidth}) {
      scene.add(block, {{x, kHeight / 2, z}, {0.36F, kHeight, 0.36F}}, {kStone});
      scene.add(block, {{x, 0.12F, z}, {0.56F, 0.24F, 0.56F}}, {kStone});
      scene.add(block, {{x, kHeight, z}, {0.56F, 0.16F, 0.56F}}, {kStone});
    }
    if (pair % 2 == 1) continue;
    for (int i = 0; i < kLamps; ++i) {
      const float across = (i + 0.5F) / kLamps * 2 - 1;
      const vec3 centre(across * kHalfWidth, kHeight - 0.5F * (1 - across * across), z);
      scene.add(lamp, {centre, vec3(0.065F)}, {.color = {3, 2.2F, 0.8F}, .glows = true});
    }
  }
}

}  // namespace

Mesh scene_mesh() {
  SceneBuilder scene;
  add_objects(scene);
  add_colonnade(scene);
  scene.add_floor();
  scene.add_hills(40, 1.9F, 1, {0.36F, 0.32F, 0.46F});
  scene.add_hills(50, 4, 4, {0.58F, 0.46F, 0.54F});
  scene.add_sky();
  return std::move(scene).finish();
}

}  // namespace pixref::rasterizer
