#include "parity/geometry/drawing.h"

#include <algorithm>
#include <bit>

#include "core/error.h"
#include "cpu/render.h"
#include "gpu/geometry/mesh_renderer.h"
#include "parity/inputs.h"
#include "rasterizer/generated.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/vertex_stage.h"

namespace pixref::parity {
namespace {

/// One attribute of every vertex, as plain numbers.
template <glm::length_t kLength>
auto column_of(const Mesh& mesh, glm::vec<kLength, float> Vertex::* attribute) {
  std::vector<std::array<float, kLength>> values(mesh.vertices.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = std::bit_cast<std::array<float, kLength>>(mesh.vertices[i].*attribute);
  }
  return values;
}

std::vector<ShadedVertex> shade_with(gpu::Shader& shader, const gpu::DrawOptions& drawing,
                                     const Mesh& mesh, const Shot& shot) {
  using Matrix = std::array<float, 16>;
  const auto positions = column_of(mesh, &Vertex::position);
  const auto normals = column_of(mesh, &Vertex::normal);
  const auto uvs = column_of(mesh, &Vertex::uv);
  const auto placed = shader.transform(
      {positions, normals, uvs, std::bit_cast<Matrix>(shot.model), std::bit_cast<Matrix>(shot.view),
       std::bit_cast<Matrix>(shot.projection), shot.size},
      drawing);
  std::vector<ShadedVertex> shaded = rasterizer::shade_vertices(mesh, shot);
  for (size_t i = 0; i < shaded.size(); ++i) {
    const auto [x, y, z, w] = placed.at(i);
    shaded[i].position = {x, y, z, w};
  }
  return shaded;
}

}  // namespace

MeshChoice MeshChoice::from(std::string mesh, const std::vector<std::string>& inputs) {
  MeshChoice choice{std::move(mesh)};
  const std::vector<std::string> generated = rasterizer::generated_mesh_names();
  for (const std::string& name : inputs) {
    const bool is_mesh = io::has_mesh_extension(name) || std::ranges::count(generated, name) > 0;
    std::string& slot = is_mesh ? choice.mesh : choice.texture;
    if (!slot.empty()) {
      throw InputError("give one {}, not both {} and {}", is_mesh ? "mesh" : "texture", slot, name);
    }
    slot = name;
  }
  return choice;
}

io::MeshFile load_mesh(const MeshChoice& choice) {
  const std::string name = choice.mesh.empty() ? kDefaultMesh : choice.mesh;
  io::MeshFile file =
      is_generated(name) ? io::MeshFile{rasterizer::generated_mesh(name)} : io::read_mesh(name);
  if (choice.texture.empty()) return file;

  Mesh& mesh = file.mesh;
  if (std::ranges::all_of(mesh.vertices, [](const Vertex& v) { return v.uv == glm::vec2(0); })) {
    throw InputError("{} has no texture coordinates, so it cannot wear {}", name, choice.texture);
  }
  mesh.textures = {io::as_texture(load_input(choice.texture).color)};
  mesh.parts = {{0, mesh.triangles.size(), 0}};
  for (Vertex& vertex : mesh.vertices) vertex.color = glm::vec3(1);
  return file;
}

UserVertexStage UserVertexStage::of(gpu::Shader& shader, gpu::DrawOptions drawing) {
  if (!shader.has_vertex_stage()) {
    throw InputError("{} has no vertex shader, so it cannot draw a mesh; name one with --vertex",
                     shader.name());
  }
  return {shader.name(), std::bind_front(shade_with, std::ref(shader), std::move(drawing))};
}

Inputs render_mesh(const Mesh& mesh, const Shot& shot, Format format, gpu::Device* device,
                   const UserVertexStage* user) {
  if (device == nullptr) {
    Frame frame = rasterizer::draw(mesh, shot, format == Format::rgba8 ? format : Format::rgba32f);
    if (frame.color.format() != format) frame.color = cpu::convert(frame.color, format);
    return rasterizer::as_inputs(std::move(frame), shot);
  }
  gpu::MeshRenderer renderer(*device);
  renderer.load(mesh);
  return rasterizer::as_inputs(
      user ? renderer.draw(user->run(mesh, shot), shot, format) : renderer.draw(shot, format),
      shot);
}

}  // namespace pixref::parity
