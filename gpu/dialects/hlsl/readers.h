#pragma once

#include "gpu/dialects/dialect.h"

namespace pixref::gpu::dialects::hlsl {

/// Unity's ShaderLab.
bool is_shaderlab(const SourceFile& file);
ShaderFile read_shaderlab(const SourceFile& file, const ReadOptions& options);

/// An effect with techniques, as XNA and MonoGame have, or plain HLSL.
bool is_hlsl(const SourceFile& file);
ShaderFile read_hlsl(const SourceFile& file, const ReadOptions& options);

}  // namespace pixref::gpu::dialects::hlsl
