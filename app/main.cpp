#include <fcntl.h>
#include <tbb/global_control.h>
#include <unistd.h>

#include <exception>
#include <new>
#include <optional>

#include "app/console.h"
#include "app/options.h"
#include "app/parser.h"
#include "core/error.h"

namespace pixref::app {
namespace {

int run(int argc, const char* const* argv) {
  // Otherwise the next file to be opened would take its place and receive what is printed.
  if (fcntl(STDOUT_FILENO, F_GETFD) < 0) throw InputError("standard output is closed");

  const auto invocation = parse(argc, argv);
  if (!invocation) return 0;
  std::optional<tbb::global_control> limit;
  if (const auto threads = invocation->arguments.integer(kThreads, 1, 1024)) {
    limit.emplace(tbb::global_control::max_allowed_parallelism, *threads);
  }
  return invocation->command.run(invocation->arguments);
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
