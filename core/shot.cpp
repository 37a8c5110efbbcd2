#include "core/shot.h"

#include <algorithm>
#include <cmath>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "core/error.h"

namespace pixref {
namespace {

/// Three numbers, or one for all three.
glm::vec3 vector_of(const Settings& settings, std::string_view name) {
  const std::vector<double>& numbers = settings.numbers(name);
  if (numbers.size() == 2) throw InputError("{} takes one number or three, not two", name);
  return numbers.size() == 1 ? glm::vec3(numbers[0])
                             : glm::vec3(numbers[0], numbers[1], numbers[2]);
}

template <class Enum>
Enum choice_of(const Settings& settings, std::string_view name,
               std::initializer_list<std::string_view> words) {
  return static_cast<Enum>(std::ranges::find(words, settings.text(name)) - words.begin());
}

glm::mat4 model_matrix(const Settings& settings) {
  const glm::vec3 angles = glm::radians(vector_of(settings, "rotation"));
  glm::mat4 model = glm::translate(glm::mat4(1), vector_of(settings, "position"));
  model = glm::rotate(model, angles.z, {0, 0, 1});
  model = glm::rotate(model, angles.y, {0, 1, 0});
  model = glm::rotate(model, angles.x, {1, 0, 0});
  return glm::scale(model, vector_of(settings, "scale"));
}

/// A sphere round the mesh, in world space.
struct Ball {
  glm::vec3 centre;
  float radius;
};

Ball ball_round(const Mesh& mesh, const Bounds& bounds, const glm::mat4& model) {
  float radius = 0;
  for (const Vertex& vertex : mesh.vertices) {
    radius = std::max(radius, glm::length(glm::mat3(model) * (vertex.position - bounds.centre())));
  }
  return {model * glm::vec4(bounds.centre(), 1), radius > 0 ? radius : 1};
}

void place_camera(Shot& shot, const Mesh& mesh, const Ball& ball, const Settings& settings) {
  const float fov = glm::radians(static_cast<float>(settings.real("fov")));
  const float aspect = static_cast<float>(shot.size.width) / shot.size.height;
  const float narrower_half = std::atan(std::tan(fov / 2) * std::min(aspect, 1.0F));
  const glm::vec3 three_quarters = glm::normalize(glm::vec3(0.55F, 0.4F, 1));
  const Mesh::Viewpoint usual = mesh.viewpoint.value_or(Mesh::Viewpoint{
      ball.centre + three_quarters * (1.08F * ball.radius / std::sin(narrower_half)), ball.centre});
  const glm::vec3 camera =
      settings.is("camera", "auto") ? usual.camera : vector_of(settings, "camera");
  const glm::vec3 target =
      settings.is("target", "auto") ? usual.target : vector_of(settings, "target");
  if (camera == target) throw InputError("camera and target are the same point; move one of them");
  const bool vertical = camera.x == target.x && camera.z == target.z;
  shot.view = glm::lookAt(camera, target, vertical ? glm::vec3(0, 0, -1) : glm::vec3(0, 1, 0));

  // The planes leave room for what snapping moves outwards.
  const float distance = glm::distance(camera, ball.centre);
  const float reach = 1.5F * ball.radius;
  const float near = settings.is("near", "auto") ? std::max(distance - reach, ball.radius / 200)
                                                 : static_cast<float>(settings.real("near"));
  const float far =
      settings.is("far", "auto") ? distance + reach : static_cast<float>(settings.real("far"));
  if (!(near < far)) throw InputError("near ({:g}) must be less than far ({:g})", near, far);
  shot.projection = glm::perspective(fov, aspect, near, far);
}

}  // namespace

Shot plan_shot(const Mesh& mesh, const Settings& settings, Size size) {
  const Bounds bounds = mesh.bounds();
  const std::vector<double>& resolution = settings.numbers("resolution");
  Shot shot{
      .size = size,
      .model = model_matrix(settings),
      .snap = {.grid = settings.is("grid", "auto") ? mesh.span() / 32
                                                   : static_cast<float>(settings.real("grid")),
               .space =
                   choice_of<Snap::Space>(settings, "space", {"object", "world", "view", "screen"}),
               .rounding = choice_of<Snap::Rounding>(settings, "rounding",
                                                     {"half-away", "half-even", "floor"}),
               .resolution = {resolution[0], resolution[1]}},
      .mapping = choice_of<Shot::Mapping>(settings, "mapping", {"perspective", "affine"}),
      .cull = choice_of<Shot::Cull>(settings, "cull", {"none", "back", "front"}),
      .filter = choice_of<Shot::Filter>(settings, "texture-filter", {"linear", "nearest"}),
      .background = vector_of(settings, "background")};
  place_camera(shot, mesh, ball_round(mesh, bounds, shot.model), settings);
  if (!mesh.prelit) {
    const glm::vec3 over_the_shoulder = glm::normalize(glm::vec3(-0.45F, 0.6F, 0.66F));
    shot.light = {.direction = glm::transpose(glm::mat3(shot.view)) * over_the_shoulder,
                  .ambient = {0.24F, 0.27F, 0.34F},
                  .diffuse = {0.76F, 0.71F, 0.6F},
                  .fill = {0.36F, 0.4F, 0.48F}};
  }
  return shot;
}

}  // namespace pixref
