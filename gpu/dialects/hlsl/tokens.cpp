#include "gpu/dialects/hlsl/tokens.h"

#include <algorithm>
#include <array>

#include "core/text.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }

size_t word_length(std::string_view text) {
  return std::ranges::find_if(text, [](char c) { return !is_letter(c) && !is_digit(c); }) -
         text.begin();
}

/// The point belongs to the number in "1.f" and "1.e3", but not in the swizzle "1.xxx".
size_t number_length(std::string_view text) {
  const auto at = [&](size_t i) { return i < text.size() ? text[i] : '\0'; };
  size_t end = 0;
  const auto skip_digits = [&] {
    while (is_digit(at(end))) ++end;
  };
  skip_digits();
  if (at(end) == '.' && !std::string_view("xr").contains(at(end + 1))) ++end;
  skip_digits();
  if (text.substr(end).starts_with("#INF")) ++end;
  if ((at(end) == 'e' || at(end) == 'E') && (at(end + 1) == '-' || at(end + 1) == '+')) end += 2;
  return end + word_length(text.substr(end));
}

size_t symbol_length(std::string_view text) {
  static constexpr std::string_view kLong[] = {
      "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
      "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "##", "::"};
  for (const std::string_view symbol : kLong) {
    if (text.starts_with(symbol)) return symbol.size();
  }
  size_t length = 1;  // A UTF-8 character stays whole, for messages.
  while (length < text.size() && (text[length] & 0xC0) == 0x80) ++length;
  return length;
}

/// The length of the comment, white space or escaped line end that `text` starts with.
size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return std::min(text.find("*/", 2), text.size() - 2) + 2;
  if (text[0] == '\\') {
    const size_t end = text.find_first_not_of(" \t", 1);
    return end != std::string_view::npos && text[end] == '\n' ? end + 1 : 0;
  }
  for (const std::string_view space : {"\xC2\xA0", "\xEF\xBB\xBF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return static_cast<unsigned char>(text[0]) <= ' ' ? 1 : 0;
}

std::pair<Token::Kind, size_t> classify(std::string_view text) {
  if (is_letter(text[0])) return {Token::Kind::word, word_length(text)};
  if (is_digit(text[0]) || (text[0] == '.' && text.size() > 1 && is_digit(text[1]))) {
    return {Token::Kind::number, number_length(text)};
  }
  if (text[0] == '"') {
    const size_t end = text.find_first_of("\"\n", 1);
    if (end != std::string_view::npos && text[end] == '"') return {Token::Kind::string, end + 1};
  }
  return {Token::Kind::symbol, symbol_length(text)};
}

}  // namespace

bool Token::is_any(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

bool Token::spells(std::string_view word) const {
  return text.size() == word.size() && lowercase(text) == word;
}

std::string Token::unquoted() const {
  return kind == Kind::string ? text.substr(1, text.size() - 2) : text;
}

Tokens lex(std::string_view text, const std::string& file, bool ours) {
  Tokens tokens;
  Place place{std::make_shared<const std::string>(file), 1, ours};
  bool starts_line = true;
  bool after_space = false;
  while (!text.empty()) {
    if (const size_t gap = gap_length(text); gap > 0) {
      starts_line |= text[0] == '\n';
      after_space = true;
      place.line += static_cast<int>(std::ranges::count(text.substr(0, gap), '\n'));
      text.remove_prefix(gap);
      continue;
    }
    const auto [kind, length] = classify(text);
    tokens.push_back({kind, std::string(text.substr(0, length)), place, starts_line, after_space});
    starts_line = after_space = false;
    text.remove_prefix(length);
  }
  return tokens;
}

Tokens lex_at(std::string_view text, const Place& place) {
  Tokens tokens = lex(text, "");
  for (Token& token : tokens) token.place = place;
  return tokens;
}

std::string to_text(TokenSpan tokens) {
  std::string text;
  for (const Token& token : tokens) {
    if (token.after_space && !text.empty()) text += ' ';
    text += token.text;
  }
  return text;
}

void append(Tokens& tokens, TokenSpan more) {
  tokens.insert(tokens.end(), more.begin(), more.end());
}

const Token& token_at(TokenSpan tokens, size_t index) {
  static const Token kEnd;
  return index < tokens.size() ? tokens[index] : kEnd;
}

bool opens(const Token& token) { return token.is_any({"(", "[", "{"}); }
bool closes(const Token& token) { return token.is_any({")", "]", "}"}); }

size_t closing(TokenSpan tokens, size_t open) {
  std::array<size_t, kMaxNesting> pending{};
  size_t depth = 0;
  for (size_t i = open; i < tokens.size(); ++i) {
    if (tokens[i].kind != Token::Kind::symbol) continue;
    if (opens(tokens[i])) {
      if (depth == pending.size()) {
        throw fault(tokens[i].place, "brackets nest more than {} deep", kMaxNesting);
      }
      pending[depth++] = i;
    } else if (closes(tokens[i]) && depth > 0) {
      const Token& partner = tokens[pending[--depth]];
      const std::string pair = partner.text + tokens[i].text;
      if (pair != "()" && pair != "[]" && pair != "{}") {
        throw fault(partner.place, "this '{}' is closed by the '{}' on line {}", partner.text,
                    tokens[i].text, tokens[i].place.line);
      }
      if (depth == 0) return i;
    }
  }
  throw fault(tokens[open].place, "this '{}' is never closed", tokens[open].text);
}

std::vector<TokenSpan> split_list(TokenSpan tokens, std::string_view separator) {
  std::vector<TokenSpan> pieces;
  for (Cursor cursor(tokens); !cursor.done(); cursor.accept(separator)) {
    pieces.push_back(cursor.until({separator}));
  }
  return pieces;
}

std::string Shape::name() const {
  if (rows > 0) return formatted("{}{}x{}", base, rows, columns);
  return columns == 1 ? base : base + std::to_string(columns);
}

std::optional<Shape> shape_of(std::string_view type) {
  static constexpr std::pair<std::string_view, std::string_view> kBases[] = {
      {"float", "float"},      {"half", "float"},     {"min16float", "float"}, {"int", "int"},
      {"min10float", "float"}, {"min16int", "int"},   {"min12int", "int"},     {"uint", "uint"},
      {"dword", "uint"},       {"min16uint", "uint"}, {"bool", "bool"}};
  const auto is_size = [](char c) { return c >= '1' && c <= '4'; };
  for (const auto& [prefix, base] : kBases) {
    if (!type.starts_with(prefix)) continue;
    const std::string_view size = type.substr(prefix.size());
    if (size.empty()) return Shape{std::string(base)};
    if (!is_size(size[0])) continue;
    if (size.size() == 1) return Shape{std::string(base), 0, size[0] - '0'};
    if (size.size() == 3 && size[1] == 'x' && is_size(size[2])) {
      return Shape{std::string(base), size[0] - '0', size[2] - '0'};
    }
  }
  return std::nullopt;
}

Place Cursor::place() const {
  return tokens_.empty() ? Place{} : tokens_[std::min(next_, tokens_.size() - 1)].place;
}

const Token& Cursor::take() {
  if (done()) throw expected("more");
  return tokens_[next_++];
}

bool Cursor::accept(std::string_view text) {
  if (done() || peek() != text) return false;
  ++next_;
  return true;
}

void Cursor::expect(std::string_view text) {
  if (!accept(text)) throw expected(formatted("'{}'", text));
}

const Token& Cursor::word(std::string_view what) {
  if (!peek().is_word()) throw expected(what);
  return take();
}

TokenSpan Cursor::group(std::string_view open) {
  expect(open);
  const size_t first = next_;
  next_ = closing(tokens_, first - 1) + 1;
  return tokens_.subspan(first, next_ - 1 - first);
}

TokenSpan Cursor::until(std::initializer_list<std::string_view> stops) {
  const size_t first = next_;
  while (!done() && !peek().is_any(stops)) {
    if (closes(peek())) throw fault(place(), "this '{}' closes nothing", peek().text);
    next_ = (opens(peek()) ? closing(tokens_, next_) : next_) + 1;
  }
  return since(first);
}

InputError Cursor::expected(std::string_view what) const {
  if (!done()) return fault(place(), "expected {} before '{}'", what, peek().text);
  if (tokens_.empty()) return InputError("expected {}", what);
  return fault(place(), "expected {} after '{}'", what, tokens_.back().text);
}

}  // namespace pixref::gpu::dialects::hlsl
