#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/shot.h"
#include "gpu/device.h"
#include "gpu/user/shader.h"
#include "io/mesh_file.h"

// Each function throws InputError, and CannotJudge if it uses a device.
namespace pixref::parity {

inline constexpr const char* kDefaultMesh = "@torus";

/// Which mesh the user asked for.
struct MeshChoice {
  std::string mesh;     ///< A file, an @name, or empty.
  std::string texture;  ///< A picture to take the place of the mesh's own textures, or empty.

  /// Sorts the names that a command was given as inputs into those two.
  static MeshChoice from(std::string mesh, const std::vector<std::string>& inputs);
};

io::MeshFile load_mesh(const MeshChoice& choice);

/// A user's shader in the place of the built-in vertex shader.
struct UserVertexStage {
  /// `shader` must outlive the result. It gives the positions; the lighting stays pixref's.
  static UserVertexStage of(gpu::Shader& shader, gpu::DrawOptions drawing);

  std::string name;
  std::function<std::vector<ShadedVertex>(const Mesh&, const Shot&)> run;
};

/// The mesh's colour and view depth. It is drawn on `device`, or on the CPU if that is null.
Inputs render_mesh(const Mesh& mesh, const Shot& shot, Format format, gpu::Device* device = nullptr,
                   const UserVertexStage* user = nullptr);

}  // namespace pixref::parity
