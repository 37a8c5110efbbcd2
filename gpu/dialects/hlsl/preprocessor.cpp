#include "gpu/dialects/hlsl/preprocessor.h"

#include <algorithm>
#include <charconv>

namespace pixref::gpu::dialects::hlsl {
namespace {

int precedence(const Token& token) {
  static constexpr std::pair<std::string_view, int> kLevels[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  for (const auto& [symbol, level] : kLevels) {
    if (token == symbol) return level;
  }
  return 0;
}

/// Overflow wraps. Division by zero gives 0, since it may be in a branch that is not taken.
int64_t apply(const Token& op, int64_t a, int64_t b) {
  const auto x = static_cast<uint64_t>(a);
  const auto y = static_cast<uint64_t>(b);
  if (op == "||") return a != 0 || b != 0;
  if (op == "&&") return a != 0 && b != 0;
  if (op == "|") return a | b;
  if (op == "^") return a ^ b;
  if (op == "&") return a & b;
  if (op == "==") return a == b;
  if (op == "!=") return a != b;
  if (op == "<") return a < b;
  if (op == ">") return a > b;
  if (op == "<=") return a <= b;
  if (op == ">=") return a >= b;
  if (op == "<<") return static_cast<int64_t>(x << (y & 63));
  if (op == ">>") return a >> (y & 63);
  if (op == "+") return static_cast<int64_t>(x + y);
  if (op == "-") return static_cast<int64_t>(x - y);
  if (op == "*") return static_cast<int64_t>(x * y);
  if (b == 0) return 0;
  if (b == -1) return op == "/" ? static_cast<int64_t>(-x) : 0;
  return op == "/" ? a / b : a % b;
}

int64_t integer_literal(const Token& token) {
  std::string_view text = token.text;
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  const int base = hex ? 16 : text[0] == '0' ? 8 : 10;
  text = text.substr(0, text.find_last_not_of("uUlL") + 1).substr(hex ? 2 : 0);
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc{} || end != text.end()) {
    throw fault(token.place, "'{}' is not a whole number", token.text);
  }
  return value;
}

int64_t expression(Cursor& cursor, int lowest, int depth);

int64_t operand(Cursor& cursor, int depth) {
  if (depth > kMaxNesting) throw fault(cursor.place(), "this expression nests too deeply");
  if (cursor.accept("(")) {
    const int64_t value = expression(cursor, 0, depth + 1);
    cursor.expect(")");
    return value;
  }
  if (cursor.accept("!")) return operand(cursor, depth + 1) == 0;
  if (cursor.accept("~")) return ~operand(cursor, depth + 1);
  if (cursor.accept("+")) return operand(cursor, depth + 1);
  if (cursor.peek() == "-") {
    const Token& minus = cursor.take();
    return apply(minus, 0, operand(cursor, depth + 1));
  }
  if (cursor.peek().kind == Token::Kind::number) return integer_literal(cursor.take());
  cursor.word("a number");
  return 0;
}

/// Takes the operators that bind more tightly than `lowest`, and ?: too at level 0.
int64_t expression(Cursor& cursor, int lowest, int depth) {
  int64_t value = operand(cursor, depth);
  while (precedence(cursor.peek()) > lowest) {
    const Token& op = cursor.take();
    value = apply(op, value, expression(cursor, precedence(op), depth + 1));
  }
  if (lowest > 0 || !cursor.accept("?")) return value;
  const int64_t yes = expression(cursor, 0, depth + 1);
  cursor.expect(":");
  const int64_t no = expression(cursor, 0, depth + 1);
  return value != 0 ? yes : no;
}

bool starts_directive(const Token& token) { return token.starts_line && token == "#"; }

const Token& macro_name(const Token& directive, TokenSpan rest) {
  if (!token_at(rest, 0).is_word())
    throw fault(directive.place, "#{} needs a name", directive.text);
  return rest[0];
}

}  // namespace

std::optional<Tokens> find_include(const ReadOptions& options, const std::string& name,
                                   const Place& place) {
  const auto file = options.find_include(name, place.location().file);
  if (!file) return std::nullopt;
  return lex(file->text, file->path.string());
}

InputError missing_include(const std::string& name, const Place& place) {
  return fault(place, "cannot find the include '{}'; give its folder with -I", name);
}

int64_t evaluate_integer(TokenSpan tokens, const Place& place) {
  if (tokens.empty()) throw fault(place, "expected an expression");
  Cursor cursor(tokens);
  const int64_t value = expression(cursor, 0, 0);
  if (!cursor.done()) throw cursor.expected("an operator");
  return value;
}

void Preprocessor::define(std::string_view definition) {
  const size_t equals = definition.find('=');
  const std::string value(equals == std::string_view::npos ? "1" : definition.substr(equals + 1));
  feed(lex(formatted("#define {} {}", definition.substr(0, equals), value), "-D"));
}

bool Preprocessor::holds(std::string_view condition) { return test(lex(condition, ""), {}); }

void Preprocessor::feed(TokenSpan tokens) {
  if (!tokens.empty()) spend(tokens.size(), tokens[0].place);
  std::vector<Conditional> open;
  while (!tokens.empty()) {
    const bool active = open.empty() || open.back().active;
    const bool is_directive = starts_directive(tokens[0]);
    const auto end = std::find_if(tokens.begin() + 1, tokens.end(), [&](const Token& token) {
      return is_directive ? token.starts_line : starts_directive(token);
    });
    const TokenSpan run(tokens.begin(), end);
    tokens = tokens.subspan(run.size());
    if (!is_directive) {
      if (active) append(output_, expand(run, false));
    } else if (run.size() > 1 && !conditional(run[1], run.subspan(2), open) && active) {
      directive(run[1], run.subspan(2));
    }
  }
  if (!open.empty()) throw fault(open.back().place, "this #if has no #endif");
}

bool Preprocessor::conditional(const Token& name, TokenSpan rest, std::vector<Conditional>& open) {
  if (name.is_any({"if", "ifdef", "ifndef"})) {
    const bool live = open.empty() || open.back().active;
    const bool taken =
        live && (name == "if" ? test(rest, name.place)
                              : macros_.contains(macro_name(name, rest).text) == (name == "ifdef"));
    open.push_back({name.place, taken, taken || !live});
    return true;
  }
  if (!name.is_any({"elif", "else", "endif"})) return false;
  if (open.empty()) throw fault(name.place, "this #{} has no #if", name.text);
  Conditional& last = open.back();
  last.active = !last.settled && (name != "elif" || test(rest, name.place));
  last.settled |= last.active;
  if (name == "endif") open.pop_back();
  return true;
}

void Preprocessor::directive(const Token& name, TokenSpan rest) {
  if (name == "define") {
    add_macro(name, rest);
  } else if (name == "undef") {
    macros_.erase(macro_name(name, rest).text);
  } else if (name.is_any({"include", "include_with_pragmas"})) {
    include(name, rest);
  } else if (name == "pragma") {
    if (token_at(rest, 0) == "once") once_.insert(name.place.location().file);
    if (!rest.empty()) pragmas_.emplace_back(rest.begin(), rest.end());
  } else if (name == "error") {
    throw fault(name.place, "#error {}", to_text(rest));
  } else if (!name.is_any({"line", "warning"})) {
    throw fault(name.place, "unknown directive '#{}'", name.text);
  }
}

void Preprocessor::add_macro(const Token& directive, TokenSpan rest) {
  const std::string& name = macro_name(directive, rest).text;
  Macro macro;
  Cursor cursor(rest.subspan(1));
  if (cursor.peek() == "(" && !cursor.peek().after_space) {
    macro.parameters.emplace();
    for (const TokenSpan parameter : split_list(cursor.group("("))) {
      const std::string text = to_text(parameter);
      macro.parameters->push_back(text == "..." ? "__VA_ARGS__" : text);
    }
  }
  append(macro.body, rest.subspan(1 + cursor.position()));
  macros_[name] = std::move(macro);
}

void Preprocessor::include(const Token& directive, TokenSpan rest) {
  const Tokens name =
      token_at(rest, 0).is_word() ? expand(rest, false) : Tokens(rest.begin(), rest.end());
  const bool angled = name.size() > 2 && name.front() == "<" && name.back() == ">";
  if (!angled && token_at(name, 0).kind != Token::Kind::string) {
    throw fault(directive.place, "#include needs a file name in quotes");
  }
  if (++include_depth_ > kMaxIncludeDepth) {
    throw fault(directive.place, "includes nest more than {} deep", kMaxIncludeDepth);
  }
  const Tokens file =
      includer_(angled ? to_text(TokenSpan(name).subspan(1, name.size() - 2)) : name[0].unquoted(),
                directive.place);
  if (!file.empty() && once_.contains(file[0].place.location().file)) {
    spend(file.size(), directive.place);
  } else {
    feed(file);
  }
  --include_depth_;
}

bool Preprocessor::test(TokenSpan condition, const Place& place) {
  return evaluate_integer(expand(condition, true), place) != 0;
}

/// `pending` is a stack. An end token in it marks where the expansion of the macro it names stops.
Token Preprocessor::next(Tokens& pending) {
  while (!pending.empty()) {
    Token token = std::move(pending.back());
    pending.pop_back();
    if (token.kind != Token::Kind::end) return token;
    macros_.at(token.text).expanding = false;
  }
  return {};
}

Tokens Preprocessor::expand(TokenSpan tokens, bool in_condition) {
  Tokens pending(tokens.rbegin(), tokens.rend());
  Tokens done;
  for (Token token = next(pending); token.kind != Token::Kind::end; token = next(pending)) {
    if (in_condition && token == "defined") token = defined(pending, token);
    const auto found = token.is_word() ? macros_.find(token.text) : macros_.end();
    if (found != macros_.end() && found->second.expanding) token.expandable = false;
    if (found == macros_.end() || !token.expandable) {
      done.push_back(std::move(token));
      continue;
    }
    Macro& macro = found->second;
    std::vector<Tokens> given;
    if (macro.parameters) {
      Token after = next(pending);
      if (after != "(") {
        if (after.kind != Token::Kind::end) pending.push_back(std::move(after));
        done.push_back(std::move(token));
        continue;
      }
      given = arguments(pending, token, macro);
    }
    const Tokens body = substitute(token, macro, given, in_condition);
    macro.expanding = true;
    pending.push_back({Token::Kind::end, token.text});
    pending.insert(pending.end(), body.rbegin(), body.rend());
  }
  return done;
}

Token Preprocessor::defined(Tokens& pending, const Token& keyword) {
  Token name = next(pending);
  const bool bracketed = name == "(";
  if (bracketed) name = next(pending);
  if (!name.is_word() || (bracketed && next(pending) != ")")) {
    throw fault(keyword.place, "'defined' needs one name");
  }
  return {Token::Kind::number, macros_.contains(name.text) ? "1" : "0", keyword.place};
}

std::vector<Tokens> Preprocessor::arguments(Tokens& pending, const Token& name,
                                            const Macro& macro) {
  const size_t wanted = macro.parameters->size();
  const bool variadic = wanted > 0 && macro.parameters->back() == "__VA_ARGS__";
  std::vector<Tokens> given(1);
  for (int depth = 0;;) {
    Token token = next(pending);
    spend(1, name.place);
    if (token.kind == Token::Kind::end) {
      throw fault(name.place, "the arguments of macro '{}' are never closed", name.text);
    }
    if (token == "(") ++depth;
    if (token == ")" && depth-- == 0) break;
    if (token == "," && depth == 0 && (!variadic || given.size() != wanted)) {
      given.emplace_back();
    } else {
      given.back().push_back(std::move(token));
    }
  }
  if (wanted == 0 && given.size() == 1 && given[0].empty()) given.clear();
  if (variadic && given.size() + 1 == wanted) given.emplace_back();
  if (given.size() != wanted) {
    throw fault(name.place, "macro '{}' takes {} arguments, not {}", name.text, wanted,
                given.size());
  }
  return given;
}

Tokens Preprocessor::substitute(const Token& name, const Macro& macro,
                                const std::vector<Tokens>& arguments, bool in_condition) {
  if (++argument_depth_ > kMaxNesting) throw fault(name.place, "macros nest too deeply");
  const auto argument = [&](const Token& token) -> const Tokens* {
    for (size_t i = 0; i < arguments.size(); ++i) {
      if (token == (*macro.parameters)[i]) return &arguments[i];
    }
    return nullptr;
  };
  Tokens result;
  bool joinable = false;  // Whether the piece before a ## had any token.
  for (size_t i = 0; i < macro.body.size(); ++i) {
    const Token& token = macro.body[i];
    if (token == "##") continue;
    const Token& after = token_at(macro.body, i + 1);
    const bool joined = token_at(macro.body, i - 1) == "##";
    Tokens piece;
    if (token == "#" && argument(after) != nullptr) {
      piece = {{Token::Kind::string, '"' + to_text(*argument(after)) + '"', name.place}};
      ++i;
    } else if (const Tokens* given = argument(token)) {
      piece = joined || after == "##" ? *given : expand(*given, in_condition);
    } else {
      piece = {token};
      piece[0].place = name.place;
    }
    spend(piece.size(), name.place);
    const bool any = !piece.empty();
    if (joined && joinable && any) {
      spend(result.back().text.size() + piece[0].text.size(), name.place);
      const Tokens pasted = lex_at(result.back().text + piece[0].text, name.place);
      result.pop_back();
      append(result, pasted);
      append(result, TokenSpan(piece).subspan(1));
    } else {
      append(result, piece);
    }
    joinable = !result.empty() && (any || (joined && joinable));
  }
  --argument_depth_;
  return result;
}

void Preprocessor::spend(size_t tokens, const Place& place) {
  spent_ += tokens;
  if (spent_ > kMaxTokens) {
    throw fault(place, "with its includes and macros the shader is over {} tokens long",
                kMaxTokens);
  }
}

}  // namespace pixref::gpu::dialects::hlsl
