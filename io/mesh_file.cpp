#include "io/mesh_file.h"

#include <assimp/scene.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <glm/mat4x4.hpp>
#include <glm/matrix.hpp>
#include <map>

#include "core/error.h"
#include "core/text.h"
#include "io/image_file.h"
#include "io/meshes/importer.h"
#include "io/meshes/preflight.h"
#include "io/meshes/weld.h"

namespace pixref::io {
namespace {

/// Squares of coordinates must not overflow a float.
constexpr float kMaxCoordinate = 1e12F;

glm::vec3 to_glm(const aiVector3D& v) { return {v.x, v.y, v.z}; }
glm::vec3 to_glm(const aiColor4D& c) { return {c.r, c.g, c.b}; }
glm::dmat4 to_glm(const aiMatrix4x4& m) {
  return {{m.a1, m.b1, m.c1, m.d1},
          {m.a2, m.b2, m.c2, m.d2},
          {m.a3, m.b3, m.c3, m.d3},
          {m.a4, m.b4, m.c4, m.d4}};
}

bool is_usable(glm::vec3 v) {
  return std::abs(v.x) <= kMaxCoordinate && std::abs(v.y) <= kMaxCoordinate &&
         std::abs(v.z) <= kMaxCoordinate;
}

/// A mesh where a node puts it.
struct Instance {
  const aiMesh* mesh;
  glm::dmat4 transform;
};

std::vector<Instance> instances_of(const aiScene& scene) {
  std::vector<Instance> instances;
  uint64_t triangles = 0;
  std::vector<std::pair<const aiNode*, glm::dmat4>> pending = {{scene.mRootNode, glm::dmat4(1)}};
  for (size_t i = 0; i < pending.size(); ++i) {
    const aiNode& node = *pending[i].first;
    const glm::dmat4 transform = pending[i].second * to_glm(node.mTransformation);
    for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
      const aiMesh* mesh = scene.mMeshes[index];
      if ((mesh->mPrimitiveTypes & aiPrimitiveType_TRIANGLE) == 0) continue;
      check_triangle_count(triangles += std::max(mesh->mNumFaces, mesh->mNumVertices / 3));
      instances.push_back({mesh, transform});
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      pending.emplace_back(child, transform);
    }
  }
  return instances;
}

/// glTF names its files by URI, in which a space is %20.
std::string percent_decoded(std::string name) {
  const auto is_digit = [](unsigned char c) { return std::isxdigit(c) != 0; };
  for (size_t i = 0; i + 2 < name.size(); ++i) {
    if (name[i] != '%' || !is_digit(name[i + 1]) || !is_digit(name[i + 2])) continue;
    name.replace(i, 3, 1, static_cast<char>(std::stoi(name.substr(i + 1, 2), nullptr, 16)));
  }
  return name;
}

/// Turns assimp's scene into one Mesh.
class Flattener {
 public:
  Flattener(const aiScene& scene, std::filesystem::path folder, MeshFile& file)
      : scene_(scene), folder_(std::move(folder)), file_(file) {}

  void add(const Instance& instance) {
    const aiMesh& from = *instance.mesh;
    Mesh& mesh = file_.mesh;
    const Surface surface = surface_of(from);
    const glm::dmat3 normal_matrix = glm::transpose(glm::inverse(glm::dmat3(instance.transform)));
    const auto first = static_cast<uint32_t>(mesh.vertices.size());
    for (unsigned i = 0; i < from.mNumVertices; ++i) {
      Vertex vertex{.position = instance.transform * glm::dvec4(to_glm(from.mVertices[i]), 1),
                    .normal = {},
                    .color = surface.color};
      if (from.HasNormals()) {
        const glm::vec3 normal =
            glm::normalize(normal_matrix * glm::dvec3(to_glm(from.mNormals[i])));
        if (is_usable(normal)) vertex.normal = normal;
      }
      if (from.HasVertexColors(0)) vertex.color *= to_glm(from.mColors[0][i]);
      if (surface.uvs != nullptr) vertex.uv = to_glm(surface.uvs[i]);
      if (!is_usable(vertex.position) || !is_usable(vertex.color) || !is_usable({vertex.uv, 0})) {
        throw InputError("a vertex has a value that is not a number, or is beyond {:g}",
                         kMaxCoordinate);
      }
      mesh.vertices.push_back(vertex);
    }
    // A mirroring transform turns faces inside out, unless their corners are reversed as well.
    const int second = glm::determinant(instance.transform) < 0 ? 2 : 1;
    for (const aiFace& face : std::span(from.mFaces, from.mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      mesh.triangles.push_back({first + face.mIndices[0], first + face.mIndices[second],
                                first + face.mIndices[3 - second]});
    }
    mesh.close_part(surface.texture);
  }

 private:
  struct Surface {
    glm::vec3 color;
    int texture;
    const aiVector3D* uvs;
  };

  Surface surface_of(const aiMesh& mesh) {
    const aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
    aiColor4D color(1, 1, 1, 1);
    material.Get(AI_MATKEY_COLOR_DIFFUSE, color);
    aiString name;
    unsigned set = 0;
    material.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, &set);
    const aiVector3D* uvs = mesh.mTextureCoords[mesh.HasTextureCoords(set) ? set : 0];
    const int texture = name.length > 0 && uvs != nullptr ? texture_of(name.C_Str()) : kNoTexture;
    // Some exporters write a black colour where a texture takes its place.
    const bool replaced = name.length > 0 && to_glm(color) == glm::vec3(0);
    return {replaced ? glm::vec3(1) : to_glm(color), texture, uvs};
  }

  int texture_of(const std::string& name) {
    const auto [found, is_new] = textures_.try_emplace(name, kNoTexture);
    if (!is_new) return found->second;
    Image image = load_texture(name);
    if (image.empty()) {
      file_.notes.push_back(
          formatted("its texture '{}' is missing or of an unknown type, and is left out", name));
      return kNoTexture;
    }
    file_.mesh.textures.push_back(as_texture(std::move(image)));
    return found->second = static_cast<int>(file_.mesh.textures.size()) - 1;
  }

  Image load_texture(std::string name) const {
    if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str())) {
      // A height of 0 marks the bytes of an image file, which is all that glTF and FBX embed.
      const std::string_view hint = embedded->achFormatHint;
      if (embedded->mHeight != 0 ||
          !(hint.empty() || has_image_extension(formatted("a.{}", hint)))) {
        return {};
      }
      return decode_image({reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth},
                          "its embedded texture");
    }
    // The path is often one on the author's machine, with the file now beside the model.
    std::ranges::replace(name, '\\', '/');
    for (const std::filesystem::path& path : {folder_ / name, folder_ / percent_decoded(name),
                                              folder_ / std::filesystem::path(name).filename()}) {
      std::error_code error;
      if (has_image_extension(path) && is_regular_file(path, error)) return read_image(path);
    }
    return {};
  }

  const aiScene& scene_;
  std::filesystem::path folder_;
  MeshFile& file_;
  std::map<std::string, int> textures_;
};

MeshFile read_unnamed(const std::filesystem::path& path) {
  if (!has_mesh_extension(path)) {
    throw InputError("its name must end in .obj, .gltf, .glb, .fbx or .stl");
  }
  preflight(path);
  MeshFile file;
  {
    const std::shared_ptr<const aiScene> scene = import_scene(path, file.notes);
    Flattener flattener(*scene, path.parent_path(), file);
    for (const Instance& instance : instances_of(*scene)) flattener.add(instance);
  }
  if (file.mesh.triangles.empty()) throw InputError("it has no triangles");
  complete_and_weld(file.mesh);
  return file;
}

}  // namespace

MeshFile read_mesh(const std::filesystem::path& path) {
  try {
    MeshFile file = read_unnamed(path);
    for (std::string& note : file.notes) note = formatted("{}: {}", path.string(), note);
    return file;
  } catch (const InputError& error) {
    throw InputError("cannot read the mesh {}: {}", path.string(), error.what());
  }
}

bool has_mesh_extension(const std::filesystem::path& path) {
  const std::string type = extension_of(path);
  return type == ".obj" || type == ".gltf" || type == ".glb" || type == ".fbx" || type == ".stl";
}

Image as_texture(Image image) {
  if (image.format() == Format::rgba8) return image;
  Image texture(image.size(), Format::rgba8);
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) texture.set(x, y, image.at(x, y));
  }
  return texture;
}

}  // namespace pixref::io
