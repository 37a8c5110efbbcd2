#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/embedded.h"

namespace pixref::gpu {

/// The folder gpu/shaders/: "sepia.glsl", "fullscreen.vert", "frame/prelude.glsl".
EmbeddedFiles shader_files();

/// The GLSL of one kind of pass. Its uniforms and functions each start a line of their own.
struct Kernel {
  /// `name` is a Pass::kernel. Throws CannotJudge if it has no shader.
  explicit Kernel(std::string_view name);

  struct Declaration {
    std::string type;
    std::string name;
    std::string extent;  ///< "[20]" for an array.
  };

  std::string_view text;
  std::string body;                 ///< The text without its uniforms.
  std::vector<std::string> inputs;  ///< The samplers, in the order of Pass::inputs.
  std::vector<Declaration> uniforms;
  std::vector<std::string> functions;
  bool per_pixel = true;   ///< It reads its inputs only at `pixel`.
  bool stretches = false;  ///< It may read an input of another size.
};

}  // namespace pixref::gpu
