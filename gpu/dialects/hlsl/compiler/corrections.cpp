// Each function here rewrites one construct into another that means the same to Direct3D's compiler
// and that glslang gets right. tests/hlsl/semantics_test.cpp has a case for each.

#include <algorithm>
#include <cstdlib>
#include <set>

#include "gpu/dialects/hlsl/compiler/edits.h"
#include "gpu/dialects/hlsl/compiler/steps.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

/// The compiler recurses once for each operator of an expression.
constexpr size_t kMaxExpressionTokens = 10'000;

bool is_matrix_type(const Token& token) {
  const auto shape = shape_of(token.text);
  return token == "matrix" || (shape && shape->rows > 0);
}

bool is_assignment(const Token& token) { return token.is_any({"=", "+=", "-=", "*=", "/=", "%="}); }

/// Where the `a.b[i].c` that ends just before `end` starts, or `end` if it is anything else.
size_t variable_start(TokenSpan tokens, size_t end) {
  for (size_t i = end; i-- > 0;) {
    if (tokens[i] == "]") {
      for (int depth = 1; depth > 0 && i > 0;) {
        const Token& token = tokens[--i];
        if (is_assignment(token) || token.is_any({"++", "--"})) return end;
        depth += closes(token) ? 1 : opens(token) ? -1 : 0;
      }
    } else if (!tokens[i].is_word()) {
      break;
    } else if (is_member_at(tokens, i)) {
      --i;
    } else {
      return i;
    }
  }
  return end;
}

/// One past the end of the assignment's right-hand side that starts at `start`.
size_t expression_end(TokenSpan tokens, size_t start) {
  size_t i = start;
  for (int questions = 0; i < tokens.size(); ++i) {
    if (closes(tokens[i]) || tokens[i].is_any({",", ";"})) break;
    if (tokens[i] == "?") ++questions;
    if (tokens[i] == ":" && questions-- == 0) break;
    if (opens(tokens[i])) i = closing(tokens, i);
  }
  return i;
}

/// One past the end of the statement that starts at `i`.
size_t statement_end(TokenSpan tokens, size_t i, int depth = 0) {
  const Token& first = token_at(tokens, i);
  if (depth > kMaxNesting) throw fault(first.place, "statements nest too deeply");
  if (first == "{") return closing(tokens, i) + 1;
  if (first == "[") return statement_end(tokens, closing(tokens, i) + 1, depth + 1);
  if (first.is_any({"if", "for", "while", "switch"}) && token_at(tokens, i + 1) == "(") {
    const size_t end = statement_end(tokens, closing(tokens, i + 1) + 1, depth + 1);
    const bool more = first == "if" && token_at(tokens, end) == "else";
    return more ? statement_end(tokens, end + 1, depth + 1) : end;
  }
  if (first == "do") i = statement_end(tokens, i + 1, depth + 1);
  while (i < tokens.size() && tokens[i] != ";" && !closes(tokens[i])) {
    i = (opens(tokens[i]) ? closing(tokens, i) : i) + 1;
  }
  return std::min(i + 1, tokens.size());
}

void limit_expressions(TokenSpan tokens) {
  size_t length = 0;
  for (const Token& token : tokens) {
    length = token.is_any({";", ","}) ? 0 : length + 1;
    if (length > kMaxExpressionTokens) {
      throw refusal(token.place, "an expression is over {} tokens long", kMaxExpressionTokens);
    }
  }
}

/// glslang reads 0xFFFFFFFF as -1, and rejects 1f, the suffix h, and more than 32 bits.
void literals(const Tokens& tokens, size_t i, Edits& edits) {
  if (tokens[i].kind != Token::Kind::number) return;
  const std::string& text = tokens[i].text;
  char* rest = nullptr;
  const unsigned long long whole = std::strtoull(text.c_str(), &rest, 0);
  const bool hex = text.find_first_of("xX") != std::string::npos;
  const bool is_unsigned = hex || *rest != '\0' || whole <= UINT32_MAX;
  if (whole > INT32_MAX && std::string_view(rest).find_first_not_of("uUlL") == std::string::npos) {
    edits.replace(i, is_unsigned ? formatted("{}u", static_cast<uint32_t>(whole)) : text + ".0");
  } else if (!hex && !text.contains('#') && std::string_view("fFhH").contains(text.back())) {
    const bool plain = text.find_first_of(".eE") == std::string::npos;
    edits.replace(i, text.substr(0, text.size() - 1) + (plain ? ".0" : ""));
  }
}

/// `sample` is a keyword only before a type, and a parameter's `uniform` means nothing once the
/// entry point is called like any other function.
void keywords(const Tokens& tokens, size_t i, Edits& edits) {
  if (tokens[i].is_any({"sample", "layout"}) && !token_at(tokens, i + 1).is_word()) {
    edits.replace(i, "pixref_" + tokens[i].text);
  }
  if (tokens[i].is_any({"uniform", "precise", "row_major", "column_major"})) edits.remove(i, i);
}

/// [unroll(n)] ends a loop after n turns. Other attributes only ask for a kind of code.
void attributes(const Tokens& tokens, size_t i, Edits& edits) {
  if (tokens[i] != "[" || token_at(tokens, i - 1) == "]" ||
      !token_at(tokens, i + 1).is_any({"unroll", "loop", "branch", "flatten", "fastopt"})) {
    return;
  }
  const size_t loop = closing(tokens, i) + 1;
  if (!token_at(tokens, loop).is_any({"for", "while", "do", "if", "switch"})) return;
  edits.remove(i, loop - 1);
  if (tokens[i + 2] != "(" || token_at(tokens, loop + 1) != "(") return;
  const auto parts = split_list(Cursor(TokenSpan(tokens).subspan(loop + 1)).group("("), ";");
  const size_t condition = tokens[loop] == "for" ? 1 : 0;
  if (parts.size() <= condition || parts[condition].empty()) return;
  const size_t start = parts[condition].data() - tokens.data();
  edits.insert(loop, formatted("{{ int pixref_turns{} = 0;", i));
  edits.insert(start, formatted("pixref_turns{}++ <", i));
  edits.insert(start, TokenSpan(tokens).subspan(i + 2, loop - i - 3));
  edits.insert(start, "&& (");
  edits.insert(start + parts[condition].size(), ")");
  edits.insert(statement_end(tokens, loop), "}");
}

/// The variable of a `for` lives on to the end of the block round it, and hides any earlier one.
void loop_variables(const Tokens& tokens, size_t i, Edits& edits) {
  if (tokens[i] != "for" || !token_at(tokens, i - 1).is_any({";", "{", "}"}) ||
      token_at(tokens, i + 1) != "(" || !shape_of(token_at(tokens, i + 2).text) ||
      token_at(tokens, i + 4) != "=") {
    return;
  }
  const std::string& name = tokens[i + 3].text;
  size_t next = statement_end(tokens, i);
  bool used = false;
  for (int depth = 0; next < tokens.size(); ++next) {
    depth += tokens[next] == "{" ? 1 : tokens[next] == "}" ? -1 : 0;
    if (depth < 0) break;
    if (used || tokens[next] != name || is_member_at(tokens, next)) continue;
    if (is_declared_at(tokens, next)) return;
    used = true;
  }
  if (!used) return;
  edits.insert(i, formatted("{{ {} {};", tokens[i + 2].text, name));
  edits.remove(i + 2, i + 2);
  edits.insert(next, "}");
}

/// glslang converts the right of `i *= 0.5` to the type of the left before it multiplies.
void compound_assignments(const Tokens& tokens, size_t i, Edits& edits) {
  if (!is_assignment(tokens[i]) || tokens[i] == "=") return;
  const size_t start = variable_start(tokens, i);
  if (start == i) return;
  edits.replace(i, "=");
  edits.insert(i, TokenSpan(tokens).subspan(start, i - start));
  edits.insert(i, tokens[i].text.substr(0, 1) + "(");
  edits.insert(expression_end(tokens, i + 1), ")");
}

/// `float2 a[] = {1, 2, 3, 4}` has two elements.
void flat_initialisers(const Tokens& tokens, size_t i, Edits& edits) {
  if (token_at(tokens, i + 2) != "[" || !tokens[i + 1].is_word()) return;
  const auto shape = shape_of(tokens[i].text);
  if (!shape || shape->components() == 1) return;
  const size_t open = closing(tokens, i + 2) + 2;
  if (token_at(tokens, open - 1) != "=" || token_at(tokens, open) != "{") return;
  const TokenSpan list = Cursor(TokenSpan(tokens).subspan(open)).group("{");
  if (std::ranges::any_of(list, [](const Token& t) { return t.is_word() || t == "{"; })) return;
  const auto numbers = split_list(list);
  const auto size = static_cast<size_t>(shape->components());
  if (numbers.size() % size != 0) {
    throw fault(tokens[i].place, "{} numbers do not fill an array of {}", numbers.size(),
                tokens[i].text);
  }
  for (size_t n = 0; n < numbers.size(); n += size) {
    const TokenSpan last = numbers[n + size - 1];
    edits.insert(numbers[n].data() - tokens.data(), tokens[i].text + "(");
    edits.insert(last.data() + last.size() - tokens.data(), ")");
  }
}

/// glslang gives nonsense for `m._m00_m11`, whether it is read or written.
void matrix_swizzles(const Tokens& tokens, size_t i, Edits& edits) {
  const std::string& text = tokens[i].text;
  if (!is_member_at(tokens, i) || !text.starts_with('_') ||
      text.find_first_not_of("_m01234") != std::string::npos) {
    return;
  }
  const auto count = static_cast<size_t>(std::ranges::count(text, '_'));
  if (count == 1) return;
  const size_t start = variable_start(tokens, i - 1);
  if (start == i - 1 || is_assignment(token_at(tokens, i + 1))) {
    throw refusal(tokens[i].place, "the matrix swizzle '{}' can only be read, from a variable",
                  text);
  }
  edits.remove(start, i);
  edits.insert(i, formatted("float{}(", count));
  const size_t width = text.size() / count;
  for (size_t n = 0; n < count; ++n) {
    edits.insert(i, TokenSpan(tokens).subspan(start, i - start));
    edits.insert(i, text.substr(n * width, width) + (n + 1 < count ? "," : ")"));
  }
}

using Rule = void (*)(const Tokens& tokens, size_t index, Edits& edits);

/// On constants, glslang works out %, fmod, round and the * of two matrices by GLSL's rules. A
/// factor of pixref_one, which it does not know to be constant, keeps them for the later steps to
/// correct.
Tokens prevent_folding(const Tokens& source) {
  std::set<std::string_view> matrices;
  return rewrite(source, [&](const Tokens& tokens, size_t i, Edits& edits) {
    if (is_matrix_type(token_at(tokens, i - 1)) && tokens[i].is_word()) {
      matrices.insert(tokens[i].text);
    }
    if (tokens[i] == "%") edits.insert(i, "* pixref_one");
    if (tokens[i] == "*") {
      size_t next = i + 1;
      while (token_at(tokens, next) == "(") ++next;
      const Token& right = token_at(tokens, next);
      if (is_matrix_type(right) || matrices.contains(right.text)) edits.insert(i, "* pixref_one");
    }
    if (tokens[i].is_any({"round", "fmod"}) && token_at(tokens, i + 1) == "(" &&
        !is_declared_at(tokens, i)) {
      edits.insert(i + 2, "pixref_one * (");
      edits.insert(expression_end(tokens, i + 2), ")");
    }
  });
}

}  // namespace

Tokens correct(Tokens source) {
  limit_expressions(source);
  for (const Rule rule : {literals, keywords, attributes, loop_variables, flat_initialisers,
                          matrix_swizzles, compound_assignments}) {
    source = rewrite(source, rule);
  }
  return prevent_folding(correct_calls(source));
}

}  // namespace pixref::gpu::dialects::hlsl
