#pragma once

#include <cstdint>

#include "core/embedded.h"
#include "gpu/dialects/hlsl/compiler.h"

namespace pixref::gpu::dialects::hlsl {

/// The .hlsl and .glsl files of this folder.
EmbeddedFiles compiler_files();

/// Rewrites what glslang would mistranslate, or reject though Direct3D's compiler takes it.
Tokens correct(Tokens source);
/// The part of that which concerns calls.
Tokens correct_calls(const Tokens& source);

/// Fills in all of `compiled` but its constants.
void write_glsl(const std::vector<uint32_t>& spirv, Model model, const Place& place,
                Compiled& compiled);

}  // namespace pixref::gpu::dialects::hlsl
