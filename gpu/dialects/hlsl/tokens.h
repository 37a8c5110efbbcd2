#pragma once

#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.h"
#include "gpu/dialects/code.h"

namespace pixref::gpu::dialects::hlsl {

/// Where a token came from. What a macro expands to takes the place of the macro's name.
struct Place {
  std::shared_ptr<const std::string> file;
  int line = 0;
  bool ours = false;  ///< Written by pixref, so that a fault in it is not the user's.

  Location location() const { return {file ? *file : "", line}; }
};

struct Token {
  enum class Kind { end, word, number, string, symbol };

  Kind kind = Kind::end;
  std::string text;  ///< A string keeps its quotes.
  Place place;
  bool starts_line = false;
  bool after_space = false;
  bool expandable = true;  ///< Cleared on a macro's name inside its own expansion.

  bool is_word() const { return kind == Kind::word; }
  bool operator==(std::string_view other) const { return text == other; }
  bool is_any(std::initializer_list<std::string_view> texts) const;
  /// Whatever its case. `word` is in lower case.
  bool spells(std::string_view word) const;
  std::string unquoted() const;
};

using Tokens = std::vector<Token>;
using TokenSpan = std::span<const Token>;

/// How deep brackets, macro arguments and the like may nest.
inline constexpr int kMaxNesting = 200;

/// The tokens of HLSL or ShaderLab, less comments.
Tokens lex(std::string_view text, const std::string& file, bool ours = false);
/// The tokens of text that stands in for what is at `place`.
Tokens lex_at(std::string_view text, const Place& place);
std::string to_text(TokenSpan tokens);
void append(Tokens& tokens, TokenSpan more);

/// The token at `index`, or an end token.
const Token& token_at(TokenSpan tokens, size_t index);
bool opens(const Token& token);
bool closes(const Token& token);
/// The index of the bracket that closes the one at `open`. Throws InputError.
size_t closing(TokenSpan tokens, size_t open);
/// Splits at each `separator` outside brackets. An empty last piece is left out.
std::vector<TokenSpan> split_list(TokenSpan tokens, std::string_view separator = ",");

/// A scalar, vector or matrix type.
struct Shape {
  std::string base;  ///< "float", "int", "uint" or "bool", whatever the precision.
  int rows = 0;      ///< 0 unless it is a matrix.
  int columns = 1;

  int components() const { return (rows == 0 ? 1 : rows) * columns; }
  std::string name() const;
};
std::optional<Shape> shape_of(std::string_view type);

/// "file:line: " and the message, as the user's fault.
template <class... Args>
InputError fault(const Place& place, std::format_string<const Args&...> message,
                 const Args&... args) {
  return InputError("{}: {}", to_string(place.location()), formatted(message, args...));
}

/// The same for what may be right but cannot be run faithfully.
template <class... Args>
CannotJudge refusal(const Place& place, std::format_string<const Args&...> message,
                    const Args&... args) {
  return CannotJudge("{}: {}", to_string(place.location()), formatted(message, args...));
}

/// Reads tokens from left to right. What is expected and missing throws InputError.
class Cursor {
 public:
  explicit Cursor(TokenSpan tokens) : tokens_(tokens) {}

  bool done() const { return next_ >= tokens_.size(); }
  const Token& peek(size_t ahead = 0) const { return token_at(tokens_, next_ + ahead); }
  /// That of the next token, or of the last.
  Place place() const;
  size_t position() const { return next_; }
  TokenSpan since(size_t position) const { return tokens_.subspan(position, next_ - position); }

  const Token& take();
  bool accept(std::string_view text);
  void expect(std::string_view text);
  const Token& word(std::string_view what);
  /// What lies between the bracket `open`, which must come next, and its partner.
  TokenSpan group(std::string_view open);
  /// Everything before the first of `stops` that is outside brackets, or before the end.
  TokenSpan until(std::initializer_list<std::string_view> stops);
  InputError expected(std::string_view what) const;

 private:
  TokenSpan tokens_;
  size_t next_ = 0;
};

}  // namespace pixref::gpu::dialects::hlsl
