// The lesson files of text/. docs/learning.md describes how one is written.
#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/embedded.h"

namespace pixref::parity::lessons {

/// The folders text/ and page/.
EmbeddedFiles lesson_files();
/// The files of the implementation that lessons show, named from the project's root.
EmbeddedFiles source_files();

/// Lines of a lesson file with no blank one between them.
struct Block {
  std::string marker;    ///< The first line's first word, if it starts with # or @.
  std::string argument;  ///< The rest of that line.
  /// The indented lines under it, each "key: value".
  std::vector<std::pair<std::string, std::string>> fields;
  std::vector<std::string> prose;  ///< The other lines.

  std::vector<std::string> all(std::string_view key) const;
  /// Empty if there is none.
  std::string field(std::string_view key) const;
};

struct Script {
  Script(std::string lesson_name, std::string_view text);

  std::string name;
  Block header;  ///< Its argument is the title.
  std::vector<Block> blocks;

  /// The chapter of the course and the line under the title. An effect's are in the catalogue.
  std::string chapter() const;
  std::string summary() const;
};

/// Throws InputError if there is no text/NAME.lesson.
Script find_script(std::string_view name);
/// Every lesson in teaching order: that of the catalogue, with each topic where it asks to be.
std::vector<Script> course();

}  // namespace pixref::parity::lessons
