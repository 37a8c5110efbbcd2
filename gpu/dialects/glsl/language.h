#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/glsl/unit.h"

namespace pixref::gpu::dialects::glsl {

enum class Stage { vertex, fragment, compute };

struct Language {
  int version = 120;
  bool es = false;
  bool compatibility = false;  ///< The #version line says so.
  bool assumed = true;         ///< The file has no #version line.

  /// It has `in` and `out` for `attribute` and `varying`.
  bool modern() const { return version >= (es ? 300 : 130); }
  std::string name() const;
  std::string version_line() const;
  /// What its compilers define beforehand, as -D takes it.
  std::vector<std::string> macros() const;
};

/// Throws InputError for a #version that no GLSL has.
std::optional<Language> declared_language(std::span<const Token> tokens);
/// What code with no #version may be written in, the likeliest first.
std::vector<Language> likely_languages(std::span<const Token> tokens, bool for_web);

/// Makes a stage acceptable to any driver of that language, where browsers and some drivers are
/// lenient, and puts the #version and `extensions` on top. The meaning does not change.
void conform(Unit& unit, Stage stage, const Language& language, const Tokens& extensions,
             ShaderPass& pass);

/// Renames an identifier that the language has taken for itself, and notes it in `pass`.
void rename_reserved(Unit& unit, const std::string& name, ShaderPass& pass);

/// GLSL ES with every value highp, as a desktop GPU runs it.
Code promoted(const Code& code);
/// Whether a fragment or compute stage of GLSL ES has values below highp.
bool has_reduced_precision(const Code& code);

}  // namespace pixref::gpu::dialects::glsl
