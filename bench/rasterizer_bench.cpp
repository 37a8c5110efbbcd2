// The rasterizer against llvmpipe: a lit, depth-tested mesh that covers half of a 1080p frame.
// Both clear and write colour and depth. They take turns, so that the machine's mood hits both.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "core/catalogue.h"
#include "gpu/geometry/mesh_renderer.h"
#include "rasterizer/generated.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/shapes.h"

namespace pixref {
namespace {

template <class Work>
double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

double median(std::vector<double> times) {
  std::ranges::sort(times);
  return times[times.size() / 2];
}

Mesh ball_of(int64_t triangles, bool textured) {
  const int rings = static_cast<int>(std::lround(std::sqrt(triangles / 4.0)));
  Mesh mesh = rasterizer::sphere(2 * rings, rings);
  if (textured) {
    mesh.textures = rasterizer::generated_mesh("@sphere").textures;
    mesh.parts.front().texture = 0;
  }
  return mesh;
}

double covered_share(const Image& depth) {
  double covered = 0;
  for (int y = 0; y < depth.height(); ++y) {
    covered += std::ranges::count_if(depth.row<float>(y), [](float value) { return value < 1; });
  }
  return covered / static_cast<double>(depth.size().pixels());
}

void draw(benchmark::State& state) {
  const Mesh mesh = ball_of(state.range(0), state.range(2) != 0);
  Settings settings(find_effect("vertex-snap").parameters);
  settings.set("grid", "0");
  settings.set("scale", "1.5,1,1");
  settings.set("camera", "0,0,3.67");
  settings.set("cull", state.range(1) != 0 ? "back" : "none");
  const Shot shot = plan_shot(mesh, settings, {1920, 1080});

  const auto isa = static_cast<Isa>(state.range(3));
  rasterizer::Rasterizer cpu(isa);
  Frame frame = rasterizer::blank_frame(shot.size, Format::rgba8);
  gpu::Device device("llvmpipe");
  gpu::MeshRenderer llvmpipe(device);
  llvmpipe.load(mesh);

  std::vector<double> ours;
  std::vector<double> theirs;
  for ([[maybe_unused]] auto iteration : state) {
    theirs.push_back(milliseconds([&] { llvmpipe.draw_unread(shot, Format::rgba8); }));
    ours.push_back(milliseconds([&] { cpu.draw(mesh, shot, frame); }));
    state.SetIterationTime(ours.back() / 1000);
  }
  state.SetLabel(std::string(to_string(isa)));
  state.counters = {{"covered", covered_share(frame.depth)},
                    {"pixref_ms", median(ours)},
                    {"llvmpipe_ms", median(theirs)},
                    {"speedup", median(theirs) / median(ours)}};
}

/// The portable path too, where it is the only one.
std::vector<int64_t> vector_isas() {
  std::vector<int64_t> isas;
  for (const Isa isa : available_isas()) {
    if (isa != Isa::portable || isa == best_isa()) isas.push_back(std::to_underlying(isa));
  }
  return isas;
}

BENCHMARK(draw)
    ->ArgNames({"triangles", "cull", "texture", "isa"})
    ->ArgsProduct({{1'000, 100'000, 1'000'000}, {0, 1}, {0, 1}, vector_isas()})
    ->Iterations(15)
    ->UseManualTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace pixref
