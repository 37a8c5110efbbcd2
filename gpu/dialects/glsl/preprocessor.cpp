#include "gpu/dialects/glsl/preprocessor.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "core/text.h"

namespace pixref::gpu::dialects::glsl {
namespace {

/// Macros and includes can each double the code at every level.
constexpr size_t kMaxTokens = 4'000'000;
constexpr int kMaxNesting = 256;

[[noreturn]] void fail(const Token& at, std::string_view what) {
  throw InputError("{}: {}", to_string(at.location()), what);
}

/// The tokens of part of a directive, where a leading # starts no further directive.
Tokens tokenize_part(std::string_view text) {
  Tokens tokens = tokenize("; " + std::string(text));
  tokens.erase(tokens.begin());
  return tokens;
}

class Macros {
 public:
  bool has(std::string_view name) const { return macros_.contains(name); }
  void undefine(const std::string& name) { macros_.erase(name); }

  /// `definition` is what follows #define.
  void define(std::string_view definition, const Token& at) {
    Tokens tokens = tokenize_part(definition);
    if (tokens.empty() || tokens[0].kind != Token::Kind::word) fail(at, "#define needs a name");
    const std::string name = tokens[0].text;
    Macro macro;
    size_t body = 1;
    if (definition.substr(std::min(name.size(), definition.size())).starts_with('(')) {
      macro.parameters.emplace();
      for (body = 2; body < tokens.size() && tokens[body] != ")"; ++body) {
        if (tokens[body] != ",") macro.parameters->push_back(tokens[body].text);
      }
      if (body++ == tokens.size()) fail(at, "a ) is missing in #define");
    }
    macro.body.assign(tokens.begin() + static_cast<ptrdiff_t>(body), tokens.end());
    const auto [entry, fresh] = macros_.try_emplace(name, macro);
    if (!fresh && to_text(entry->second.body) != to_text(macro.body)) {
      fail(at, formatted("the macro {} is already defined otherwise, by the file or by -D", name));
    }
  }

  /// Web projects fill in ${NAME} from JavaScript. Each becomes one word, and the macro NAME moves
  /// to it, since `const int TAPS = ${TAPS}` is usual.
  Tokens join_placeholders(Tokens tokens) {
    Tokens joined;
    for (size_t i = 0; i < tokens.size(); ++i) {
      joined.push_back(std::move(tokens[i]));
      if (joined.back() != "$" || i + 3 >= tokens.size() || tokens[i + 1] != "{" ||
          tokens[i + 3] != "}")
        continue;
      joined.back().text = "${" + tokens[i + 2].text + "}";
      if (auto macro = macros_.extract(tokens[i + 2].text)) {
        macro.key() = joined.back().text;
        macros_.insert(std::move(macro));
      }
      i += 3;
    }
    return joined;
  }

  void spend(size_t tokens, const Token& at) {
    spent_ += tokens;
    if (spent_ > kMaxTokens) {
      fail(at, formatted("macros and includes make more than {} tokens, the limit", kMaxTokens));
    }
  }

  Tokens expand(Tokens input, int depth = 0) {
    Tokens output;
    // Read from the back. A directive token marks the end of the expansion of the macro it names.
    Tokens& pending = input;
    std::ranges::reverse(pending);
    while (more(pending)) {
      Token token = pop(pending);
      if (token.text.starts_with("${") && !has(token.text)) {
        fail(token, formatted("the application fills in {}; give it with -D {}=VALUE", token.text,
                              token.text.substr(2, token.text.size() - 3)));
      }
      if (token == "__LINE__" || token == "__FILE__") {
        token.text = std::to_string(token == "__LINE__" ? token.line : 0);
        token.kind = Token::Kind::number;
      }
      const auto found = macros_.find(token.text);
      if (found != macros_.end() && found->second.active) token.expandable = false;
      if (found == macros_.end() || !token.expandable ||
          (found->second.parameters && !(more(pending) && pending.back() == "("))) {
        output.push_back(std::move(token));
        continue;
      }
      Macro& macro = found->second;
      if (depth > kMaxNesting) fail(token, "macros are nested too deeply");
      const Tokens body = substitute(macro, take_arguments(macro, token, pending), token, depth);
      macro.active = true;
      pending.push_back({Token::Kind::directive, token.text});
      pending.insert(pending.end(), body.rbegin(), body.rend());
    }
    return output;
  }

 private:
  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    Tokens body;
    bool active = false;
  };

  static Token pop(Tokens& pending) {
    Token token = std::move(pending.back());
    pending.pop_back();
    return token;
  }

  /// Passes the ends of expansions, and says whether a token follows.
  bool more(Tokens& pending) {
    while (!pending.empty() && pending.back().kind == Token::Kind::directive) {
      macros_.at(pop(pending).text).active = false;
    }
    return !pending.empty();
  }

  std::vector<Tokens> take_arguments(const Macro& macro, const Token& name, Tokens& pending) {
    if (!macro.parameters) return {};
    std::vector<Tokens> arguments(1);
    pop(pending);
    for (int depth = 0;;) {
      if (!more(pending)) fail(name, formatted("the call of {} is not closed", name.text));
      Token token = pop(pending);
      spend(1, name);
      if (token == "(") ++depth;
      if (token == ")" && depth-- == 0) break;
      if (token == "," && depth == 0) {
        arguments.emplace_back();
      } else {
        arguments.back().push_back(std::move(token));
      }
    }
    if (macro.parameters->empty() && arguments.back().empty()) arguments.pop_back();
    if (arguments.size() != macro.parameters->size()) {
      fail(name, formatted("the macro {} takes {} arguments, not {}", name.text,
                           macro.parameters->size(), arguments.size()));
    }
    return arguments;
  }

  Tokens substitute(const Macro& macro, const std::vector<Tokens>& arguments, const Token& call,
                    int depth) {
    Tokens result;
    bool left_is_empty = true;
    for (size_t i = 0; i < macro.body.size(); ++i) {
      if (macro.body[i] == "##") continue;
      const bool pasted = i > 0 && macro.body[i - 1] == "##";
      const bool raw = pasted || (i + 1 < macro.body.size() && macro.body[i + 1] == "##");
      Tokens piece = {macro.body[i]};
      for (size_t p = 0; p < arguments.size(); ++p) {
        if (macro.body[i] != (*macro.parameters)[p]) continue;
        piece = raw ? arguments[p] : expand(arguments[p], depth + 1);
      }
      const bool joins = pasted && !left_is_empty;
      left_is_empty = piece.empty() && !joins;
      if (joins && !piece.empty()) {
        spend(result.back().text.size() + piece.front().text.size(), call);
        result.back().text += piece.front().text;
        piece.erase(piece.begin());
      }
      spend(piece.size() + 1, call);
      result.insert(result.end(), piece.begin(), piece.end());
    }
    for (Token& token : result) {
      token.file = call.file;
      token.line = call.line;
    }
    return result;
  }

  ByName<Macro> macros_;
  size_t spent_ = 0;
};

class Preprocessor {
 public:
  Preprocessor(const std::vector<std::string>& defines, const Includer& includer)
      : includer_(includer) {
    for (const std::string& define : defines) {
      const size_t equals = define.find('=');
      const std::string name = define.substr(0, equals);
      const Token place{.file = std::make_shared<const std::string>("-D " + define)};
      macros_.undefine(name);
      macros_.define(name + " " + (equals == std::string::npos ? "1" : define.substr(equals + 1)),
                     place);
    }
  }

  Preprocessed run(const Code& code) {
    read(code, 0);
    flush();
    std::erase_if(result_.keywords, [&](const std::string& name) {
      return defined_by_code_.contains(name) || name.starts_with("GL_") || name.starts_with("__");
    });
    return std::move(result_);
  }

 private:
  struct Branch {
    Token opening;
    bool live;
    bool settled;  ///< No later arm can be live.
  };

  void read(const Code& code, int depth) {
    std::vector<Branch> branches;
    for (Token& token : macros_.join_placeholders(tokenize(code))) {
      macros_.spend(1, token);
      const bool live = branches.empty() || branches.back().live;
      if (token.kind != Token::Kind::directive) {
        if (live) waiting_.push_back(std::move(token));
        continue;
      }
      const auto [name, rest] = split_directive(token);
      note_names(name, rest);
      if (name == "if" || name == "ifdef" || name == "ifndef") {
        const bool taken = live && test(token);
        branches.push_back({token, taken, taken || !live});
      } else if (name == "elif" || name == "else" || name == "endif") {
        if (branches.empty()) fail(token, formatted("#{} has no #if", name));
        Branch& branch = branches.back();
        branch.live = !branch.settled && (name != "elif" || test(token));
        branch.settled = branch.settled || branch.live;
        if (name == "endif") branches.pop_back();
      } else if (live) {
        obey(token, depth);
      }
    }
    if (!branches.empty()) fail(branches.back().opening, "#if has no #endif");
  }

  void flush() {
    for (Token& token : macros_.expand(std::exchange(waiting_, {}))) {
      result_.tokens.push_back(std::move(token));
    }
  }

  /// Branches that are switched off count too: another keyword may switch them on.
  void note_names(std::string_view directive, std::string_view rest) {
    const Tokens tokens = tokenize_part(rest);
    if (directive == "define" && !tokens.empty()) defined_by_code_.insert(tokens[0].text);
    if (!is_one_of(directive, {"if", "ifdef", "ifndef", "elif"})) return;
    for (const Token& token : tokens) {
      if (token.kind == Token::Kind::word && token != "defined") {
        result_.keywords.insert(token.text);
      }
    }
  }

  bool test(const Token& directive) {
    const auto [name, rest] = split_directive(directive);
    const Tokens tokens = tokenize_part(rest);
    if (tokens.empty()) fail(directive, formatted("#{} has nothing to test", name));
    if (name.ends_with("def")) return macros_.has(tokens[0].text) == (name == "ifdef");

    Tokens resolved;
    for (size_t i = 0; i < tokens.size(); ++i) {
      Token token{tokens[i].kind, tokens[i].text, directive.file, directive.line};
      if (token == "defined") {
        const bool bracketed = i + 1 < tokens.size() && tokens[i + 1] == "(";
        i += bracketed ? 3 : 1;
        if (i >= tokens.size()) fail(directive, "'defined' needs a name");
        token.kind = Token::Kind::number;
        token.text = macros_.has(tokens[bracketed ? i - 1 : i].text) ? "1" : "0";
      }
      resolved.push_back(std::move(token));
    }
    return evaluate_condition(macros_.expand(std::move(resolved)), directive.location()) != 0;
  }

  void obey(const Token& directive, int depth) {
    const auto [name, rest] = split_directive(directive);
    if (name == "define" || name == "undef") flush();
    if (name == "define") {
      macros_.define(rest, directive);
    } else if (name == "undef") {
      macros_.undefine(std::string(rest));
    } else if (name == "include") {
      include(directive, rest, depth);
    } else if (name == "extension") {
      result_.extensions.push_back(directive);
      const std::string_view extension = trim(rest.substr(0, rest.find(':')));
      if (!rest.ends_with("disable") && extension.starts_with("GL_") && !macros_.has(extension)) {
        macros_.define(std::string(extension) + " 1", directive);
      }
    } else if (name == "pragma") {
      if (rest == "once") once_.insert(directive.location().file);
      if (rest.starts_with("glslify")) {
        throw CannotJudge("{}: glslify is not supported; check the file that glslify writes",
                          to_string(directive.location()));
      }
    } else if (name == "error") {
      fail(directive, formatted("#error {}", rest));
    } else if (!is_one_of(name, {"", "version", "line", "warning"})) {
      fail(directive, formatted("unknown directive #{}", name));
    }
  }

  void include(const Token& directive, std::string_view quoted, int depth) {
    const size_t end = quoted.find(quoted.starts_with('<') ? '>' : '"', 1);
    if (end == std::string_view::npos) fail(directive, "#include needs a \"file\" or a <file>");
    if (depth == kMaxIncludeDepth) {
      fail(directive,
           formatted("includes are nested more than {} deep; does a file include itself?",
                     kMaxIncludeDepth));
    }
    const std::string name(quoted.substr(1, end - 1));
    const std::optional<Code> code = includer_(name, directive.location());
    if (!code)
      fail(directive, formatted("cannot find the include {}; give its folder with -I", name));
    macros_.spend(code->text().size() / 16 + 16, directive);
    if (!once_.contains(code->locate(1).file)) read(*code, depth + 1);
  }

  const Includer& includer_;
  Macros macros_;
  Tokens waiting_;  ///< Not yet expanded, since a macro's arguments may span lines.
  std::set<std::string> once_;
  std::set<std::string> defined_by_code_;
  Preprocessed result_;
};

}  // namespace

Code to_code(const SourceFile& file) {
  Code code;
  code.append(file.text.empty() ? "\n" : file.text, {file.path.string(), 1});
  return code;
}

Includer file_includer(const ReadOptions& options) {
  return [&options](const std::string& name, const Location& from) -> std::optional<Code> {
    const std::optional<SourceFile> file = options.find_include(name, from.file);
    if (!file) return std::nullopt;
    return to_code(*file);
  };
}

Preprocessed preprocess(const Code& code, const std::vector<std::string>& defines,
                        const Includer& includer) {
  return Preprocessor(defines, includer).run(code);
}

}  // namespace pixref::gpu::dialects::glsl
