#include "io/mesh_file.h"

#include <assimp/scene.h>
#include <gtest/gtest.h>

#include <assimp/Exporter.hpp>
#include <assimp/Importer.hpp>
#include <glm/geometric.hpp>

#include "core/error.h"
#include "core/text.h"
#include "io/image_file.h"
#include "tests/support/scratch_folder.h"

namespace pixref::io {
namespace {

constexpr const char* kBom = "\xEF\xBB\xBF";

/// An L of area 3, as one concave face.
constexpr const char* kEll =
    "v 2 0 0\nv 2 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nv 0 0 0\nf -6 -5 -4 \\\n -3 -2 -1\n";

constexpr const char* kTextured =
    "mtllib my paint.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n"
    "f 1/1 2/2 3/3\n";

constexpr const char* kTextStl =
    "solid s\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 2 0 0\nvertex 0 1 0\nendloop\n"
    "endfacet\nendsolid s\n";

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

double area_of(const Mesh& mesh) {
  double area = 0;
  for (const auto& [a, b, c] : mesh.triangles) {
    const glm::vec3 from = mesh.vertices[a].position;
    area += glm::cross(mesh.vertices[b].position - from, mesh.vertices[c].position - from).z / 2;
  }
  return area;
}

class MeshFileTest : public testing::Test {
 protected:
  MeshFile read(const char* name, std::string_view bytes) {
    return read_mesh(folder.write(name, bytes));
  }

  void expect_refused(const char* name, std::string_view bytes, const char* reason) {
    try {
      read(name, bytes);
      ADD_FAILURE() << name << " was read, with " << bytes.size() << " bytes";
    } catch (const InputError& error) {
      const std::string message = error.what();
      EXPECT_TRUE(message.contains(name) && message.contains(reason)) << message;
    }
  }

  /// One triangle, placed twice: under a moved and scaled parent, and mirrored.
  std::string gltf(uint32_t last_index = 2) {
    folder.write("data.bin", bytes_of<float>({0, 0, 0, 1, 0, 0, 0, 1, 0}) +
                                 bytes_of<uint32_t>({0, 1, 2, 0, 1, last_index}));
    return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 2]}],
      "nodes": [{"translation": [10, 0, 0], "scale": [2, 2, 2], "children": [1]},
                {"translation": [0, 1, 0], "mesh": 0}, {"scale": [-1, 1, 1], "mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
      "buffers": [{"uri": "data.bin", "byteLength": 60}],
      "bufferViews": [{"buffer": 0, "byteLength": 36},
                      {"buffer": 0, "byteOffset": 36, "byteLength": 24}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
                    {"bufferView": 1, "componentType": 5125, "count": 6, "type": "SCALAR"}]})";
  }

  /// That model in one of assimp's export formats.
  std::string exported(const char* format) {
    Assimp::Importer importer;
    const aiScene* scene = importer.ReadFile(folder.write("source.gltf", gltf()).string(), 0);
    EXPECT_EQ(Assimp::Exporter().Export(scene, format, (folder / "exported").string()), AI_SUCCESS);
    return read_file(folder / "exported");
  }

  test::ScratchFolder folder;
};

TEST_F(MeshFileTest, TriangulatesAConcaveFaceAndSharesItsVertices) {
  const Mesh mesh = read("ell.obj", kEll).mesh;
  EXPECT_EQ(mesh.triangles.size(), 4);
  EXPECT_EQ(mesh.vertices.size(), 6);
  EXPECT_EQ(area_of(mesh), 3);
  EXPECT_EQ(mesh.vertices[0].normal.z, 1);
}

TEST_F(MeshFileTest, ReadsFilesAsPeopleSaveThem) {
  const std::vector<std::pair<const char*, std::string>> files = {
      {"OBJ", kEll}, {"STL", kTextStl}, {"GLTF", gltf()}, {"FBX", exported("fbxa")}};
  for (const auto& [extension, text] : files) {
    const Mesh clean = read(lowercase(formatted("clean.{}", extension)).c_str(), text).mesh;
    const std::string saved = kBom + join(split(trim(text), '\n'), "\r\n");
    const Mesh other = read(formatted("Mon modèle.{}", extension).c_str(), saved).mesh;
    EXPECT_EQ(bytes_of(other.vertices), bytes_of(clean.vertices)) << extension;
    EXPECT_EQ(other.triangles, clean.triangles) << extension;
  }
}

TEST_F(MeshFileTest, AppliesNodeTransformsInEveryFormatThatHasThem) {
  const std::vector<std::pair<const char*, std::string>> files = {
      {"a.gltf", gltf()}, {"a.glb", exported("glb2")}, {"a.fbx", exported("fbxa")}};
  for (const auto& [name, bytes] : files) {
    const Mesh mesh = read(name, bytes).mesh;
    EXPECT_EQ(mesh.triangles.size(), 4) << name;
    EXPECT_LT(glm::distance(mesh.bounds().min, {-1, 0, 0}), 1e-5) << name;
    EXPECT_LT(glm::distance(mesh.bounds().max, {12, 4, 0}), 1e-5) << name;
    EXPECT_NEAR(area_of(mesh), 2 * (2 + 0.5), 1e-5) << name << ": a mirrored face still looks out";
  }
}

TEST_F(MeshFileTest, TakesColourAndTextureFromTheMaterial) {
  const Image paint({3, 2}, Format::rgba8, {1, 0.2F, 0, 1});
  folder.write("paint.png", encode_png(paint));
  folder.write("my paint.mtl",
               kBom + std::string("newmtl paint\r\nKd 1 0.5 0\r\nmap_Kd C:\\art\\paint.png\r\n"));
  const MeshFile file = read("a.obj", kTextured);
  EXPECT_TRUE(file.notes.empty());
  EXPECT_TRUE(file.mesh.textures.at(file.mesh.parts.at(0).texture) == paint);
  EXPECT_TRUE(file.mesh.vertices[0].color == glm::vec3(1, 0.5, 0));
  EXPECT_TRUE(file.mesh.vertices[0].uv == glm::vec2(0, 1)) << "OBJ counts v from the bottom";

  folder.write("paint.png", encode_png(paint).substr(0, 50));
  expect_refused("a.obj", kTextured, "paint.png");
}

TEST_F(MeshFileTest, SaysWhatIsMissing) {
  EXPECT_TRUE(read("a.obj", kTextured).notes.at(0).contains("material file"));
  folder.write("my paint.mtl", "newmtl paint\nmap_Kd gone.png\n");
  EXPECT_TRUE(read("a.obj", kTextured).notes.at(0).contains("gone.png"));
}

TEST_F(MeshFileTest, MakesNormalsThatAreSmoothButForCreases) {
  const auto roof = [&](const char* height) {
    return read("roof.obj",
                formatted("v 0 0 {0}\nv 0 1 {0}\nv -1 0 0\nv 1 0 0\nf 1 2 3\nf 2 1 4\n", height))
        .mesh.vertices.size();
  };
  EXPECT_EQ(roof("0.2"), 4);
  EXPECT_EQ(roof("1"), 6);
}

TEST_F(MeshFileTest, RefusesEveryTruncation) {
  const std::vector<std::pair<const char*, std::string>> files = {{"a.glb", exported("glb2")},
                                                                  {"a.gltf", gltf()},
                                                                  {"a.fbx", exported("fbxa")},
                                                                  {"a.stl", exported("stlb")},
                                                                  {"b.stl", kTextStl}};
  for (const auto& [name, whole] : files) {
    EXPECT_FALSE(read(name, whole).mesh.triangles.empty()) << name;
    for (size_t share = 0; share < 20; ++share) {
      expect_refused(name, whole.substr(0, whole.size() * share / 20), "");
    }
  }
}

TEST_F(MeshFileTest, RefusesDamageAndNamesIt) {
  const std::string corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";
  expect_refused("a.obj", corners + "f 1 2 3\nf 1 2", "line 5");
  expect_refused("a.obj", "v 0 0\n" + corners + "f 1 2 3\n", "line 1");
  expect_refused("a.obj", "v 0 nan 0\n" + corners + "f 1 2 3\n", "finite");
  expect_refused("a.obj", "v 0 1e30 0\n" + corners + "f 1 2 3\n", "beyond");
  expect_refused("a.obj", corners + "f 1 2 9\n", "damaged");
  expect_refused("a.obj", corners + "l 1 2\n", "no triangles");
  expect_refused("a.obj", std::string("\xFF\xFEv\0 \0", 6), "UTF-8");
  expect_refused("a.gltf", gltf(7), "damaged");
  expect_refused("a.ply", "ply", ".obj, .gltf");
  EXPECT_THROW(read_mesh(folder / "absent.obj"), InputError);
}

TEST_F(MeshFileTest, RefusesWhatIsPastTheLimitsWithoutReadingIt) {
  const auto refusal = [&](const char* name, std::string_view start, uintmax_t bytes) {
    std::filesystem::resize_file(folder.write(name, start), bytes);  // Sparse.
    try {
      read_mesh(folder / name);
    } catch (const InputError& error) {
      return std::string(error.what());
    }
    return std::string();
  };
  constexpr uint32_t kTooMany = kMaxTriangles + 1;
  EXPECT_TRUE(refusal("a.stl", std::string(80, ' ') + bytes_of<uint32_t>({kTooMany}),
                      84 + uintmax_t{50} * kTooMany)
                  .contains("20000000 triangles"));
  EXPECT_TRUE(refusal("a.glb", "glTF", kMaxMeshFileBytes + 1).contains("2 GiB"));
}

}  // namespace
}  // namespace pixref::io
