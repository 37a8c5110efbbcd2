#include "app/viewer/renderer.h"

#include <algorithm>
#include <utility>

#include "app/viewer/panes.h"
#include "core/formatted.h"
#include "core/text.h"
#include "parity/benchmark/measurement.h"
#include "parity/geometry/check_mesh.h"
#include "parity/scorecard.h"
#include "parity/subject.h"

namespace pixref::app::viewer {
namespace {

namespace fs = std::filesystem;
using parity::benchmark::milliseconds_of;

fs::file_time_type saved_at(const fs::path& path) {
  std::error_code missing;  // An editor may remove a file on the way to saving it.
  return fs::last_write_time(path, missing);
}

/// 1 for "float" and 3 for "ivec3"; 0 for a matrix or an array, which get no slider.
size_t slider_count(std::string_view type) {
  if (type.contains("mat") || type.contains('[')) return 0;
  return type.contains("vec") ? type.back() - '0' : 1;
}

std::string title_of(const Request& request) {
  std::vector<std::string> words = request.shader;
  if (request.effect) words.push_back((words.empty() ? "" : "against ") + request.effect->title());
  for (const auto& [name, numbers] : request.uniforms)
    words.push_back(name + "=" + to_text(numbers));
  const std::string& mesh = request.mesh.mesh;
  words.push_back("on " + (!request.draws_mesh() ? request.options.inputs.names.at(0)
                           : mesh.empty()        ? parity::kDefaultMesh
                                                 : mesh));
  return join(words, " ");
}

void keep_verdict(parity::Result result, Snapshot& snapshot) {
  if (result.pictures) {
    snapshot.cpu = std::move(result.pictures->expected);
    snapshot.gpu = std::move(result.pictures->actual);
    snapshot.envelope = std::move(result.pictures->envelope);
  }
  snapshot.result = std::move(result);
}

}  // namespace

std::string to_text(const std::vector<double>& numbers) {
  std::vector<std::string> texts;
  texts.reserve(numbers.size());
  for (const double number : numbers) texts.push_back(formatted("{}", number));
  return join(texts, ",");
}

Renderer::Renderer(gpu::Device device, gpu::ShaderOptions reading)
    : device_(std::move(device)), reading_(std::move(reading)) {}

void Renderer::watch(const fs::path& path) {
  if (!path.empty() && !parity::is_generated(path.native()))
    watched_.try_emplace(path, saved_at(path));
}

bool Renderer::files_changed() {
  bool changed = false;
  for (auto& [path, time] : watched_) {
    const fs::file_time_type now = saved_at(path);
    changed |= std::exchange(time, now) != now;
  }
  if (!changed) return false;
  shader_.reset();
  input_name_.clear();
  mesh_name_.clear();
  return true;
}

void Renderer::load(const Request& request) {
  if (!request.shader.empty() && (!shader_ || shader_files_ != request.shader)) {
    shader_.reset();
    shader_files_ = request.shader;
    for (const std::string& file : shader_files_) watch(file);
    shader_.emplace(device_, std::vector<fs::path>(shader_files_.begin(), shader_files_.end()),
                    reading_);
    for (const fs::path& file : shader_->files()) watch(file);
  }
  if (request.draws_mesh()) {
    const std::string name = request.mesh.mesh + '\n' + request.mesh.texture;
    if (name == mesh_name_) return;
    watch(request.mesh.mesh);
    mesh_ = parity::load_mesh(request.mesh).mesh;
    mesh_name_ = name;
  } else if (const std::string& name = request.options.inputs.names.at(0); name != input_name_) {
    watch(name);
    inputs_ = parity::adapted(parity::load_input(name, request.options.inputs), name,
                              request.options.format.value());
    input_name_ = name;
  }
}

/// A uniform that nothing sets starts at 1, where `check` would refuse to guess.
gpu::DrawOptions Renderer::bind_uniforms(const Request& request, Snapshot& snapshot) {
  gpu::DrawOptions drawing = request.drawing;
  for (gpu::Binding& binding :
       shader_->bindings(request.options.inputs.size.value_or(inputs_.color.size()), drawing)) {
    const size_t count = slider_count(binding.type);
    if (binding.kind != gpu::Binding::Kind::uniform || binding.from == gpu::Binding::From::engine ||
        count == 0 ||
        std::ranges::count(snapshot.uniforms, binding.name, &gpu::Binding::name) > 0) {
      continue;
    }
    const auto moved = request.uniforms.find(binding.name);
    const bool has_moved = moved != request.uniforms.end() && moved->second.size() == count;
    binding.numbers.resize(count, 1);
    if (has_moved || binding.from == gpu::Binding::From::nowhere) {
      drawing.uniforms.push_back(binding.name + "=" +
                                 to_text(has_moved ? moved->second : binding.numbers));
    }
    snapshot.uniforms.push_back(std::move(binding));
  }
  snapshot.uses_time = shader_->uses_time();
  return drawing;
}

void Renderer::draw_effect(const Request& request, bool judged, Snapshot& snapshot) {
  const parity::CheckOptions& options = request.options;
  const Chain& chain = request.effect.value().chain();
  Plan plan = chain.plan(inputs_, options.format.value(), options.intermediate);
  for (const Pass& pass : plan.passes) {
    const bool qualified = chain.links().size() > 1 && pass.name != pass.effect;
    snapshot.passes.push_back(qualified ? pass.effect + "." + pass.name : pass.name);
  }
  if (request.pass && *request.pass < std::ssize(plan.passes))
    plan.passes.resize(*request.pass + 1);

  snapshot.cpu_milliseconds = milliseconds_of([&] { snapshot.cpu = cpu::render(plan, inputs_); });
  gpu::Executor executor(device_, plan, inputs_, request.path, gpu::Keep::result);
  snapshot.gpu_milliseconds = milliseconds_of([&] {
    executor.draw();
    executor.finish();
  });
  executor.read(snapshot.gpu);
  if (!judged) return;
  snapshot.envelope = cpu::envelope(plan, inputs_, options.tolerance());
  parity::Scorecard scorecard(options.profile);
  scorecard.add(input_name_, "", snapshot.gpu, *snapshot.envelope);
  snapshot.result = scorecard.result();
}

void Renderer::draw_shader(const Request& request, bool judged, Snapshot& snapshot) {
  parity::CheckOptions options = request.options;
  const Format format = options.format.value();
  const parity::UserShader user = {shader_.value(), bind_uniforms(request, snapshot),
                                   request.filter};
  std::optional<parity::Subject> subject;
  if (request.effect) subject.emplace(user, *request.effect, options.intermediate);

  gpu::DrawOptions drawing = subject ? subject->options(format) : user.drawing;
  drawing.format = format;
  drawing.on_phase = [&](gpu::Phase phase, const std::function<void()>& work) {
    const double milliseconds = milliseconds_of(work);
    if (phase == gpu::Phase::draw) snapshot.gpu_milliseconds += milliseconds;
  };
  Image chosen;
  drawing.on_pass = [&](const std::string& pass, const Image& image) {
    if (request.pass == std::ssize(snapshot.passes)) chosen = image;
    snapshot.passes.push_back(pass);
  };
  snapshot.gpu = subject ? subject->draw(inputs_, drawing) : shader_->draw(inputs_, drawing);
  if (!chosen.empty()) snapshot.gpu = std::move(chosen);

  // The passes of a user's shader need not be the effect's, so only the last has a reference.
  snapshot.has_reference =
      subject && (!request.pass || *request.pass + 1 >= std::ssize(snapshot.passes));
  if (!snapshot.has_reference) {
    snapshot.cpu = inputs_.color;
    return;
  }
  snapshot.cpu_milliseconds = milliseconds_of([&] {
    snapshot.cpu =
        parity::Expectation(subject->against(), inputs_, format, subject->intermediate()).picture();
  });
  options.pictures = true;
  if (judged) keep_verdict(parity::check_shader(user, *request.effect, options), snapshot);
}

void Renderer::draw_mesh(const Request& request, bool judged, Snapshot& snapshot) {
  parity::CheckOptions options = request.options;
  options.inputs.size = options.inputs.size.value_or(kViewSize);
  const Format format = options.format.value();
  Chain chain = request.effect.value().chain();
  const Shot shot = plan_shot(mesh_, chain.links().front().settings, *options.inputs.size);
  std::optional<parity::UserVertexStage> user;
  if (!request.shader.empty())
    user = parity::UserVertexStage::of(shader_.value(), bind_uniforms(request, snapshot));
  const parity::UserVertexStage* stage = user ? &*user : nullptr;

  const auto draw = [&](gpu::Device* device) {
    Inputs inputs = parity::render_mesh(mesh_, shot, format, device, stage);
    if (chain.links().size() == 1) return std::move(inputs.color);
    const Plan plan = chain.plan(inputs, format, options.intermediate);
    return device != nullptr ? gpu::render(*device, plan, inputs) : cpu::render(plan, inputs);
  };
  snapshot.cpu_milliseconds = milliseconds_of([&] { snapshot.cpu = draw(nullptr); });
  snapshot.gpu_milliseconds = milliseconds_of([&] { snapshot.gpu = draw(&device_); });
  if (!judged) return;

  // With the model's place given, the check draws this one picture and no other.
  Settings& settings = chain.links().front().settings;
  settings.set("rotation", std::string(settings.text("rotation")));
  parity::MeshChoice choice = request.mesh;
  if (choice.mesh.empty()) choice.mesh = parity::kDefaultMesh;
  options.pictures = true;
  parity::Result result = parity::check_mesh(device_, chain, choice, options, stage);
  if (result.pictures && result.pictures->actual == snapshot.gpu)
    snapshot.envelope = std::move(result.pictures->envelope);
  snapshot.result = std::move(result);
}

Snapshot Renderer::render(const Request& request, bool judged) {
  load(request);
  Snapshot snapshot = {.title = title_of(request), .has_reference = true};
  if (request.draws_mesh()) {
    draw_mesh(request, judged, snapshot);
  } else if (request.shader.empty()) {
    draw_effect(request, judged, snapshot);
  } else {
    draw_shader(request, judged, snapshot);
  }
  if (snapshot.result) {
    snapshot.result->pictures.reset();
    snapshot.result->reproduce.clear();
  }
  snapshot.panes = {displayed(snapshot.cpu), displayed(snapshot.gpu)};
  if (snapshot.has_reference) {
    snapshot.panes[2] =
        error_pane(snapshot.cpu, snapshot.gpu, snapshot.envelope ? &*snapshot.envelope : nullptr);
  }
  return snapshot;
}

}  // namespace pixref::app::viewer
