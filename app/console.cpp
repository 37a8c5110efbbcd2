#include "app/console.h"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <system_error>

#include "core/error.h"

namespace pixref::app {
namespace {

/// In code points, which is right for the narrow characters that pixref prints.
size_t width_of(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError("cannot write to standard output: {}", std::generic_category().message(errno));
  }
}

void print_error(std::string_view message) {
  std::fputs(formatted("pixref: {}\n", message).c_str(), stderr);
}

void print_table(const std::vector<std::vector<std::string>>& rows, std::string_view indent) {
  std::vector<size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    text += indent;
    for (size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size()) text.append(widths[i] - width_of(row[i]) + 2, ' ');
    }
    text += '\n';
  }
  print(text);
}

std::string styled(std::string_view text, Style style) {
  const bool plain = isatty(STDOUT_FILENO) == 0 || !environment("NO_COLOR").empty() ||
                     environment("TERM") == "dumb";
  return plain ? std::string(text) : formatted("\x1b[{}m{}\x1b[0m", static_cast<int>(style), text);
}

}  // namespace pixref::app
