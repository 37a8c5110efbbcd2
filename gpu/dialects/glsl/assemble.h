#pragma once

#include <functional>
#include <string>
#include <vector>

#include "gpu/dialects/glsl/language.h"
#include "gpu/dialects/glsl/preprocessor.h"

namespace pixref::gpu::dialects::glsl {

/// What a reader found in a file, and what its engine would do with it.
struct Recipe {
  Code vertex;
  Code fragment;
  Code compute;
  std::vector<Language> languages;   ///< The likeliest first.
  std::vector<std::string> defines;  ///< The engine's; -D overrides them.
  bool stage_macros = false;         ///< Define VERTEX or FRAGMENT, for a file that holds both.
  Includer includer;
  std::string output;  ///< Which of several outputs is the picture; empty for the first.
  /// Edits each preprocessed stage, and notes values, samplers and attributes in the pass. Those
  /// it leaves are bound by their names. May be empty.
  std::function<void(Unit& unit, Stage stage, ShaderPass& pass)> prepare;
};

/// A file of one pass, which the options may choose any number of times.
ShaderFile assemble(const Recipe& recipe, const SourceFile& file, const ReadOptions& options);

/// The vertex stage in `options`, or beside the file; empty if there is none.
Code find_vertex_stage(const SourceFile& fragment, const ReadOptions& options);

/// Adds what three.js gives to any ShaderMaterial. `options` must outlive the recipe.
void follow_three(Recipe& recipe, const ReadOptions& options);

}  // namespace pixref::gpu::dialects::glsl
