// Builds every lesson from generated pictures, and from a large file. Each build reads the file and
// opens OpenGL afresh, as `pixref explain` does. Exits with 1 if one takes 2 s or reaches 5 MB.

#include <benchmark/benchmark.h>

#include <chrono>
#include <cstdio>

#include "core/chain.h"
#include "cpu/render.h"
#include "io/image_file.h"
#include "parity/inputs.h"
#include "parity/lessons/lessons.h"
#include "parity/lessons/script.h"
#include "tests/support/scratch_folder.h"

namespace pixref::parity::lessons {
namespace {

/// The scene at 3840×2160 with its depth, under blotches of noise that survive being reduced, so
/// that it compresses as badly as a busy photograph.
Material large_picture(const test::ScratchFolder& folder) {
  Inputs scene = load_input("@scene", {.size = Size{3840, 2160}});
  const Image noise = load_input("@noise", {.size = Size{480, 270}}).color;
  for (int y = 0; y < scene.color.height(); ++y) {
    for (int x = 0; Rgba& pixel : scene.color.row<Rgba>(y)) {
      const Rgba& grain = noise.row<Rgba>(y / 8)[x++ / 8];
      for (int c = 0; c < 3; ++c) pixel[c] += 0.2F * (grain[c] - 0.5F);
    }
  }
  Material material = {.picture = folder / "large.png", .depth = folder / "large.exr"};
  io::write_image(material.picture, cpu::convert(scene.color, Format::rgba8));
  io::write_image(material.depth, scene.depth);
  return material;
}

bool run() {
  const test::ScratchFolder folder;
  const Material large = large_picture(folder);
  bool within_limits = true;
  const auto add = [&](const std::string& lesson, const char* input, const Material& material) {
    const auto build = [lesson, material, &within_limits](benchmark::State& state) {
      while (state.KeepRunning()) {
        const auto start = std::chrono::steady_clock::now();
        const size_t bytes = build_lesson(lesson, material).size();
        within_limits &=
            std::chrono::steady_clock::now() - start < std::chrono::seconds(2) && bytes < 5'000'000;
        state.counters["bytes"] = static_cast<double>(bytes);
      }
    };
    benchmark::RegisterBenchmark((lesson + "/" + input).c_str(), build)
        ->Iterations(1)
        ->UseRealTime()
        ->Unit(benchmark::kMillisecond);
  };
  for (const Script& script : course()) {
    const Chain chain(effect_of_lesson(script.name));
    add(script.name, "generated", {});
    add(script.name, "large",
        chain.draws_mesh()
            ? Material{.texture = large.picture}
            : Material{.picture = large.picture, .depth = chain.needs_depth() ? large.depth : ""});
  }
  benchmark::RunSpecifiedBenchmarks();
  return within_limits;
}

}  // namespace
}  // namespace pixref::parity::lessons

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (pixref::parity::lessons::run()) return 0;
  std::fputs("a lesson took 2 s or more, or reached 5 MB\n", stderr);
  return 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
