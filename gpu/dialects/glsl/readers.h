#pragma once

#include "core/embedded.h"
#include "gpu/dialects/dialect.h"

/// The dialects that are GLSL, or nearly.
namespace pixref::gpu::dialects::glsl {

bool is_three_module(const SourceFile& file);
ShaderFile read_three_module(const SourceFile& file, const ReadOptions& options);

bool is_godot(const SourceFile& file);
ShaderFile read_godot(const SourceFile& file, const ReadOptions& options);

bool is_shadertoy(const SourceFile& file);
ShaderFile read_shadertoy(const SourceFile& file, const ReadOptions& options);

/// Desktop GLSL, GLSL ES and WebGL, with the conventions of raylib, three.js and PixiJS.
ShaderFile read_glsl(const SourceFile& file, const ReadOptions& options);

/// The folder preludes/: what engines declare on a shader's behalf.
EmbeddedFiles preludes();

}  // namespace pixref::gpu::dialects::glsl
