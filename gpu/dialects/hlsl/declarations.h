#pragma once

#include "gpu/dialects/dialect.h"
#include "gpu/dialects/hlsl/tokens.h"

namespace pixref::gpu::dialects::hlsl {

/// The settings of a sampler or of a technique's pass, by their names in lower case. A call such
/// as SetPixelShader(...) has its arguments for a value.
struct State {
  Tokens value;
  Place place;
};
using States = ByName<State>;

/// A global variable, a member of a structure, a parameter, or what a function returns.
struct Variable {
  std::string name;
  Place place;
  std::vector<std::string> modifiers;
  std::string type;  ///< Without any <...> part.
  Tokens full_type;
  Tokens dimensions;     ///< With their square brackets.
  std::string semantic;  ///< In upper case.
  std::string slot;      ///< "s0" for register(s0).
  Tokens initialiser;
  States states;
  std::string buffer;  ///< The cbuffer that holds it.

  bool is(std::string_view modifier) const;
  bool is_sampler() const;
  bool is_texture() const;
  /// Of a global: whether the application gives it a value.
  bool is_uniform() const { return !is("static") && !is("groupshared"); }
};

struct Declaration : Variable {
  enum class Kind { variable, function, structure, alias };

  Kind kind = Kind::variable;
  std::vector<Variable> fields;  ///< Parameters or members.
  Tokens tokens;                 ///< The whole of a function or structure.
};

struct Technique {
  struct Pass {
    std::string name;
    Place place;
    States states;
  };

  std::string name;
  Place place;
  std::vector<Pass> passes;
};

/// The top level of preprocessed HLSL. The bodies of functions are left to the compiler.
struct Program {
  std::vector<Declaration> declarations;
  std::vector<Technique> techniques;

  /// The last of that name, which for a function is its definition. May be null.
  const Declaration* find(std::string_view name, Declaration::Kind kind) const;
};

/// Every precision becomes the full one, as on desktop GPUs. Throws InputError and CannotJudge.
Program parse_program(Tokens tokens);

}  // namespace pixref::gpu::dialects::hlsl
