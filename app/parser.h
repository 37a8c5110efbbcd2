#pragma once

#include <optional>

#include "app/command.h"

namespace pixref::app {

struct Invocation {
  Command command;
  Arguments arguments;
};

/// Reads the command line. Returns nothing if it only asked for the help or the version, which is
/// then printed. Throws InputError.
std::optional<Invocation> parse(int argc, const char* const* argv);

}  // namespace pixref::app
