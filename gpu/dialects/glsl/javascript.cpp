#include "gpu/dialects/glsl/javascript.h"

#include <algorithm>
#include <cstdlib>
#include <numbers>

#include "core/error.h"
#include "core/text.h"
#include "gpu/dialects/glsl/javascript_tokens.h"

namespace pixref::gpu::dialects::javascript {
namespace {

using Kind = Literal::Kind;

constexpr int kMaxNesting = 100;
/// Variables that refer to each other can double the work at every level.
constexpr size_t kMaxWork = 8'000'000;

Literal unknown(std::string what, int line) {
  return {.kind = Kind::unknown, .line = line, .name = std::move(what)};
}

/// Adds a string or a number to a string. Anything else makes it unknown.
void concatenate(Literal& string, const Literal& more) {
  if (string.kind != Kind::string) return;
  if (more.kind == Kind::string) {
    string.pieces.insert(string.pieces.end(), more.pieces.begin(), more.pieces.end());
  } else if (more.kind == Kind::number) {
    string.pieces.push_back({formatted("{}", more.number), string.pieces.back().line, false});
  } else {
    string =
        unknown(more.kind == Kind::unknown ? more.name : "a value that is not text", more.line);
  }
}

Literal string_of(std::string text, int line, bool follows_lines = false) {
  return {.kind = Kind::string, .line = line, .pieces = {{std::move(text), line, follows_lines}}};
}

class Parser {
 public:
  explicit Parser(const SourceFile& module) : module_(module), tokens_(tokenize(module.text)) {
    std::vector<size_t> open;
    closers_.assign(tokens_.size(), tokens_.size() - 1);
    enclosers_.resize(tokens_.size());
    for (size_t i = 0; i + 1 < tokens_.size(); ++i) {
      enclosers_[i] = open.empty() ? i : open.back();
      if (is(i, "(") || is(i, "[") || is(i, "{")) open.push_back(i);
      if ((is(i, ")") || is(i, "]") || is(i, "}")) && !open.empty()) {
        closers_[open.back()] = i;
        open.pop_back();
      }
      if (is(i, "const") || is(i, "let") || is(i, "var")) note_variable(i + 1);
    }
  }

  std::vector<Literal> objects_with(std::string_view property) {
    std::vector<Literal> found;
    for (size_t i = 1; i + 1 < tokens_.size(); ++i) {
      const size_t brace = enclosers_[i];
      if (tokens_[i].text != property || !is(brace, "{") || !(is(i - 1, "{") || is(i - 1, ",")) ||
          !(is(i + 1, ":") || is(i + 1, ",") || is(i + 1, "}"))) {
        continue;
      }
      size_t at = brace;
      found.push_back(primary(at, 0));
      if (brace >= 2 && (is(brace - 1, "=") || is(brace - 1, ":"))) {
        found.back().key = tokens_[brace - 2].text;
      }
    }
    if (found.empty() && variables_.contains(property)) {
      Literal& all = found.emplace_back(Literal{Kind::object});
      for (const auto& [name, start] : variables_) {
        all.items.push_back(variable(name, tokens_[start].line, 0));
        all.items.back().key = name;
      }
    }
    return found;
  }

  Literal first_string() {
    size_t at = std::ranges::find(tokens_, Token::Kind::string, &Token::kind) - tokens_.begin();
    return at == tokens_.size() ? unknown("a module with no string", 1) : sum(at, 0);
  }

 private:
  bool is(size_t at, std::string_view text) const {
    return at < tokens_.size() && tokens_[at].kind != Token::Kind::string &&
           tokens_[at].text == text;
  }
  size_t after(size_t at) const { return std::min(at + 1, tokens_.size() - 1); }

  void note_variable(size_t name) {
    size_t equals = after(name);
    // Past a TypeScript annotation.
    while (is(name + 1, ":") && equals < name + 16 && !is(equals, "=") && after(equals) != equals) {
      ++equals;
    }
    if (is(equals, "=")) variables_.try_emplace(tokens_[name].text, after(equals));
  }

  Literal variable(const std::string& name, int line, int depth) {
    const auto found = variables_.find(name);
    if (found == variables_.end()) return unknown(name, line);
    size_t at = found->second;
    return sum(at, depth + 1);
  }

  Literal sum(size_t& at, int depth, int level = 0) {
    const std::string_view operators = level == 0 ? "+-" : "*/";
    const auto operand = [&] { return level == 0 ? sum(at, depth, 1) : postfix(at, depth); };
    Literal left = operand();
    while (is(at, operators.substr(0, 1)) || is(at, operators.substr(1))) {
      const char op = tokens_[at].text[0];
      at = after(at);
      const Literal right = operand();
      if (left.kind == Kind::string && op == '+') {
        concatenate(left, right);
      } else if (left.kind == Kind::number && right.kind == Kind::number) {
        const double a = left.number;
        const double b = right.number;
        left.number = op == '+' ? a + b : op == '-' ? a - b : op == '*' ? a * b : a / b;
      } else if (left.kind != Kind::unknown) {
        left = unknown(right.kind == Kind::unknown ? right.name : "an expression", right.line);
      }
    }
    if (level == 0 && (is(at, "?") || is(at, "|") || is(at, "&") || is(at, "%"))) {
      return unknown("an expression", left.line);
    }
    return left;
  }

  Literal postfix(size_t& at, int depth) {
    Literal value = primary(at, depth);
    while (true) {
      if (is(at, "(")) {
        value = unknown(value.name.empty() ? "a call" : value.name + "()", tokens_[at].line);
        at = after(closers_[at]);
      } else if (is(at, ".") || is(at, "[")) {
        const bool dotted = is(at, ".");
        const std::string& name = tokens_[after(at)].text;
        at = after(dotted ? after(at) : closers_[at]);
        value = dotted && is(at, "(") ? call(value, name, list(at, depth)) : member(value, name);
      } else {
        return value;
      }
    }
  }

  static Literal member(const Literal& object, const std::string& name) {
    if (const Literal* property = object.find(name)) return *property;
    if (object.name == "Math" && name == "PI") return {Kind::number, object.line, std::numbers::pi};
    if (object.name.ends_with("ShaderChunk")) {
      return string_of(formatted("\n#include <{}>\n", name), object.line);
    }
    return unknown(object.name + "." + name, object.line);
  }

  static Literal call(const Literal& object, const std::string& name,
                      std::vector<Literal> arguments) {
    if (object.kind == Kind::array && name == "join" && arguments.size() == 1) {
      Literal joined = string_of("", object.line);
      for (const Literal& item : object.items) {
        if (&item != object.items.data()) concatenate(joined, string_of(arguments[0].text(), 0));
        concatenate(joined, item);
      }
      return joined;
    }
    if (name == "clone" && arguments.size() == 1) return std::move(arguments[0]);
    if (name == "trim") return object;
    return unknown(formatted("{}.{}()", object.name, name), object.line);
  }

  /// The elements between the bracket at `at` and its partner. Keys are read in an object.
  std::vector<Literal> list(size_t& at, int depth) {
    const size_t end = closers_[at];
    const bool object = is(at, "{");
    std::vector<Literal> items;
    for (at = after(at); at < end; at = after(at)) {
      const std::string& key = tokens_[at].text;
      if (object && is(at + 1, ":")) at = after(after(at));
      items.push_back(sum(at, depth + 1));
      if (object) items.back().key = key;
      if (at < end && !is(at, ",") && !is(at, "as")) {
        items.back() = {.line = tokens_[at].line, .name = "an expression", .key = items.back().key};
      }
      while (at < end && !is(at, ",")) {
        at = after(is(at, "(") || is(at, "[") || is(at, "{") ? closers_[at] : at);
      }
    }
    at = after(end);
    return items;
  }

  Literal string(size_t& at, int depth) {
    Literal value = string_of("", tokens_[at].line);
    while (true) {
      const Token& token = tokens_[at];
      concatenate(value, string_of(token.text, token.line, token.follows_lines));
      at = after(at);
      if (!token.interrupted) return value;
      std::vector<Literal> inserted = list(at, depth);
      concatenate(value, inserted.size() == 1 ? inserted[0] : unknown("${}", token.line));
    }
  }

  Literal primary(size_t& at, int depth) {
    const Token& token = tokens_[at];
    work_ += 16 + token.text.size() / 4;
    if (work_ > kMaxWork) {
      throw InputError("{}:{}: the module's constants are too large to follow",
                       module_.path.string(), token.line);
    }
    if (depth > kMaxNesting || is(at, ",") || is(at, ")") || is(at, "]") || is(at, "}")) {
      return unknown("an expression", token.line);
    }
    if (token.kind == Token::Kind::string) return string(at, depth);
    if (is(at, "[") || is(at, "{")) {
      const Kind kind = is(at, "[") ? Kind::array : Kind::object;
      return {.kind = kind, .line = token.line, .items = list(at, depth)};
    }
    if (is(at, "(")) {
      std::vector<Literal> items = list(at, depth);
      return items.size() == 1 ? std::move(items[0]) : unknown("an expression", token.line);
    }
    at = after(at);
    if (token.kind == Token::Kind::number) {
      return {Kind::number, token.line, number_of(token.text)};
    }
    if (token.text == "-" || token.text == "+") {
      Literal value = postfix(at, depth + 1);
      if (token.text == "-") value.number = -value.number;
      return value;
    }
    return word(token, at, depth);
  }

  Literal word(const Token& token, size_t& at, int depth) {
    if (token.text == "true" || token.text == "false") {
      return {Kind::boolean, token.line, token.text == "true" ? 1.0 : 0.0};
    }
    if (token.text == "null" || token.text == "undefined") return {Kind::null, token.line};
    if (token.text == "new") {
      while (is(at + 1, ".") && after(at + 1) != at + 1) at += 2;
      Literal value{.kind = Kind::construction, .line = token.line, .name = tokens_[at].text};
      at = after(at);
      if (is(at, "(")) value.items = list(at, depth);
      return value;
    }
    // A tag such as glsl`...` is only there for editors.
    if (tokens_[at].kind == Token::Kind::string && tokens_[at].follows_lines)
      return string(at, depth);
    return variable(token.text, token.line, depth);
  }

  static double number_of(const std::string& text) {
    if (!lowercase(text).starts_with("0x")) return parse_number(text).value_or(0);
    return static_cast<double>(std::strtoull(text.c_str(), nullptr, 16));
  }

  const SourceFile& module_;
  std::vector<Token> tokens_;
  std::vector<size_t> closers_;    ///< For each opening bracket.
  std::vector<size_t> enclosers_;  ///< The innermost opening bracket round each token.
  ByName<size_t> variables_;       ///< Where each one's value starts.
  size_t work_ = 0;
};

}  // namespace

const Literal* Literal::find(std::string_view property) const {
  if (kind != Kind::object) return nullptr;
  const auto found = std::ranges::find(items, property, &Literal::key);
  return found == items.end() ? nullptr : &*found;
}

std::string Literal::text() const {
  std::string all;
  for (const Piece& piece : pieces) all += piece.text;
  return all;
}

std::vector<Literal> find_objects(const SourceFile& module, std::string_view property) {
  return Parser(module).objects_with(property);
}

Literal first_string(const SourceFile& module) { return Parser(module).first_string(); }

Code to_code(const Literal& string, const SourceFile& module) {
  const std::string file = module.path.string();
  if (string.kind != Kind::string) {
    throw CannotJudge("{}:{}: the GLSL depends on {}, which is known only by running the module",
                      file, string.line, string.name.empty() ? "a value" : string.name);
  }
  Code code;
  std::string line;
  int place = string.line;
  for (const Piece& piece : string.pieces) {
    int number = piece.line;
    for (const char c : piece.text) {
      if (line.empty() && number != 0) place = number;
      line += c;
      if (c != '\n') continue;
      code.append(line, {file, place});
      line.clear();
      if (piece.follows_lines) ++number;
    }
  }
  code.append(line + "\n", {file, place});
  return code;
}

}  // namespace pixref::gpu::dialects::javascript
