#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "gpu/dialects/dialect.h"

/// Reads the literals in a JavaScript or TypeScript module. Nothing is executed.
namespace pixref::gpu::dialects::javascript {

/// Part of a string, and the line of the module on which it starts.
struct Piece {
  std::string text;
  int line;
  bool follows_lines;  ///< Its line breaks are the module's own, not escapes.
};

struct Literal {
  enum class Kind {
    unknown,  ///< It would take running the code to know; `name` says what stands in the way.
    null,
    number,
    boolean,
    string,
    array,
    object,
    construction,  ///< new `name`(items)
  };

  const Literal* find(std::string_view property) const;
  std::string text() const;

  Kind kind = Kind::unknown;
  int line = 0;
  double number = 0;
  std::string name;
  std::vector<Piece> pieces;
  std::vector<Literal> items;  ///< Elements, arguments or properties.
  std::string key;             ///< Of a property, or the variable that holds it.
};

/// Each object literal that has the property. If there is none, but a variable has that name, one
/// object of all the variables.
std::vector<Literal> find_objects(const SourceFile& module, std::string_view property);

/// The first string in a module, such as one that exports a chunk of GLSL.
Literal first_string(const SourceFile& module);

/// A string's text, with the places of its lines.
Code to_code(const Literal& string, const SourceFile& module);

}  // namespace pixref::gpu::dialects::javascript
