#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/formatted.h"

namespace pixref {

/// What the library throws. The message says what is wrong, where, and what to do.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The user's input is wrong: usage, a file, a shader that does not compile. Exit status 2.
class InputError : public Error {
 public:
  template <class... Args>
  explicit InputError(std::format_string<const Args&...> message, const Args&... args)
      : Error(formatted(message, args...)) {}
};

/// The input may be right, but there is no OpenGL or a construct is unsupported. Exit status 3.
class CannotJudge : public Error {
 public:
  template <class... Args>
  explicit CannotJudge(std::format_string<const Args&...> message, const Args&... args)
      : Error(formatted(message, args...)) {}
};

/// "unknown effect 'blom'; did you mean 'bloom'?", or with the whole list when nothing is close.
InputError unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& known);

}  // namespace pixref
