// assimp has steps for both jobs, but they search by distance. That merges distinct vertices of a
// very small mesh, and takes quadratic time where many vertices coincide.

#include "io/meshes/weld.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <glm/geometric.hpp>
#include <string_view>

namespace pixref::io {
namespace {

/// Numbers the distinct values that it is shown, in order of first appearance.
template <class T>
class Numbering {
 public:
  explicit Numbering(size_t at_most) : slots_(std::bit_ceil(at_most + at_most / 2 + 1), kEmpty) {}

  uint32_t operator()(const T& value) {
    for (size_t i = std::hash<std::string_view>{}(bytes_of(value));; ++i) {
      uint32_t& slot = slots_[i & (slots_.size() - 1)];
      if (slot == kEmpty) {
        slot = static_cast<uint32_t>(values_.size());
        values_.push_back(value);
      }
      if (bytes_of(values_[slot]) == bytes_of(value)) return slot;
    }
  }

  std::vector<T> values() && { return std::move(values_); }

 private:
  static constexpr uint32_t kEmpty = UINT32_MAX;
  static std::string_view bytes_of(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof(T)};
  }

  std::vector<uint32_t> slots_;
  std::vector<T> values_;
};

bool lacks_normal(const Vertex& vertex) { return vertex.normal == glm::vec3(0); }

/// Its length is twice the triangle's area.
glm::dvec3 face_normal(const Mesh& mesh, const Triangle& triangle) {
  const auto corner = [&](int i) { return glm::dvec3(mesh.vertices[triangle[i]].position); };
  return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
}

/// For each vertex, the sum of the normals of the faces that meet at its position.
std::vector<glm::dvec3> smooth_normals(const Mesh& mesh) {
  Numbering<glm::vec3> number(mesh.vertices.size());
  std::vector<uint32_t> places(mesh.vertices.size());
  std::ranges::transform(mesh.vertices, places.begin(), std::ref(number), &Vertex::position);
  std::vector<glm::dvec3> sums(places.size(), glm::dvec3(0));
  for (const Triangle& triangle : mesh.triangles) {
    const glm::dvec3 normal = face_normal(mesh, triangle);
    for (const uint32_t index : triangle) sums[places[index]] += normal;
  }
  // No place is numbered above its vertex, so going backwards overwrites no sum that is needed.
  for (size_t i = places.size(); i-- > 0;) sums[i] = sums[places[i]];
  return sums;
}

glm::vec3 made_normal(const glm::dvec3& face, const glm::dvec3& smooth) {
  constexpr double kCrease = 0.82;  // cos 35°: a right-angled edge stays sharp.
  if (glm::dot(face, smooth) > kCrease * glm::length(face) * glm::length(smooth)) {
    return glm::normalize(smooth);
  }
  return glm::length(face) > 0 ? glm::vec3(glm::normalize(face)) : Vertex{}.normal;
}

}  // namespace

void complete_and_weld(Mesh& mesh) {
  const bool incomplete = std::ranges::any_of(mesh.vertices, lacks_normal);
  const std::vector<glm::dvec3> smooth =
      incomplete ? smooth_normals(mesh) : std::vector<glm::dvec3>{};
  Numbering<Vertex> number(3 * mesh.triangles.size());
  for (Triangle& triangle : mesh.triangles) {
    const glm::dvec3 face = face_normal(mesh, triangle);
    for (uint32_t& index : triangle) {
      Vertex vertex = mesh.vertices[index];
      if (lacks_normal(vertex)) vertex.normal = made_normal(face, smooth[index]);
      index = number(vertex);
    }
  }
  mesh.vertices = std::move(number).values();
}

}  // namespace pixref::io
