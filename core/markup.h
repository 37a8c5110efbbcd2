#pragma once

#include <string>
#include <string_view>

namespace pixref {

/// Text that stays text in HTML or XML, between tags or in a quoted attribute. Control characters
/// that XML forbids become '?'.
inline std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("&<>\"'").contains(c)) {
      escaped += "&#" + std::to_string(c) + ";";
    } else {
      const bool control = c >= 0 && c < ' ' && c != '\n' && c != '\t' && c != '\r';
      escaped += control ? '?' : c;
    }
  }
  return escaped;
}

}  // namespace pixref
