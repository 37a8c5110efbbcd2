#pragma once

#include "gpu/dialects/hlsl/entry_points.h"

namespace pixref::gpu::dialects::hlsl {

/// A texture as one pass reads it. Both point into the Program.
struct TextureUse {
  std::string name;            ///< Its key in ShaderPass::samplers.
  const Declaration* texture;  ///< A Texture2D, or a sampler2D.
  const Declaration* sampler;  ///< A SamplerState or the same sampler2D; null if only loaded.
};

/// A pass with all that the HLSL itself says: code, names, initialisers and sampler states. The
/// reader adds what its engine supplies.
struct Translation {
  ShaderPass pass;
  std::vector<const Declaration*> uniforms;  ///< Those that it uses.
  std::vector<const Declaration*> vertex_uniforms;
  std::vector<TextureUse> textures;  ///< In the order they are declared.
  std::vector<std::string> notes;
};

/// Only what the stages can reach is compiled. Throws InputError and CannotJudge.
Translation translate(const Program& program, const Stages& stages);

/// The first of `components` that a uniform has room for, and zeros for the rest.
std::string fitted(std::vector<std::string> components, const Variable& uniform);

/// Adds a pass and its new notes.
void add_pass(ShaderFile& file, Translation translation);

}  // namespace pixref::gpu::dialects::hlsl
