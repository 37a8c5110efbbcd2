#include <fcntl.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <algorithm>
#include <exception>
#include <new>
#include <optional>

#include "app/console.h"
#include "app/options.h"
#include "app/parser.h"
#include "app/watchdog.h"
#include "core/error.h"

namespace pixref::app {
namespace {

int run(int argc, const char* const* argv) {
  // Otherwise the next file to be opened would take its place and receive what is printed.
  if (fcntl(STDOUT_FILENO, F_GETFD) < 0) throw InputError("standard output is closed");

  auto invocation = parse(argc, argv);
  if (!invocation) return 0;
  Arguments& arguments = invocation->arguments;
  const auto run_command = [&](const gpu::Guard& guard) {
    std::optional<tbb::global_control> limit;
    if (const auto threads = arguments.integer(kThreads, 1, 1024)) {
      limit.emplace(tbb::global_control::max_allowed_parallelism, *threads);
    }
    arguments.guard = guard;
    return invocation->command.run(arguments);
  };
  const bool timed =
      std::ranges::count(invocation->command.options, kTimeout.names, &Option::names) > 0;
  return timed ? supervise(timeout_of(arguments), run_command) : run_command({});
}

}  // namespace
}  // namespace pixref::app

int main(int argc, char** argv) {
  using pixref::app::print_error;
  try {
    return pixref::app::run(argc, argv);
  } catch (const pixref::InputError& error) {
    print_error(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    print_error("out of memory; try a smaller input");
  } catch (const std::exception& error) {
    print_error(error.what());
  }
  return 3;
}
