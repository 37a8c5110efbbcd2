#pragma once

#include "core/embedded.h"
#include "gpu/dialects/hlsl/translate.h"
#include "gpu/dialects/hlsl/unity/shaderlab.h"

/// What Unity brings to a shader: include files, values and textures.
namespace pixref::gpu::dialects::hlsl {

/// The stand-ins in include/.
EmbeddedFiles unity_include_files();

/// The user's own file if there is one, and otherwise the stand-in for Unity's. Throws.
Tokens unity_include(const ReadOptions& options, const std::string& name, const Place& place);

/// One stand-in covers several of Unity's files, so it may declare what the user's includes would
/// not. Where the user declares the same, theirs holds.
void yield_to_user(Program& program);

/// Whether Unity's real includes might declare a name that the stand-ins lack.
bool might_be_unitys(const UnknownName& unknown);

/// Binds what Unity would in Graphics.Blit, and the defaults of the Properties.
void supply(const ShaderLab& shader, const Program& program, bool reversed_depth,
            Translation& translation);

}  // namespace pixref::gpu::dialects::hlsl
