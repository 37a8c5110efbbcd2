#include "gpu/dialects/glsl/javascript_tokens.h"

#include <algorithm>
#include <cctype>

namespace pixref::gpu::dialects::javascript {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_' || c == '$';
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : rest_(text) {}

  std::vector<Token> run() {
    while (!rest_.empty()) {
      const char c = rest_[0];
      if (std::isspace(static_cast<unsigned char>(c)) != 0) {
        take();
      } else if (rest_.starts_with("//")) {
        skip_past("\n");
      } else if (rest_.starts_with("/*")) {
        rest_.remove_prefix(2);
        skip_past("*/");
      } else if (c == '"' || c == '\'' || c == '`') {
        read_string(take());
      } else if (is_word_part(c) || (c == '.' && rest_.size() > 1 && is_digit(rest_[1]))) {
        read_word();
      } else if (c == '/' && expects_value()) {
        read_string(take());  // A regular expression, which may hold quotes.
        tokens_.back() = {Token::Kind::word, "a regular expression", line_};
      } else {
        read_symbol();
      }
    }
    while (!braces_.empty()) close_brace();
    tokens_.push_back({Token::Kind::end, "", line_});
    return std::move(tokens_);
  }

 private:
  char take() {
    const char c = rest_[0];
    rest_.remove_prefix(1);
    if (c == '\n') ++line_;
    return c;
  }

  void skip_past(std::string_view end) {
    while (!rest_.empty() && !rest_.starts_with(end)) take();
    for (size_t i = 0; i < end.size() && !rest_.empty(); ++i) take();
  }

  bool expects_value() const {
    if (tokens_.empty()) return true;
    const Token& last = tokens_.back();
    return last.text == "return" ||
           (last.kind == Token::Kind::symbol && !std::string_view(")]}").contains(last.text));
  }

  void read_word() {
    const bool number = is_digit(rest_[0]) || rest_[0] == '.';
    Token token{number ? Token::Kind::number : Token::Kind::word, {take()}, line_};
    const auto in_number = [&](char c) {
      return c == '.' || ((c == '-' || c == '+') && (token.text.back() | ' ') == 'e');
    };
    while (!rest_.empty() && (is_word_part(rest_[0]) || (number && in_number(rest_[0])))) {
      token.text += take();
    }
    tokens_.push_back(std::move(token));
  }

  void read_string(char quote) {
    Token token{Token::Kind::string, "", line_, quote == '`'};
    while (!rest_.empty() && !token.interrupted) {
      char c = take();
      if (c == quote || (c == '\n' && quote != '`')) break;
      if (quote == '`' && c == '$' && rest_.starts_with('{')) {
        take();
        token.interrupted = true;
        continue;
      }
      if (c == '\\' && !rest_.empty()) {
        c = take();
        if (c == '\n' || c == 'r') continue;
        c = c == 'n' ? '\n' : c == 't' ? '\t' : c;
      }
      token.text += c;
    }
    tokens_.push_back(token);
    if (!token.interrupted) return;
    braces_.push_back(Brace::insertion);
    tokens_.push_back({Token::Kind::symbol, "(", line_});
  }

  void close_brace() {
    const bool insertion = braces_.back() == Brace::insertion;
    braces_.pop_back();
    tokens_.push_back({Token::Kind::symbol, insertion ? ")" : "}", line_});
    if (insertion) read_string('`');
  }

  void read_symbol() {
    const char c = take();
    if (c == '}' && !braces_.empty()) return close_brace();
    if (c == '{') braces_.push_back(Brace::block);
    tokens_.push_back({Token::Kind::symbol, {c}, line_});
  }

  enum class Brace { block, insertion };

  std::string_view rest_;
  int line_ = 1;
  std::vector<Brace> braces_;
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(std::string_view text) { return Lexer(text).run(); }

}  // namespace pixref::gpu::dialects::javascript
