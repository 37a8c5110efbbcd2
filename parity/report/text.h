#pragma once

#include <string>
#include <string_view>

#include "core/markup.h"

namespace pixref::parity {

/// With '?' for each byte that is not part of a Unicode character. A path or a driver's log need
/// not be UTF-8.
std::string valid_utf8(std::string_view text);

inline std::string as_markup(std::string_view text) { return escape_markup(valid_utf8(text)); }

}  // namespace pixref::parity
