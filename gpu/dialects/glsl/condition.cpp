#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/error.h"
#include "gpu/dialects/glsl/preprocessor.h"

namespace pixref::gpu::dialects::glsl {
namespace {

constexpr int kMaxNesting = 256;

struct Operator {
  std::string_view text;
  int precedence;
  int64_t (*apply)(int64_t, int64_t);
};

// Operands are 32-bit, as in GLSL, so none of these can overflow.
constexpr std::array<Operator, 18> kOperators = {{
    {"||", 1, [](int64_t a, int64_t b) -> int64_t { return a != 0 || b != 0; }},
    {"&&", 2, [](int64_t a, int64_t b) -> int64_t { return a != 0 && b != 0; }},
    {"|", 3, [](int64_t a, int64_t b) { return a | b; }},
    {"^", 4, [](int64_t a, int64_t b) { return a ^ b; }},
    {"&", 5, [](int64_t a, int64_t b) { return a & b; }},
    {"==", 6, [](int64_t a, int64_t b) -> int64_t { return a == b; }},
    {"!=", 6, [](int64_t a, int64_t b) -> int64_t { return a != b; }},
    {"<", 7, [](int64_t a, int64_t b) -> int64_t { return a < b; }},
    {">", 7, [](int64_t a, int64_t b) -> int64_t { return a > b; }},
    {"<=", 7, [](int64_t a, int64_t b) -> int64_t { return a <= b; }},
    {">=", 7, [](int64_t a, int64_t b) -> int64_t { return a >= b; }},
    {"<<", 8, [](int64_t a, int64_t b) { return a << (b & 31); }},
    {">>", 8, [](int64_t a, int64_t b) { return a >> (b & 31); }},
    {"+", 9, [](int64_t a, int64_t b) { return a + b; }},
    {"-", 9, [](int64_t a, int64_t b) { return a - b; }},
    {"*", 10, [](int64_t a, int64_t b) { return a * b; }},
    {"/", 10, [](int64_t a, int64_t b) { return a / b; }},
    {"%", 10, [](int64_t a, int64_t b) { return a % b; }},
}};

/// Precedence climbing.
class Condition {
 public:
  Condition(std::span<const Token> tokens, const Location& where) : rest_(tokens), where_(where) {}

  int64_t whole() {
    const int64_t value = binary(1, 0, true);
    if (!rest_.empty()) fail(formatted("unexpected '{}'", rest_.front().text));
    return value;
  }

 private:
  [[noreturn]] void fail(std::string_view what) const {
    throw InputError("{}: {} in #if", to_string(where_), what);
  }

  const Token& take() {
    if (rest_.empty()) fail("the expression ends early");
    const Token& token = rest_.front();
    rest_ = rest_.subspan(1);
    return token;
  }

  /// `live` is false on the side of && or || that is not evaluated.
  int32_t binary(int lowest, int depth, bool live) {
    int32_t left = unary(depth, live);
    while (!rest_.empty()) {
      const auto* op = std::ranges::find(kOperators, rest_.front().text, &Operator::text);
      if (op == kOperators.end() || op->precedence < lowest) break;
      take();
      const bool decided = op->text == (left == 0 ? "&&" : "||");
      int32_t right = binary(op->precedence + 1, depth, live && !decided);
      if (right == 0 && (op->text == "/" || op->text == "%")) {
        if (live) fail("division by zero");
        right = 1;
      }
      left = static_cast<int32_t>(op->apply(left, right));
    }
    return left;
  }

  int32_t unary(int depth, bool live) {
    if (depth > kMaxNesting) fail("too many brackets");
    const Token& token = take();
    if (token == "+") return unary(depth + 1, live);
    if (token == "-") return static_cast<int32_t>(-int64_t{unary(depth + 1, live)});
    if (token == "~") return ~unary(depth + 1, live);
    if (token == "!") return unary(depth + 1, live) == 0 ? 1 : 0;
    if (token == "(") {
      const int32_t value = binary(1, depth + 1, live);
      if (take() != ")") fail("a ) is missing");
      return value;
    }
    if (token.kind == Token::Kind::word) return 0;
    char* stop = nullptr;
    const uint64_t value = std::strtoull(token.text.c_str(), &stop, 0);
    if (token.kind != Token::Kind::number || !is_one_of(stop, {"", "u", "U"})) {
      fail(formatted("'{}' is not a whole number", token.text));
    }
    return static_cast<int32_t>(value);
  }

  std::span<const Token> rest_;
  const Location& where_;
};

}  // namespace

int64_t evaluate_condition(std::span<const Token> tokens, const Location& where) {
  return Condition(tokens, where).whole();
}

}  // namespace pixref::gpu::dialects::glsl
