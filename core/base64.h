#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace pixref {

/// RFC 4648's encoding, with padding, as a data: URL takes it.
inline std::string base64(std::string_view bytes) {
  constexpr std::string_view kDigits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text((bytes.size() + 2) / 3 * 4, '=');
  for (size_t start = 0; start < bytes.size(); start += 3) {
    const std::string_view group = bytes.substr(start, 3);
    uint32_t bits = 0;
    for (size_t i = 0; i < group.size(); ++i)
      bits |= uint32_t{static_cast<uint8_t>(group[i])} << (16 - 8 * i);
    for (size_t i = 0; i <= group.size(); ++i)
      text[start / 3 * 4 + i] = kDigits[bits >> (18 - 6 * i) & 63];
  }
  return text;
}

}  // namespace pixref
