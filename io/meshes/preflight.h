#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace pixref::io {

/// ".obj" for "Model.OBJ".
std::string extension_of(const std::filesystem::path& path);

/// Throws InputError if `triangles` is past kMaxTriangles.
void check_triangle_count(uint64_t triangles);

/// Finds what assimp would let through in silence, or only after allocating for it: a file that is
/// too large, and an OBJ or STL file that is cut short or damaged. It holds one line at a time.
/// Throws InputError.
void preflight(const std::filesystem::path& path);

}  // namespace pixref::io
