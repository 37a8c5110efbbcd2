#pragma once

#include <initializer_list>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "gpu/dialects/code.h"

namespace pixref::gpu::dialects::glsl {

struct Token {
  enum class Kind { word, number, symbol, directive };

  Kind kind = Kind::symbol;
  std::string text;  ///< A directive is one token: its whole line, from the #.
  std::shared_ptr<const std::string> file;  ///< Null in generated code.
  int line = 0;
  bool expandable = true;  ///< False for a macro's name within its own expansion.

  bool operator==(std::string_view other) const { return text == other; }
  Location location() const { return {file ? *file : "", line}; }
};

using Tokens = std::vector<Token>;

/// Comments and line continuations are dropped.
Tokens tokenize(const Code& code);
/// For generated code.
Tokens tokenize(std::string_view text);

/// A line of text for each line that the tokens came from.
Code to_code(std::span<const Token> tokens);
/// On one line, for messages and for generated code.
std::string to_text(std::span<const Token> tokens);

/// The index of the bracket that closes the one at `open`, or the size if none does.
size_t closing_bracket(std::span<const Token> tokens, size_t open);
/// The pieces between the commas that no bracket encloses.
std::vector<std::span<const Token>> split_at_commas(std::span<const Token> tokens);

/// Whether one of the words occurs outside the directives.
bool mentions(std::span<const Token> tokens, std::initializer_list<std::string_view> words);
bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words);

/// The name of a directive, and the rest of its line.
std::pair<std::string_view, std::string_view> split_directive(const Token& directive);

}  // namespace pixref::gpu::dialects::glsl
