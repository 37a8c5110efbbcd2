// Image files, metrics, and the whole `render` and `diff` commands beside their peers.
//
//   files_bench [benchmark options] PICTURE.png
//
// A peer that is not on PATH (vips, convert, odiff) is reported as an error.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <filesystem>
#include <string>

#include "core/chain.h"
#include "core/formatted.h"
#include "core/text.h"
#include "cpu/render.h"
#include "io/image_file.h"
#include "parity/metrics/metrics.h"
#include "parity/result.h"
#include "tests/support/scratch_folder.h"

namespace pixref {
namespace {

namespace fs = std::filesystem;

template <class Body>
void add(const std::string& name, const Body& body) {
  benchmark::RegisterBenchmark(name.c_str(), body)->Unit(benchmark::kMillisecond)->UseRealTime();
}

template <class Work>
void add_call(const std::string& name, const Work& work) {
  add(name, [work](benchmark::State& state) {
    while (state.KeepRunning()) work();
  });
}

/// `status` is the one with which the command reports that it did its job.
void add_command(const std::string& name, const std::string& command, int status = 0) {
  add(name, [=](benchmark::State& state) {
    fs::remove("out.png");
    while (state.KeepRunning()) {
      // NOLINTNEXTLINE(bugprone-command-processor): the commands are the constants below.
      const int ended = std::system((command + " >/dev/null 2>&1").c_str());
      if (WEXITSTATUS(ended) != status) return state.SkipWithError(command.c_str());
    }
    if (fs::exists("out.png")) state.counters["bytes"] = fs::file_size("out.png");
  });
}

void run(const fs::path& picture) {
  const test::ScratchFolder folder;
  folder.write("a.png", read_file(picture));
  fs::current_path(folder.path());
  const Inputs inputs{io::read_image("a.png")};
  const Image& sharp = inputs.color;
  const Image blurred = cpu::render(Chain("gaussian-blur").plan(inputs, sharp.format()), inputs);
  const Image floats = cpu::convert(blurred, Format::rgba32f);
  Image touched = sharp;
  touched.set(sharp.width() / 2, sharp.height() / 2, {1, 0, 1, 1});
  io::write_image("blurred.png", blurred);
  io::write_image("touched.png", touched);
  io::write_image("a.exr", floats);

  add_call("read/png", [] { io::read_image("a.png"); });
  add_call("write/png", [&] { io::write_image("b.png", blurred); });
  add_call("read/exr", [] { io::read_image("a.exr"); });
  add_call("write/exr", [&] { io::write_image("b.exr", floats); });
  add_call("metrics/difference", [&] { parity::difference({&sharp, &blurred}); });
  add_call("metrics/ssim+flip", [&] { parity::perception({&sharp, &blurred}); });

  const std::string pixref = parity::shell_command({PIXREF_COMMAND});
  add_command("render/pixref", pixref + " render gaussian-blur a.png -p sigma=2 -o out.png");
  // Each peer has its fastest settings that give a file of a like size.
  add_command("render/vips",
              "vips gaussblur a.png 'out.png[compression=1,filter=paeth]' 2 --min-ampl 0.01");
  add_command("render/imagemagick", "convert a.png -blur 6x2 -quality 15 out.png");
  for (const std::string other : {"a", "touched", "blurred"}) {
    const bool same = other == "a";
    add_command("diff/" + other + "/pixref", formatted("{} diff a.png {}.png", pixref, other),
                same ? 0 : 1);
    add_command("diff/" + other + "/odiff", formatted("odiff a.png {}.png", other), same ? 0 : 22);
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace pixref

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 2) {
    std::fputs("usage: files_bench [benchmark options] PICTURE.png\n", stderr);
    return 2;
  }
  pixref::run(argv[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
