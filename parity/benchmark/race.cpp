#include "parity/benchmark/race.h"

#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <fstream>

#include "core/error.h"
#include "core/text.h"
#include "gpu/executor.h"
#include "gpu/geometry/mesh_renderer.h"
#include "gpu/texture.h"
#include "parity/geometry/check_mesh.h"
#include "parity/geometry/picture.h"
#include "parity/subject.h"
#include "rasterizer/rasterizer.h"
#include "rasterizer/vertex_stage.h"

namespace pixref::parity::benchmark {
namespace {

/// Draws are issued in batches about this long, so that the wait for the last is a small part.
constexpr double kBatchMilliseconds = 2;
/// A GPU that is mostly idle lowers its clock, and can then take five times as long.
constexpr double kClockRampSeconds = 1;

std::string describe_cpu() {
  std::string name = "this processor";
  std::ifstream info("/proc/cpuinfo");
  for (std::string line; std::getline(info, line);) {
    if (!line.starts_with("model name")) continue;
    name = trim(line.substr(line.find(':') + 1));
    break;
  }
  const size_t threads = std::min<size_t>(
      tbb::this_task_arena::max_concurrency(),
      tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism));
  return formatted("{}, {}, {} thread{}", name, to_string(best_isa()), threads,
                   threads == 1 ? "" : "s");
}

/// The heat's options with its input and format spelt out.
CheckOptions settled(const Heat& heat) {
  CheckOptions options = heat.check;
  if (options.inputs.names.empty()) options.inputs.names = {"@scene"};
  if (options.inputs.resolve(Range::any).size() > 1) throw InputError("bench takes one input");
  options.format = options.format.value_or(Format::rgba8);
  options.diagnose = false;
  return options;
}

/// The input in the target's format, so that a row's format holds for both.
Inputs load(const CheckOptions& options) {
  const std::string& name = options.inputs.names.front();
  Inputs inputs = adapted(load_input(name, options.inputs), name, options.format.value());
  if (inputs.color.format() != options.format)
    inputs.color = cpu::convert(inputs.color, *options.format);
  return inputs;
}

Measurement entry(const Chain& chain, Size size, Format format, Backend backend,
                  const gpu::Device* device) {
  return {.effect = chain.name(),
          .settings = join(chain.assignments(), " "),
          .size = size,
          .format = format,
          .backend = backend,
          .device = on_gpu(backend) ? device->info().name : describe_cpu(),
          .software = on_gpu(backend) && device->info().software};
}

/// False, with the reason in `m`, if the picture is wrong.
bool verify(Measurement& m, const Image& picture, const Envelope& envelope) {
  const Judgement judgement = judge(picture, envelope);
  if (judgement.matches()) return true;
  m.status = Status::mismatch;
  m.problem = formatted("{} of {} pixels are wrong at {}, so it was not timed", judgement.outside,
                        judgement.pixels, to_string(m.size));
  return false;
}

/// The same for the outcome of a check. An inconclusive one leaves `m` unverified.
bool accept(Measurement& m, const Result& result) {
  if (result.verdict == Verdict::pass) return true;
  const bool wrong = result.verdict == Verdict::mismatch;
  m.status = wrong ? Status::mismatch : Status::unverified;
  m.problem =
      wrong ? "its result is wrong, so it was not timed; 'pixref check' says why" : result.message;
  return !wrong;
}

Timing time_alone(double seconds, const std::function<void()>& work) {
  return repeat(seconds, [&] { return std::vector{milliseconds_of(work)}; }).front();
}

/// `sample` gives the times of an upload, a draw and a readback.
void time_round_trips(Measurement& m, double seconds,
                      const std::function<std::vector<double>()>& sample) {
  const std::vector<Timing> timings = repeat(seconds, [&] {
    std::vector<double> parts = sample();
    parts.push_back(parts.at(0) + parts.at(1) + parts.at(2));
    return parts;
  });
  m.time = timings[1];
  m.transfers = {timings[0], timings[2], timings[3]};
}

/// By the wall clock round glFinish, since llvmpipe's timer queries are meaningless.
void time_executor(Measurement& m, gpu::Executor& executor, const Inputs& inputs, double seconds) {
  const auto finished = [&](const std::function<void()>& work) {
    return milliseconds_of([&] {
      work();
      executor.finish();
    });
  };
  Image picture;
  time_round_trips(m, seconds, [&] {
    return std::vector{finished([&] { executor.upload(inputs); }),
                       finished([&] { executor.draw(); }),
                       finished([&] { executor.read(picture); })};
  });
  // A software driver may drop a draw that the next one covers, and has no latency to hide.
  if (m.software) return;
  int batch = 1;
  const auto sample = [&] {
    const double each = finished([&] {
                          for (int i = 0; i < batch; ++i) executor.draw();
                        }) /
                        batch;
    batch = static_cast<int>(std::clamp(kBatchMilliseconds / each, 1.0, 1000.0));
    return std::vector{each};
  };
  repeat(std::min(2 * seconds, kClockRampSeconds), sample);
  m.time = repeat(seconds, sample).front();
}

cpu::Schedule schedule_of(Backend backend) {
  return {.threads = backend == Backend::simd_tbb ? 0 : 1, .scalar = backend == Backend::scalar};
}

void time_rasterizer(Measurement& m, const Mesh& mesh, const Shot& shot, const Heat& heat) {
  rasterizer::Rasterizer rasterizer(best_isa(), schedule_of(m.backend).threads);
  Frame frame = rasterizer::blank_frame(m.size, m.format);
  const auto draw = [&] { rasterizer.draw(mesh, shot, frame); };
  draw();
  const PictureBounds bounds = bound_picture(mesh, rasterizer::shade_vertices(mesh, shot), shot,
                                             frame, heat.check.profile, heat.check.allowance);
  if (verify(m, frame.color, bounds.color)) m.time = time_alone(heat.seconds, draw);
}

/// The upload is of the mesh. The readback, of colour and depth, is what it adds to a draw.
void time_mesh_renderer(Measurement& m, gpu::Device& device, const Mesh& mesh, const Shot& shot,
                        double seconds) {
  gpu::MeshRenderer renderer(device);
  time_round_trips(m, seconds, [&] {
    const double upload = milliseconds_of([&] {
      renderer.load(mesh);
      glFinish();
    });
    const double draw = milliseconds_of([&] { renderer.draw_unread(shot, m.format); });
    const double with_readback = milliseconds_of([&] { renderer.draw(shot, m.format); });
    return std::vector{upload, draw, std::max(0.0, with_readback - draw)};
  });
}

void time_shader(Measurement& m, gpu::DrawOptions drawing, double seconds,
                 const std::function<void(const gpu::DrawOptions&)>& draw) {
  std::vector<double> parts;
  drawing.on_phase = [&](gpu::Phase phase, const std::function<void()>& work) {
    parts.at(std::to_underlying(phase)) += milliseconds_of(work);
  };
  time_round_trips(m, seconds, [&] {
    parts = {0, 0, 0};
    draw(drawing);
    return parts;
  });
}

}  // namespace

std::vector<Measurement> race_effect(gpu::Device* device, const Chain& chain, const Heat& heat) {
  const CheckOptions options = settled(heat);
  const Inputs inputs = load(options);
  const Plan plan = chain.plan(inputs, *options.format, options.intermediate);
  const Envelope envelope = cpu::envelope(plan, inputs, options.tolerance());
  std::vector<Measurement> measurements;
  for (const Backend backend : heat.backends) {
    if (backend == Backend::shader) continue;
    Measurement& m =
        measurements.emplace_back(entry(chain, plan.size(), plan.format(), backend, device));
    Image picture(plan.size(), plan.format(), gpu::kPoison);
    if (on_gpu(backend)) {
      const auto path = backend == Backend::compute ? gpu::Path::compute : gpu::Path::fragment;
      gpu::Executor executor(*device, plan, inputs, path, gpu::Keep::result);
      executor.draw();
      executor.read(picture);
      if (verify(m, picture, envelope)) time_executor(m, executor, inputs, heat.seconds);
    } else {
      const auto render = [&] { cpu::render(plan, inputs, picture, schedule_of(backend)); };
      render();
      if (verify(m, picture, envelope)) m.time = time_alone(heat.seconds, render);
    }
  }
  return measurements;
}

std::vector<Measurement> race_mesh(gpu::Device* device, const Chain& chain,
                                   const MeshChoice& choice, const Heat& heat) {
  const Format format = heat.check.format.value_or(Format::rgba8);
  if (chain.links().size() > 1 || (format != Format::rgba8 && format != Format::rgba32f)) {
    throw InputError("{} is timed on its own, in rgba8 or rgba32f",
                     chain.links().front().effect->name);
  }
  const Mesh mesh = load_mesh(choice).mesh;
  const Shot shot = plan_shot(mesh, chain.links().front().settings, heat.check.inputs.size.value());
  std::vector<Measurement> measurements;
  for (const Backend backend : heat.backends) {
    Measurement m = entry(chain, shot.size, format, backend, device);
    m.settings =
        trim(formatted("mesh={} {}", choice.mesh.empty() ? kDefaultMesh : choice.mesh, m.settings));
    if (backend == Backend::simd || backend == Backend::simd_tbb) {
      time_rasterizer(m, mesh, shot, heat);
    } else if (backend != Backend::fragment) {
      continue;
    } else if (accept(m, check_mesh(*device, chain, choice, heat.check))) {
      time_mesh_renderer(m, *device, mesh, shot, heat.seconds);
    }
    measurements.push_back(std::move(m));
  }
  return measurements;
}

std::vector<Measurement> race_shader(gpu::Device& device, const UserShader& user,
                                     const std::optional<Against>& against, const Heat& heat) {
  const CheckOptions options = settled(heat);
  const Inputs inputs = load(options);
  Measurement m = {.effect = user.shader.name(),
                   .size = inputs.color.size(),
                   .format = *options.format,
                   .backend = Backend::shader,
                   .shader = user.shader.name(),
                   .device = device.info().name,
                   .software = device.info().software};
  if (!against) {
    m.status = Status::unverified;
    m.problem = "its result was not checked; give --against EFFECT";
    gpu::DrawOptions drawing = user.drawing;
    drawing.format = m.format;
    time_shader(m, drawing, heat.seconds, [&](const auto& how) { user.shader.draw(inputs, how); });
    return {m};
  }

  m.effect = against->name();
  m.settings = join(against->chain().assignments(), " ");
  std::vector<Measurement> measurements;
  if (against->pass().empty()) {  // The CPU fuses passes, so one pass has no time of its own.
    Heat on_cpu = heat;
    std::erase_if(on_cpu.backends, on_gpu);
    if (!on_cpu.backends.empty()) measurements = race_effect(nullptr, against->chain(), on_cpu);
  }
  if (std::ranges::count(heat.backends, Backend::shader) == 0) return measurements;

  // One picture hides many faults, so the inputs that expose them come first.
  CheckOptions exposing = options;
  exposing.inputs = {};
  if (accept(m, check_shader(user, *against, exposing)) &&
      accept(m, check_shader(user, *against, options))) {
    const Subject subject(user, *against, options.intermediate);
    time_shader(m, subject.options(m.format), heat.seconds,
                [&](const auto& how) { subject.draw(inputs, how); });
  }
  measurements.push_back(std::move(m));
  return measurements;
}

}  // namespace pixref::parity::benchmark
