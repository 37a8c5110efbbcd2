#include "gpu/dialects/glsl/tokens.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace pixref::gpu::dialects::glsl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_word_part(char c) {
  return is_digit(c) || c == '_' || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

class Lexer {
 public:
  /// `code` gives the places, and may be null.
  Lexer(std::string_view text, const Code* code) : text_(text), code_(code) {}

  Tokens run() {
    Tokens tokens;
    bool line_start = true;
    while (at_ < text_.size()) {
      if (skip_comment() || skip_continuation()) continue;
      if (std::string_view(" \t\n\v\f").contains(peek())) {
        if (advance() == '\n') line_start = true;
        continue;
      }
      Token token = placed();
      if (peek() == '#' && line_start) {
        read_directive(token);
      } else {
        read_token(token);
      }
      tokens.push_back(std::move(token));
      line_start = false;
    }
    return tokens;
  }

 private:
  char peek(size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }
  bool looking_at(std::string_view text) const { return text_.substr(at_).starts_with(text); }
  bool at_line_end() const { return at_ == text_.size() || peek() == '\n'; }
  char advance() {
    if (text_[at_] == '\n') ++line_;
    return text_[at_++];
  }

  Token placed() {
    if (code_ == nullptr) return {};
    if (line_ != placed_line_) {
      placed_line_ = line_;
      const Location place = code_->locate(line_);
      if (!place_.file || *place_.file != place.file) {
        place_.file = std::make_shared<const std::string>(place.file);
      }
      place_.line = place.line;
    }
    return place_;
  }

  bool skip_continuation() {
    if (!looking_at("\\\n")) return false;
    advance();
    advance();
    return true;
  }

  bool skip_comment() {
    if (looking_at("//")) {
      while (!at_line_end()) {
        if (!skip_continuation()) advance();
      }
      return true;
    }
    if (!looking_at("/*")) return false;
    at_ += 2;
    while (at_ < text_.size() && !looking_at("*/")) advance();
    at_ = std::min(text_.size(), at_ + 2);
    return true;
  }

  void read_directive(Token& token) {
    token.kind = Token::Kind::directive;
    bool quoted = false;
    while (!at_line_end()) {
      if (skip_continuation()) continue;
      if (!quoted && skip_comment()) {
        token.text += ' ';
        continue;
      }
      if (peek() == '"') quoted = !quoted;
      token.text += advance();
    }
  }

  void read_token(Token& token) {
    if (is_word_part(peek()) || (peek() == '.' && is_digit(peek(1)))) {
      const bool number = is_digit(peek()) || peek() == '.';
      const bool decimal = number && !looking_at("0x") && !looking_at("0X");
      token.kind = number ? Token::Kind::number : Token::Kind::word;
      const auto exponent_sign = [&] {
        return (peek() == '+' || peek() == '-') && (token.text.back() | ' ') == 'e';
      };
      do {
        token.text += advance();
        skip_continuation();
      } while (is_word_part(peek()) || (decimal && (peek() == '.' || exponent_sign())));
      return;
    }
    constexpr std::array<std::string_view, 22> kOperators = {
        "<<=", ">>=", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^",
        "++",  "--",  "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "##"};
    const auto* found = std::ranges::find_if(kOperators, [&](auto op) { return looking_at(op); });
    token.text = text_.substr(at_, found == kOperators.end() ? 1 : found->size());
    at_ += token.text.size();
  }

  std::string_view text_;
  const Code* code_;
  size_t at_ = 0;
  int line_ = 1;
  int placed_line_ = 0;
  Token place_;
};

bool opens(const Token& token) { return token == "(" || token == "[" || token == "{"; }
bool closes(const Token& token) { return token == ")" || token == "]" || token == "}"; }

}  // namespace

Tokens tokenize(const Code& code) { return Lexer(code.text(), &code).run(); }
Tokens tokenize(std::string_view text) { return Lexer(text, nullptr).run(); }

Code to_code(std::span<const Token> tokens) {
  Code code;
  for (size_t start = 0, end = 0; start < tokens.size(); start = end) {
    const Token& first = tokens[start];
    const auto continues = [&](const Token& token) {
      if (first.kind == Token::Kind::directive || token.kind == Token::Kind::directive) {
        return false;
      }
      // Generated tokens join the line they were put in.
      return !token.file || (token.file == first.file && token.line == first.line);
    };
    end = start + 1;
    while (end < tokens.size() && continues(tokens[end])) ++end;
    code.append(to_text(tokens.subspan(start, end - start)), first.location());
  }
  return code;
}

std::string to_text(std::span<const Token> tokens) {
  std::string text;
  for (const Token& token : tokens) {
    const bool tight = text.empty() || closes(token) || token == "," || token == ";" ||
                       token == "(" || token == "[" || text.back() == '(' || text.back() == '[';
    if (!tight) text += ' ';
    text += token.text;
  }
  return text;
}

size_t closing_bracket(std::span<const Token> tokens, size_t open) {
  int depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    if (opens(tokens[i])) ++depth;
    if (closes(tokens[i]) && --depth == 0) return i;
  }
  return tokens.size();
}

std::vector<std::span<const Token>> split_at_commas(std::span<const Token> tokens) {
  std::vector<std::span<const Token>> pieces;
  size_t start = 0;
  for (size_t i = 0; i < tokens.size(); ++i) {
    if (opens(tokens[i])) {
      i = closing_bracket(tokens, i);
    } else if (tokens[i] == ",") {
      pieces.push_back(tokens.subspan(start, i - start));
      start = i + 1;
    }
  }
  pieces.push_back(tokens.subspan(start));
  return pieces;
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

bool mentions(std::span<const Token> tokens, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(tokens,
                             [&](const Token& token) { return is_one_of(token.text, words); });
}

std::pair<std::string_view, std::string_view> split_directive(const Token& directive) {
  const std::string_view line = trim(std::string_view(directive.text).substr(1));
  const size_t length = std::ranges::find_if_not(line, is_word_part) - line.begin();
  return {line.substr(0, length), trim(line.substr(length))};
}

}  // namespace pixref::gpu::dialects::glsl
