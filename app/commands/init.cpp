#include <filesystem>

#include "app/console.h"
#include "app/options.h"
#include "app/settings.h"
#include "core/error.h"
#include "io/atomic_file.h"
#include "parity/suite/suite.h"

namespace pixref::app {
namespace {

namespace fs = std::filesystem;

constexpr Option kFolder{"FOLDER", "", "Where the shaders are, and the suite goes (default .)"};

int run(const Arguments& arguments) {
  const fs::path folder = arguments.text(kFolder).value_or(".");
  const fs::path file = (folder / parity::kSuiteFile).lexically_normal();
  if (std::error_code ignored; fs::exists(fs::symlink_status(file, ignored))) {
    throw InputError("{} exists already; move it away to start again", file.string());
  }
  gpu::Device device = open_device(arguments);
  const parity::StarterSuite suite =
      parity::starter_suite(device, folder, shader_options_of(arguments));
  for (const std::string& reason : suite.left_out) print_error("left out " + reason);
  if (suite.shaders == 0) throw InputError("{} has no shader that can be drawn", folder.string());
  io::write_file(file, suite.text);

  print_line("wrote {} for {} shader{}", file.string(), suite.shaders,
             suite.shaders == 1 ? "" : "s");
  if (suite.guesses > 0) print_line("give real values to the uniforms that are marked 'a guess'");
  std::vector<std::string> next = {"pixref", "test", "--update"};
  if (file != parity::kSuiteFile) next.insert(next.end() - 1, file);
  print_line("record the baselines with: {}", parity::shell_command(next));
  return 0;
}

}  // namespace

Command init_command() {
  return {"init",
          "Write a first suite for the shaders in a folder",
          std::vector{kFolder} + machine_options(),
          {"pixref init", "pixref init Assets/Shaders"},
          run};
}

}  // namespace pixref::app
