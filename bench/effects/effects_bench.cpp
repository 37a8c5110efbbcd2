// Races each effect against its peers. The contenders take turns within one benchmark, so that a
// noisy machine slows them alike. A counter named after a peer is its median time over pixref's.

#include <benchmark/benchmark.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstring>
#include <map>
#include <memory>
#include <optional>
#include <random>

#include "bench/effects/peers.h"
#include "core/formatted.h"
#include "core/text.h"
#include "cpu/envelope.h"
#include "gpu/executor.h"
#include "parity/verdict.h"

namespace pixref::bench {
namespace {

using Work = std::function<void()>;

/// Smooth colour with grain, over depth in slopes and steps. No contender's time depends on the
/// colours; that of dof-disc does on the depth.
Inputs make_inputs(Size size, Format format) {
  Inputs inputs = {Image(size, Format::rgba8), Image(size, Format::r32f)};
  std::minstd_rand random(size.width);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      for (int c = 0; c < 4; ++c) {
        const int wave = std::abs((x * (c + 1) + 2 * y) / 4 % 448 - 224);
        inputs.color.row<uint8_t>(y)[4 * x + c] = c == 3 ? 255 : wave + random() % 32;
      }
      inputs.depth.row<float>(y)[x] = 2.0F + 4.0F * y / size.height + (x / 150 + y / 200) % 3;
    }
  }
  inputs.color = cpu::convert(inputs.color, format);
  return inputs;
}

double milliseconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

/// A peer may round to bytes between its steps, and so tip a few comparisons.
bool agrees(const Image& a, const Image& b) {
  int far = 0;
  int seen = 0;
  for (size_t i = 0; i < a.size().pixels(); i += 101, ++seen) {
    const int x = static_cast<int>(i % a.width());
    const int y = static_cast<int>(i / a.width());
    far += std::abs(a.at(x, y)[i % 3] - b.at(x, y)[i % 3]) > 3.0F / 255 ? 1 : 0;
  }
  return far < seen / 30;
}

Forms llvmpipe_forms(const Plan& plan, const Inputs& inputs, gpu::Device& device) {
  Forms forms;
  for (const gpu::Path path : {gpu::Path::fragment, gpu::Path::compute}) {
    const auto executor =
        std::make_shared<gpu::Executor>(device, plan, inputs, path, gpu::Keep::result);
    forms.emplace_back([executor] {
      executor->draw();
      executor->finish();
    });
  }
  return forms;
}

/// memcpy on all threads, in small pieces and in large ones, which it streams past the cache.
Forms copy_forms(const Inputs& inputs, Image& output) {
  const auto copy = [&](const tbb::blocked_range<int>& rows) {
    std::memcpy(output.row(rows.begin()).data(), inputs.color.row(rows.begin()).data(),
                rows.size() * output.row_bytes());
  };
  return {[copy, &output] { tbb::parallel_for(tbb::blocked_range(0, output.height(), 16), copy); },
          [copy, &output] {
            tbb::parallel_for(tbb::blocked_range(0, output.height()), copy,
                              tbb::static_partitioner());
          }};
}

Work fastest(const Forms& forms) {
  return *std::ranges::min_element(
      forms, {}, [times = std::map<const Work*, double>()](const Work& form) mutable {
        if (!times.contains(&form))
          times[&form] = std::min({milliseconds(form), milliseconds(form), milliseconds(form)});
        return times[&form];
      });
}

enum class Rivals { none, libraries, llvmpipe, threads };

void race(benchmark::State& state, const Chain& chain, Size size, Format format, Rivals rivals) {
  const Inputs inputs = make_inputs(size, format);
  const Plan plan = chain.plan(inputs, format);
  const Image expected = cpu::render(plan, inputs);
  Image output(size, format);
  std::optional<gpu::Device> device;
  std::map<std::string, Work> contenders = {{"pixref", [&] { cpu::render(plan, inputs, output); }}};

  [[maybe_unused]] const auto enter = [&](const std::string& peer, const Forms& forms) {
    for (const Work& form : forms) {
      std::ranges::fill(output.bytes(), std::byte{0});
      form();
      if (!agrees(output, expected)) state.SkipWithError((peer + " draws another picture").c_str());
    }
    if (!forms.empty()) contenders[peer] = fastest(forms);
  };
  if (rivals == Rivals::libraries) contenders["copy"] = fastest(copy_forms(inputs, output));
  if (rivals == Rivals::libraries && chain.links().size() == 1) {
#ifdef PIXREF_OPENCV
    enter("opencv", opencv_forms(chain.links()[0], inputs.color, output));
#endif
#ifdef PIXREF_HALIDE
    enter("halide", halide_forms(chain.links()[0], inputs.color, output));
#endif
  }
  if (rivals == Rivals::llvmpipe) {
    contenders["llvmpipe"] = fastest(llvmpipe_forms(plan, inputs, device.emplace("llvmpipe")));
    contenders["verdict"] = [&] {
      if (!parity::judge(expected, cpu::envelope(plan, inputs)).matches()) {
        state.SkipWithError("the result is outside its envelope");
      }
    };
  }
  for (int n = 1; rivals == Rivals::threads && n < tbb::this_task_arena::max_concurrency();
       n *= 2) {
    contenders[formatted("threads_{}", n)] = [&, n] {
      cpu::render(plan, inputs, output, {.threads = n});
    };
  }

  std::map<std::string, std::vector<double>> times;
  while (state.KeepRunning()) {
    for (const auto& [name, work] : contenders) {
      // The first run refills the caches that the last contender used.
      if (times[name].empty() || times[name].back() < 20) work();
      times[name].push_back(milliseconds(work));
    }
    state.SetIterationTime(times["pixref"].back() / 1000);
  }
  const auto median = [&](const std::string& name) {
    std::ranges::sort(times[name]);
    return times[name].empty() ? 0 : times[name][times[name].size() / 2];
  };
  for (const auto& [name, work] : contenders) {
    state.counters[name == "pixref" ? "ms" : name] =
        name == "pixref" ? median(name) : median(name) / median("pixref");
  }
}

void add(const std::string& group, const std::string& effect, Size size, Format format,
         Rivals rivals) {
  const std::vector<std::string> words = split(effect, ' ');
  const Chain chain(words[0], {words.begin() + 1, words.end()});
  const std::string name =
      formatted("{}/{}/{}/{}", group, effect.substr(0, 28), to_string(size), to_string(format));
  benchmark::RegisterBenchmark(name.c_str(), race, chain, size, format, rivals)
      ->UseManualTime()
      ->Iterations(rivals == Rivals::llvmpipe ? 3 : 15)
      ->Unit(benchmark::kMillisecond);
}

void add_all() {
  std::vector<std::string> effects = {
      "gaussian-blur sigma=8", "box-blur radius=15", "box-blur radius=100", "sepia+contrast+dither",
      "convolve kernel=1,2,3,4,5,6,7,8,9,8,7,6,5,4,3,2,1,2,3,4,5,6,7,8,9 divisor=125"};
  for (const Effect& effect : catalogue()) {
    if (!effect.draws_mesh()) effects.push_back(effect.name);
  }
  for (const std::string& effect : effects) {
    for (const Size size : {Size{1920, 1080}, Size{3840, 2160}}) {
      for (const Format format : {Format::rgba8, Format::rgba32f}) {
        add("libraries", effect, size, format, Rivals::libraries);
        add("llvmpipe", effect, size, format, Rivals::llvmpipe);
      }
    }
    add("threads", effect, {3840, 2160}, Format::rgba8, Rivals::threads);
  }
  // Where a cliff would hide.
  for (const char* effect : {"invert", "gaussian-blur", "bloom downscale=4"}) {
    for (const Size size : {Size{64, 64}, Size{1001, 777}, Size{7680, 4320}}) {
      add("cliffs", effect, size, Format::rgba8, Rivals::none);
    }
    for (const Format format : kColorFormats)
      add("cliffs", effect, {1920, 1080}, format, Rivals::none);
  }
  for (const char* effect :
       {"gaussian-blur edge=repeat", "gaussian-blur edge=mirror", "gaussian-blur edge=zero",
        "gaussian-blur sigma=50", "box-blur radius=1000", "pixelate anchor=mean cell=200",
        "directional-blur angle=30", "bloom+bloom+bloom+bloom+bloom+bloom"}) {
    add("cliffs", effect, {1920, 1080}, Format::rgba8, Rivals::none);
  }
}

}  // namespace
}  // namespace pixref::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  pixref::bench::add_all();
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 1;
}
