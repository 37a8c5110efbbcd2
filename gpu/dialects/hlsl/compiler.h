#pragma once

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/hlsl/tokens.h"

namespace pixref::gpu::dialects::hlsl {

enum class Stage { vertex, fragment };

/// Direct3D 9's shader models, up to 3, and those that came after.
enum class Model { legacy, modern };

inline constexpr std::string_view kEntryPoint = "pixref_main";
/// The value of a static variable whose name starts like this is reported, if it is a constant.
inline constexpr std::string_view kConstantPrefix = "pixref_constant_";

/// One stage in GLSL. The lists hold only what the code really uses.
struct Compiled {
  struct Uniform {
    std::string glsl;
    std::string name;
  };
  struct Texture {
    std::string glsl;
    std::string name;
    std::string sampler;  ///< A SamplerState; empty for a sampler2D, or if texels are only loaded.
  };

  std::string glsl;
  std::vector<Uniform> uniforms;
  std::vector<Texture> textures;
  std::vector<std::string> inputs;  ///< The entry point's parameters keep their names in the GLSL.
  ByName<std::vector<double>> constants;
};

/// A name that nothing declares. A reader may know that its engine does.
struct UnknownName : InputError {
  UnknownName(const Place& where, const std::string& what, bool is_call)
      : InputError(is_call ? fault(where, "no function '{}' takes these arguments", what)
                           : fault(where, "'{}' is not declared", what)),
        place(where),
        name(what),
        called(is_call) {}

  Place place;
  std::string name;
  bool called;
};

/// Translates preprocessed HLSL, which starts at kEntryPoint, into GLSL that means the same:
/// version 330 unless it needs more. A matrix's rows become the GLSL matrix's columns. Throws
/// InputError for a fault in the user's code, and CannotJudge for what cannot be translated.
///
/// This is the only way to glslang and SPIRV-Cross, and all that makes up for their faults lies
/// behind it, in compiler/. Another compiler need only replace that folder.
Compiled compile(Tokens source, Stage stage, Model model);

}  // namespace pixref::gpu::dialects::hlsl
