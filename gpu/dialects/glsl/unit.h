#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/dialects/glsl/tokens.h"

namespace pixref::gpu::dialects::glsl {

struct Declarator {
  Token name;
  std::string array;   ///< "[5]", or empty.
  Tokens hints;        ///< What Godot writes after a colon.
  Tokens initializer;  ///< After the =.
};

/// A directive, a function or a declaration, outside any function.
struct Item {
  enum class Kind { other, precision, function, variables, block };

  explicit Item(Tokens all);

  /// The declaration of `names`, written anew from its parts. Hints are left out.
  void rewrite();
  bool has_qualifier(std::string_view word) const { return mentions(qualifiers, {word}); }

  Tokens tokens;
  Kind kind = Kind::other;
  Tokens qualifiers;  ///< All that precedes the type, layout(...) included.
  Token type;         ///< Or a block's name.
  /// A function, a structure and its instances, a block's instance, or variables.
  std::vector<Declarator> names;
  std::vector<Item> members;  ///< Of a block.
};

/// Preprocessed code, understood just far enough to list and edit its global declarations. What it
/// cannot parse is kept as it is, for the driver to report.
class Unit {
 public:
  explicit Unit(std::span<const Token> tokens = {});

  /// Those that are not a member or a swizzle. A declaration counts.
  int uses(std::string_view word) const;
  /// How often these tokens follow one another.
  int count_runs(std::initializer_list<std::string_view> run) const;
  /// The first use, or null.
  const Token* find_use(std::string_view word) const;
  const Item* find(std::string_view name) const;

  void rename(std::string_view from, std::string_view to);
  /// Before all but the directives.
  void prepend(std::string_view code);
  void append(std::string_view code);
  /// Prepends the items of `prelude` that the code uses and does not declare.
  void supply(std::string_view prelude);
  /// Runs statements before and after main.
  void wrap_main(std::string_view before, std::string_view after);
  /// Removes the functions that main does not reach.
  void drop_unreachable();

  Code code() const;

  std::vector<Item> items;

 private:
  void insert_at_start(std::vector<Item> added);
};

}  // namespace pixref::gpu::dialects::glsl
