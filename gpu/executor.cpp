#include "gpu/executor.h"

#include <algorithm>
#include <map>
#include <optional>

#include "gpu/assembly.h"
#include "gpu/kernel.h"
#include "gpu/program.h"
#include "gpu/texture.h"

namespace pixref::gpu {
namespace {

/// Longer stages would gain nothing, and could run out of uniforms.
constexpr int kMaxFusedPasses = 16;

/// Where a stage's result goes.
class Surface {
 public:
  Surface(Context& context, const Pass& pass, Path path)
      : format_(pass.format), target_(context, pass.size, stored_as(pass.format, path)) {
    Rgba poison = kPoison;
    if (format_ != target_.texture().format()) {
      for (int c = 0; c < 3; ++c) poison[c] = linear_to_srgb(poison[c]);
    }
    target_.begin(poison);
  }

  bool fits(const Pass& pass) const {
    return format_ == pass.format && target_.texture().size() == pass.size;
  }
  const Target& target() const { return target_; }

  /// The texture for a later pass to sample.
  const Texture& texture() {
    const Texture& stored = target_.texture();
    if (stored.format() == format_) return stored;
    if (!decoding_) decoding_.emplace(stored.context(), stored.size(), format_);
    glCopyImageSubData(stored.id(), GL_TEXTURE_2D, 0, 0, 0, 0, decoding_->id(), GL_TEXTURE_2D, 0, 0,
                       0, 0, stored.size().width, stored.size().height, 1);
    return *decoding_;
  }

  void read(Image& image) const {
    if (image.format() == format_) image.reinterpret(target_.texture().format());
    target_.texture().read(image);
    image.reinterpret(format_);
  }

 private:
  /// A compute shader cannot store into an sRGB texture, so it encodes into a plain one.
  static Format stored_as(Format format, Path path) {
    return path == Path::compute && format == Format::srgb8 ? Format::rgba8 : format;
  }

  Format format_;
  Target target_;
  std::optional<Texture> decoding_;
};

/// One draw or dispatch.
struct Step {
  Assembly assembly;
  const Program* program;
  Edge edge;
  int pass;
};

/// The last pass that reads pass `index`, or `index` itself.
int last_reader(const Plan& plan, int index) {
  int reader = static_cast<int>(plan.passes.size()) - 1;
  while (reader > index && std::ranges::count(plan.passes[reader].inputs, index) == 0) --reader;
  return reader;
}

}  // namespace

struct Executor::State {
  Context& context;
  Path path;
  std::map<Source, Texture> inputs;
  std::vector<Step> steps;
  std::map<Source, std::shared_ptr<Surface>> surfaces;

  void add_step(const Plan& plan, const Stage& stage, Runs runs) {
    const Pass& pass = plan.passes[stage.last()];
    Step step = {.edge = stage.edge, .pass = stage.last()};
    if (path == Path::compute) {
      step.assembly = assemble_compute(plan, stage, runs);
      step.program = &context.program({{GL_COMPUTE_SHADER, step.assembly.text}});
    } else {
      step.assembly = assemble_fragment(pass);
      step.program =
          &context.program({{GL_VERTEX_SHADER, std::string(shader_files().at("fullscreen.vert"))},
                            {GL_FRAGMENT_SHADER, step.assembly.text}});
    }
    steps.push_back(std::move(step));
  }

  /// A surface that fits the stage's result and whose contents no pass needs any more, or null.
  std::shared_ptr<Surface> spare_surface(const Plan& plan, const Stage& stage) const {
    std::map<std::shared_ptr<Surface>, Source> holder;
    for (const auto& [pass, surface] : surfaces) holder[surface] = pass;
    for (const auto& [surface, pass] : holder) {
      if (surface->fits(plan.passes[stage.last()]) && last_reader(plan, pass) < stage.first) {
        return surface;
      }
    }
    return nullptr;
  }

  void run(const Step& step) {
    const Program& program = *step.program;
    for (int unit = 0; const auto& [name, source] : step.assembly.samplers) {
      const Texture& texture = source < 0 ? inputs.at(source) : surfaces.at(source)->texture();
      texture.bind(unit, {.edge = step.edge});
      glBindSampler(unit, 0);
      program.set(name, {static_cast<double>(unit++)});
    }
    for (const auto& [name, value] : step.assembly.uniforms) program.set(name, value.numbers);
    const Target& target = surfaces.at(step.pass)->target();
    const auto [width, height] = target.texture().size();
    program.set("target_size", {static_cast<double>(width), static_cast<double>(height)});

    if (path == Path::fragment) {
      target.bind();
      context.expect_height(height);
      context.draw_triangle();
      return;
    }
    glBindImageTexture(0, target.texture().id(), 0, GL_FALSE, 0, GL_WRITE_ONLY,
                       internal_format(target.texture().format()));
    const Size block = step.assembly.block;
    glDispatchCompute((width - 1) / block.width + 1, (height - 1) / block.height + 1, 1);
    glMemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_TEXTURE_UPDATE_BARRIER_BIT |
                    GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
  }
};

std::string_view to_string(Path path) { return path == Path::compute ? "compute" : "fragment"; }

Executor::Executor(Device& device, const Plan& plan, const Inputs& inputs, Path path, Keep keep)
    : state_(std::make_unique<State>(device.context(), path)) {
  if (path == Path::compute && !device.info().compute) {
    throw CannotJudge("{} has no compute shaders; they need OpenGL 4.3", device.info().name);
  }
  const bool fused = path == Path::compute && keep == Keep::result;
  // A software driver would spend longer compiling long runs than they save it.
  const Runs runs = !fused                   ? Runs::none
                    : device.info().software ? Runs::short_ones
                                             : Runs::long_ones;
  const int shared_bytes = fused ? get_integer(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE) : 0;
  for (const Stage& stage : fuse(plan, fused ? kMaxFusedPasses : 1, shared_bytes)) {
    state_->add_step(plan, stage, runs);
    std::shared_ptr<Surface> surface;
    // The result gets a fresh surface, so that a pixel left unwritten shows as poison.
    if (keep == Keep::result && stage.last() + 1 < std::ssize(plan.passes)) {
      surface = state_->spare_surface(plan, stage);
    }
    if (!surface) {
      surface = std::make_shared<Surface>(state_->context, plan.passes[stage.last()], path);
    }
    state_->surfaces[stage.last()] = surface;

    for (const auto& [name, source] : state_->steps.back().assembly.samplers) {
      if (source >= 0) continue;
      state_->inputs.try_emplace(source, state_->context,
                                 source == kColorInput ? inputs.color : inputs.depth);
    }
  }
}

Executor::Executor(Executor&&) noexcept = default;
Executor& Executor::operator=(Executor&&) noexcept = default;
Executor::~Executor() = default;

void Executor::upload(const Inputs& inputs) {
  for (auto& [source, texture] : state_->inputs) {
    texture.upload(source == kColorInput ? inputs.color : inputs.depth);
  }
}

void Executor::draw() {
  for (const Step& step : state_->steps) state_->run(step);
}

void Executor::finish() {
  state_->context.make_current();
  glFinish();
  state_->context.check_errors("drawing");
}

void Executor::read(Image& image) const { state_->surfaces.rbegin()->second->read(image); }

Image Executor::read_pass(int index) const {
  Image image;
  state_->surfaces.at(index)->read(image);
  return image;
}

std::vector<Image> render_passes(Device& device, const Plan& plan, const Inputs& inputs,
                                 Path path) {
  Executor executor(device, plan, inputs, path);
  executor.draw();
  std::vector<Image> images;
  images.reserve(plan.passes.size());
  for (int i = 0; i < std::ssize(plan.passes); ++i) images.push_back(executor.read_pass(i));
  return images;
}

Image render(Device& device, const Plan& plan, const Inputs& inputs, Path path) {
  Executor executor(device, plan, inputs, path, Keep::result);
  executor.draw();
  Image image;
  executor.read(image);
  return image;
}

}  // namespace pixref::gpu
