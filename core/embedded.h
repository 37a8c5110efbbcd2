#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace pixref {

struct EmbeddedFile {
  std::string_view name;  ///< Relative to the embedded folder.
  std::string_view text;
};

/// A folder built into the program by pixref_embed in cmake/Embed.cmake.
struct EmbeddedFiles {
  std::span<const EmbeddedFile> files;

  std::optional<std::string_view> find(std::string_view name) const {
    for (const EmbeddedFile& file : files) {
      if (file.name == name) return file.text;
    }
    return std::nullopt;
  }
  std::string_view at(std::string_view name) const { return find(name).value(); }
};

}  // namespace pixref
