#pragma once

#include <format>
#include <string>
#include <string_view>

namespace pixref {

std::string vformatted(std::string_view pattern, std::format_args arguments);

/// std::format, with its engine compiled once. Used directly, it adds seconds to each file's build.
template <class... Args>
std::string formatted(std::format_string<const Args&...> pattern, const Args&... arguments) {
  return vformatted(pattern.get(), std::make_format_args(arguments...));
}

}  // namespace pixref
