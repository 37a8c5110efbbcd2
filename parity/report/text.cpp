#include "parity/report/text.h"

#include <array>
#include <bit>

namespace pixref::parity {
namespace {

/// The bytes in the first character, or 0 if it is malformed (RFC 3629) or not one of XML's.
size_t character_length(std::string_view text) {
  const auto first = static_cast<unsigned char>(text[0]);
  const size_t length = std::countl_one(first);
  if (length == 0) return 1;
  if (length == 1 || length > 4 || length > text.size()) return 0;
  char32_t code = first & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> kLeast = {0, 0, 0x80, 0x800, 0x10000};
  const bool excluded = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
  return code < kLeast.at(length) || code > 0x10FFFF || excluded ? 0 : length;
}

}  // namespace

std::string valid_utf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t length = character_length(text);
    valid += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return valid;
}

}  // namespace pixref::parity
