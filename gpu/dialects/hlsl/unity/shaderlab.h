#pragma once

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/hlsl/tokens.h"

namespace pixref::gpu::dialects::hlsl {

/// A ShaderLab file, with its first SubShader.
struct ShaderLab {
  struct Property {
    Place place;
    std::vector<double> numbers;  ///< Empty for a texture.
    std::string texture;          ///< "white", "bump" and so on.
    std::optional<std::array<double, 2>> range;
    bool toggle = false;
    std::string keyword;  ///< That which its default turns on.
  };

  struct Pass {
    enum class Kind {
      program,
      grab,           ///< GrabPass; `target` is the texture's name.
      borrowed,       ///< UsePass; `target` is "Shader/PASS".
      other_purpose,  ///< For shadows, depth or light maps.
      fixed_function,
    };

    Kind kind = Kind::fixed_function;
    std::string name;
    Place place;
    std::string target;
    bool cg = false;           ///< CGPROGRAM, which has Unity's variables with no #include.
    std::vector<Tokens> code;  ///< The include blocks, then the program.
    std::optional<Blend> blend;
    bool stencil = false;
  };

  std::string name;
  ByName<Property> properties;
  std::vector<Pass> passes;
};

/// The name after `Shader`, or nothing if the text is not ShaderLab.
std::optional<std::string> shaderlab_name(std::string_view text);

/// Throws InputError and CannotJudge.
ShaderLab parse_shaderlab(const SourceFile& file);

}  // namespace pixref::gpu::dialects::hlsl
