#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "gpu/user/linked.h"
#include "gpu/user/script.h"
#include "gpu/user/shader.h"
#include "gpu/user/surface.h"

namespace pixref::gpu {

/// One step of a script with everything decided, and no OpenGL call made yet.
struct BoundDraw {
  struct Numbers {
    const Slot* slot;
    std::vector<double> values;
  };
  struct Input {
    const Slot* slot;
    std::shared_ptr<Surface> surface;
    Sampling sampling;
  };

  const ScriptPass* pass;
  const LinkedPass* linked;
  std::shared_ptr<Surface> target;
  std::shared_ptr<Surface> backdrop;  ///< What the target starts as. May be null.
  Format format;
  std::vector<Numbers> uniforms;
  std::vector<Input> inputs;
  std::vector<double> groups;  ///< Empty for as many as cover the target.
};

struct BoundScript {
  std::vector<BoundDraw> draws;
  std::vector<Binding> bindings;  ///< Of each pass's first draw.
  bool reads_depth = false;
  bool uses_time = false;

  /// Throws InputError, with the names, if something that a pass uses has no value.
  void require_complete(const std::string& shader) const;
};

/// What a script is bound to. All of it must outlive the draws.
struct Scene {
  Size size;
  const Inputs* inputs;      ///< Null when nothing will be drawn.
  const Vertices* vertices;  ///< Null but for a mesh.
  const DrawOptions& options;
  std::function<const Image&(const std::string& name)> load_image;
};

/// `linked` has an entry for each pass; steps of passes beyond it are left out. Throws InputError
/// for a value that is wrong or that names nothing.
BoundScript bind_script(const Script& script, const std::vector<LinkedPass>& linked,
                        const Scene& scene);

}  // namespace pixref::gpu
