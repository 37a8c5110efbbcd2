#pragma once

#include <string>

#include "gpu/dialects/glsl/language.h"

/// The inputs and outputs of each stage.
namespace pixref::gpu::dialects::glsl {

/// Notes the uniforms, with their initializers and conventional values.
void describe_uniforms(const Unit& unit, ShaderPass& pass);
void describe_attributes(const Unit& vertex, ShaderPass& pass);

/// A stage that gives the fragment stage its uv and a white colour. Notes the varyings.
Unit make_vertex_stage(const Unit& fragment, const Language& language, ShaderPass& pass);
/// Notes the varyings, and which of them the user's vertex stage does not write.
void match_varyings(const Unit& vertex, const Unit& fragment, ShaderPass& pass);

/// Leaves one vec4 output: `chosen`, or else the one at location 0.
void choose_output(Unit& fragment, const std::string& chosen);
/// Finds the image that is written, and makes every image rgba32f, which any input fits.
void choose_image(Unit& compute, const std::string& chosen, ShaderPass& pass);

}  // namespace pixref::gpu::dialects::glsl
