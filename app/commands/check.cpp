#include <algorithm>
#include <filesystem>

#include "app/geometry.h"
#include "app/options.h"
#include "app/results.h"
#include "app/settings.h"
#include "core/error.h"

namespace pixref::app {
namespace {

constexpr Option kShaders{"SHADER", "",
                          "Shader files, as passes in order; none for the built-in ones", true};
constexpr Option kAgainst{"--against", "EFFECT",
                          "What it should compute: bloom, bloom+noir, or the pass bloom.bright"};
constexpr Option kEach{"--each", "", "Judge each file apart, and go on after errors"};
constexpr Option kImage{"--image", "FILE", "Judge this capture of --input in place of a shader"};

class Check {
 public:
  explicit Check(const Arguments& arguments)
      : arguments_(arguments), results_(arguments), options_(check_options_of(arguments)) {
    options_.pictures = results_.wants_pictures();
    options_.arguments = words_of(arguments, shader_options() + std::vector{kImage, kDevice});
    timeout_of(arguments);
  }

  int capture(const std::string& file, const parity::Against& against) {
    refuse(arguments_, shader_options() + std::vector{kShaders, kEach, kMesh, kDevice},
           "does not go with --image");
    results_.add_or_throw(
        parity::guarded(file, [&] { return check_capture(file, against, options_); }));
    return results_.finish();
  }

  int shaders(const std::vector<std::string>& files, const parity::Against& against) {
    gpu::Device device = open_device(arguments_);
    const gpu::ShaderOptions reading = shader_options_of(arguments_);
    const gpu::DrawOptions drawing = draw_options_of(arguments_);
    const auto check = [&](const std::vector<std::string>& passes) {
      parity::CheckOptions options = options_;
      options.arguments.insert(options.arguments.begin(), passes.begin(), passes.end());
      parity::Result result = parity::guarded(passes.front(), [&] {
        gpu::Shader shader(device, {passes.begin(), passes.end()}, reading);
        if (against.chain().draws_mesh()) {
          const auto user = parity::UserVertexStage::of(shader, drawing);
          return check_mesh(device, against.chain(), mesh_choice_of(arguments_), options, &user);
        }
        return check_shader({shader, drawing, filter_of(arguments_)}, against, options);
      });
      result.device = device.info().name;
      result.profile = options.profile.name;
      return result;
    };
    if (arguments_.has(kEach)) {
      for (const std::string& file : files) results_.add(check({file}));
    } else {
      results_.add_or_throw(check(files));
    }
    return results_.finish();
  }

  int builtin(const std::vector<Chain>& chains) {
    refuse(arguments_, shader_options() + std::vector{kEach}, "needs a shader file");
    gpu::Device device = open_device(arguments_);
    for (const Chain& chain : chains) {
      parity::CheckOptions options = options_;
      const bool lacks_depth = chains.size() > 1 && chain.needs_depth() &&
                               options.inputs.depth.empty() &&
                               !std::ranges::all_of(options.inputs.names, parity::is_generated);
      if (lacks_depth) options.inputs.names = {"@scene"};
      parity::Result result = parity::guarded(chain.name(), [&] {
        if (!chain.draws_mesh()) return check_builtin(device, chain, options);
        // Among all the effects, --input and --depth are meant for the others.
        return check_mesh(device, chain,
                          chains.size() > 1
                              ? parity::MeshChoice{arguments_.text(kMesh).value_or("")}
                              : mesh_choice_of(arguments_),
                          options);
      });
      if (lacks_depth) result.notes.emplace_back("checked on @scene, since no --depth was given");
      results_.add_or_throw(std::move(result), chains.size() > 1);
    }
    return results_.finish();
  }

 private:
  const Arguments& arguments_;
  Results results_;
  parity::CheckOptions options_;
};

std::vector<Chain> all_effects() {
  std::vector<Chain> chains;
  for (const Effect& effect : catalogue()) chains.emplace_back(effect.name);
  return chains;
}

int run(const Arguments& arguments) {
  Check check(arguments);
  std::vector<std::string> files = arguments.list(kShaders);
  std::optional<std::string> name = arguments.text(kAgainst);
  if (!name && files.size() == 1 && !names_file(files.front())) {
    name = std::exchange(files, {}).front();
  }
  if (!name) {
    if (!files.empty() || arguments.has(kImage)) {
      throw InputError(
          "say what it should compute with --against EFFECT; 'pixref list' shows the effects, and "
          "'pixref inspect SHADER' suggests one");
    }
    refuse(arguments, {kParam}, "needs --against EFFECT");
    return check.builtin(all_effects());
  }

  const parity::Against against(*name, arguments.list(kParam));
  if (!against.chain().draws_mesh()) refuse(arguments, {kMesh}, "is for effects that draw a mesh");
  if (against.chain().draws_mesh())
    refuse(arguments, {kImage}, "cannot stand for a mesh's vertices");
  if (const auto image = arguments.text(kImage)) return check.capture(*image, against);
  if (!files.empty()) return check.shaders(files, against);
  if (!against.pass().empty()) {
    throw InputError(
        "name the shader that stands in for {}; the built-in passes are all checked by "
        "'pixref check {}'",
        against.name(), against.chain().name());
  }
  return check.builtin({against.chain()});
}

}  // namespace

Command check_command() {
  return {"check",
          "Judge a shader, or the built-in ones, against the CPU reference",
          std::vector{kShaders, kAgainst, kParam, kEach, kImage, kInput, kDepth, kMesh, kSize,
                      kFormat, kIntermediate} +
              shader_options() + std::vector{kProfile, kAllow} + machine_options() +
              Results::options(),
          {"pixref check", "pixref check blur.frag --against gaussian-blur -p sigma=3 -p axis=x",
           "pixref check blur_x.frag blur_y.frag --against gaussian-blur --input photo.png",
           "pixref check bright.frag --against bloom.bright -u threshold=0.8",
           "pixref check snap.vert --against vertex-snap -p grid=0.1 --mesh model.glb",
           "pixref check --each submissions/*.frag --against sobel",
           "pixref check --image capture.png --input photo.png --against sepia"},
          run};
}

}  // namespace pixref::app
