#include "cpu/render.h"

#include <algorithm>
#include <filesystem>

#include "app/geometry.h"
#include "app/options.h"
#include "app/settings.h"
#include "core/error.h"
#include "gpu/executor.h"
#include "io/image_file.h"

namespace pixref::app {
namespace {

namespace fs = std::filesystem;

constexpr Option kSubject{"EFFECT", "", "An effect, a chain such as bloom+noir, or a shader file",
                          false, true};
constexpr Option kPicture{"INPUT", "", "A picture, a mesh or @name (default @scene)"};
constexpr Option kSteps{"--steps", "DIR", "Also write each pass's picture there"};
constexpr Size kGeneratedSize = {960, 540};

void write(const fs::path& path, const Image& image) {
  const Format format = io::storable_format(path, image.format());
  if (format == image.format()) return io::write_image(path, image);
  io::write_image(path, cpu::convert(image, format));
}

/// Writes the passes as 01-bright.png, 02-horizontal.png and so on, if --steps was given.
class Steps {
 public:
  Steps(const Arguments& arguments, const fs::path& output)
      : folder_(arguments.text(kSteps)), extension_(output.extension()) {}

  bool wanted() const { return folder_.has_value(); }

  void add(std::string name, const Image& image) {
    std::error_code error;
    fs::create_directories(*folder_, error);
    if (error) throw InputError("cannot make the folder {}: {}", *folder_, error.message());
    // The name comes from the user's shader, and must not lead out of the folder.
    std::ranges::replace_if(name, [](char c) { return c == '/' || c == '\\' || c == '\0'; }, '_');
    write(fs::path(*folder_) / formatted("{:02}-{}{}", ++count_, name, extension_), image);
  }

 private:
  std::optional<std::string> folder_;
  std::string extension_;
  int count_ = 0;
};

struct Job {
  Inputs inputs;
  Format format;
};

Job load_job(const Arguments& arguments, const fs::path& output) {
  parity::InputChoice choice = inputs_of(arguments);
  if (const auto picture = arguments.text(kPicture)) choice.names.push_back(*picture);
  if (choice.names.size() > 1)
    throw InputError("render takes one input, not {}", choice.names.size());
  const std::string name = choice.resolve(parity::Range::any).front();
  const bool generated = parity::is_generated(name);
  choice.size = choice.size.value_or(kGeneratedSize);
  const std::optional<Format> asked = format_of(arguments);

  Inputs inputs = parity::load_input(name, choice);
  const Format plainest = io::storable_format(output, Format::rgba8);
  const Format format = asked.value_or(generated && !is_float(plainest)
                                           ? plainest
                                           : io::storable_format(output, inputs.color.format()));
  if (generated || format == Format::srgb8)
    inputs = parity::adapted(std::move(inputs), name, format);
  return {std::move(inputs), format};
}

/// The picture that the first effect of the chain draws, for the others to work on.
Job draw_job(const Arguments& arguments, const fs::path& output, const Chain& chain,
             gpu::Device* device, const parity::UserVertexStage* user = nullptr) {
  const Format format = format_of(arguments).value_or(
      is_float(io::storable_format(output, Format::rgba8)) ? Format::rgba32f : Format::rgba8);
  return {draw_mesh(mesh_choice_of(arguments, arguments.text(kPicture)), chain,
                    size_of(arguments).value_or(kGeneratedSize),
                    chain.links().size() > 1 ? intermediate_of(arguments) : format, device, user),
          format};
}

Image render_effect(const Arguments& arguments, const std::string& name, const fs::path& output) {
  refuse(arguments, shader_options(), "is for a shader file; an effect takes -p");
  const Chain chain = chain_of(arguments, name);
  if (!chain.draws_mesh()) refuse(arguments, {kMesh}, "is for effects that draw a mesh");
  std::optional<gpu::Device> device;
  if (choice_of(arguments, kOn) == "gpu") {
    device = open_device(arguments);
  } else {
    refuse(arguments, {kDevice}, "needs --on gpu");
  }

  auto [inputs, format] = chain.draws_mesh()
                              ? draw_job(arguments, output, chain, device ? &*device : nullptr)
                              : load_job(arguments, output);
  Steps steps(arguments, output);
  if (chain.draws_mesh()) {
    if (steps.wanted()) steps.add(chain.links().front().effect->name, inputs.color);
    if (chain.links().size() == 1) return std::move(inputs.color);
  }
  const Plan plan = chain.plan(inputs, format, intermediate_of(arguments));
  if (!steps.wanted())
    return device ? gpu::render(*device, plan, inputs) : cpu::render(plan, inputs);
  std::vector<Image> passes =
      device ? gpu::render_passes(*device, plan, inputs) : cpu::render_passes(plan, inputs);
  for (size_t i = 0; i < passes.size(); ++i) steps.add(plan.passes[i].name, passes[i]);
  return std::move(passes.back());
}

Image render_shader(const Arguments& arguments, const std::string& file, const fs::path& output) {
  if (!arguments.has(kMesh)) refuse(arguments, {kParam}, "is for an effect; a shader takes -u");
  if (choice_of(arguments, kOn) == "cpu") {
    throw InputError(
        "a shader runs on an OpenGL device; for one on the CPU, use --device llvmpipe");
  }
  gpu::Device device = open_device(arguments);
  gpu::Shader shader(device, {file}, shader_options_of(arguments));
  if (arguments.has(kMesh)) {
    refuse(arguments, {kSteps}, "does not go with a vertex shader");
    const auto user = parity::UserVertexStage::of(shader, draw_options_of(arguments));
    return draw_job(arguments, output, chain_of(arguments, "vertex-snap"), &device, &user)
        .inputs.color;
  }
  const auto [inputs, format] = load_job(arguments, output);
  gpu::DrawOptions drawing = draw_options_of(arguments);
  drawing.format = format;
  Steps steps(arguments, output);
  if (steps.wanted()) {
    drawing.on_pass = [&](const std::string& pass, const Image& image) { steps.add(pass, image); };
  }
  return shader.draw(inputs, drawing);
}

int run(const Arguments& arguments) {
  if (!arguments.has(kOutput)) throw InputError("say where to write the picture with -o FILE");
  const fs::path output = *arguments.text(kOutput);
  // These throw, and should do so before the work.
  io::storable_format(output, Format::rgba8);
  timeout_of(arguments);

  const std::string subject = *arguments.text(kSubject);
  write(output, names_file(subject) ? render_shader(arguments, subject, output)
                                    : render_effect(arguments, subject, output));
  return 0;
}

}  // namespace

Command render_command() {
  return {"render",
          "Apply an effect or a shader to a picture",
          std::vector{kSubject, kPicture, kOutput, kOn, kParam, kSteps, kInput, kDepth, kMesh,
                      kSize, kFormat, kIntermediate} +
              shader_options() + machine_options(),
          {"pixref render bloom photo.jpg -o glow.png -p threshold=0.7",
           "pixref render bloom+noir+dither @scene -o out.png --steps passes",
           "pixref render dof-disc photo.png --depth depth.png -o out.exr --on gpu",
           "pixref render vertex-snap+dither --mesh model.glb -p space=screen -o out.png",
           "pixref render blur.frag photo.png -o out.png -u 'texel=1/width,1/height'"},
          run};
}

}  // namespace pixref::app
