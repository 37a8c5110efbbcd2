#pragma once

#include <functional>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/glsl/tokens.h"

namespace pixref::gpu::dialects::glsl {

/// The code that an #include names, or nothing if it cannot be found.
using Includer = std::function<std::optional<Code>(const std::string& name, const Location& from)>;

Code to_code(const SourceFile& file);
/// Looks where ReadOptions::find_include does. `options` must outlive the result.
Includer file_includer(const ReadOptions& options);

struct Preprocessed {
  Tokens tokens;      ///< With no directives.
  Tokens extensions;  ///< The #extension directives that are switched on.
  /// Macros that the code tests and never defines.
  std::set<std::string> keywords;
};

/// GLSL's preprocessor, with #include and #pragma once. Each of `defines` is "NAME" or
/// "NAME=VALUE". An extension's macro is defined once the code enables it. Throws InputError.
Preprocessed preprocess(const Code& code, const std::vector<std::string>& defines,
                        const Includer& includer);

/// The value of the expression of an #if, whose macros are expanded. Throws InputError.
int64_t evaluate_condition(std::span<const Token> tokens, const Location& where);

}  // namespace pixref::gpu::dialects::glsl
