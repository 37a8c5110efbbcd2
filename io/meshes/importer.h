#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct aiScene;

namespace pixref::io {

/// assimp's reading of a file: triangulated, validated, and with v running down a texture.
/// Adds to `notes`. Throws InputError.
std::shared_ptr<const aiScene> import_scene(const std::filesystem::path& path,
                                            std::vector<std::string>& notes);

}  // namespace pixref::io
