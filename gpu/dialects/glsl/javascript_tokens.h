#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pixref::gpu::dialects::javascript {

struct Token {
  enum class Kind { word, number, string, symbol, end };

  Kind kind = Kind::end;
  std::string text;  ///< A string's value; one character of any symbol.
  int line = 0;
  bool follows_lines = false;  ///< A template literal.
  /// A template literal that goes on after a ${}, whose tokens follow between ( and ).
  bool interrupted = false;
};

/// The last token is of the kind `end`.
std::vector<Token> tokenize(std::string_view text);

}  // namespace pixref::gpu::dialects::javascript
