#pragma once

#include <cstdint>
#include <functional>
#include <set>

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/hlsl/tokens.h"

namespace pixref::gpu::dialects::hlsl {

/// Tokens that one program may take, counting includes and every step of its macros.
inline constexpr size_t kMaxTokens = 2'000'000;

/// The tokens of the file that an #include at `place` names. Throws if there is none.
using Includer = std::function<Tokens(const std::string& name, const Place& place)>;

std::optional<Tokens> find_include(const ReadOptions& options, const std::string& name,
                                   const Place& place);
InputError missing_include(const std::string& name, const Place& place);

/// The value of a C integer expression in which every name is 0. Throws InputError.
int64_t evaluate_integer(TokenSpan tokens, const Place& place);

/// The C preprocessor. glslang has its own, but techniques and #pragma lines must be read before
/// glslang sees the code, and it rejects the redefinitions that Direct3D's compiler allows.
class Preprocessor {
 public:
  explicit Preprocessor(Includer includer) : includer_(std::move(includer)) {}

  /// "NAME", which is then 1, or "NAME=VALUE".
  void define(std::string_view definition);
  /// Adds a whole file, or one block of a ShaderLab file.
  void feed(TokenSpan tokens);
  /// As `#if` would decide it now.
  bool holds(std::string_view condition);

  const Tokens& output() const { return output_; }
  /// What follows each #pragma that was not switched off.
  const std::vector<Tokens>& pragmas() const { return pragmas_; }

 private:
  struct Macro {
    std::optional<std::vector<std::string>> parameters;
    Tokens body;
    bool expanding = false;
  };
  struct Conditional {
    Place place;
    bool active;
    bool settled;  ///< No later branch can be taken.
  };

  bool conditional(const Token& name, TokenSpan rest, std::vector<Conditional>& open);
  void directive(const Token& name, TokenSpan rest);
  void add_macro(const Token& directive, TokenSpan rest);
  void include(const Token& directive, TokenSpan rest);
  bool test(TokenSpan condition, const Place& place);

  Tokens expand(TokenSpan tokens, bool in_condition);
  Token next(Tokens& pending);
  Token defined(Tokens& pending, const Token& keyword);
  std::vector<Tokens> arguments(Tokens& pending, const Token& name, const Macro& macro);
  Tokens substitute(const Token& name, const Macro& macro, const std::vector<Tokens>& arguments,
                    bool in_condition);
  void spend(size_t tokens, const Place& place);

  Includer includer_;
  ByName<Macro> macros_;
  std::set<std::string> once_;
  Tokens output_;
  std::vector<Tokens> pragmas_;
  size_t spent_ = 0;
  int include_depth_ = 0;
  int argument_depth_ = 0;
};

}  // namespace pixref::gpu::dialects::hlsl
