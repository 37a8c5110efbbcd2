#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/formatted.h"

namespace pixref::app {

/// To standard output, at once. Throws InputError if it is closed or full.
void print(std::string_view text);

template <class... Args>
void print_line(std::format_string<const Args&...> pattern, const Args&... arguments) {
  print(formatted(pattern, arguments...) + "\n");
}

/// "pixref: message", to standard error.
void print_error(std::string_view message);

/// Rows of cells, each column as wide as its widest cell.
void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent = "");

/// The values are ANSI's codes.
enum class Style { bold = 1, faint = 2, red = 31, green = 32, yellow = 33 };

/// The text in that style if standard output is a terminal and NO_COLOR is not set.
std::string styled(std::string_view text, Style style);

}  // namespace pixref::app
