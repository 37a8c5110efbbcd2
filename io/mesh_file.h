#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/mesh.h"

namespace pixref::io {

inline constexpr uintmax_t kMaxMeshFileBytes = uintmax_t{2} << 30;

struct MeshFile {
  Mesh mesh;
  /// What the file names but the mesh lacks, such as a texture that is not there.
  std::vector<std::string> notes;
};

/// An OBJ, glTF, GLB, FBX or STL file, as triangles with the node transforms applied. A material
/// gives its base colour and its texture. Missing normals are made. Throws InputError, with the
/// file's name and the reason.
MeshFile read_mesh(const std::filesystem::path& path);

/// Whether the extension, in any case, is that of a type which read_mesh knows.
bool has_mesh_extension(const std::filesystem::path& path);

/// The picture in the format that Mesh::textures needs.
Image as_texture(Image image);

}  // namespace pixref::io
