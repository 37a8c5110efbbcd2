#include <cstdlib>

#include "app/console.h"
#include "app/options.h"
#include "app/settings.h"
#include "app/viewer/viewer.h"
#include "core/error.h"
#include "core/text.h"
#include "io/image_file.h"

namespace pixref::app {
namespace {

constexpr Option kSubjects{
    "EFFECT", "",
    "An effect or a chain (default bloom), or the files of one shader; then a picture or a mesh",
    true};
constexpr Option kAgainst{"--against", "EFFECT", "What the shader should compute"};

viewer::Request request_of(const Arguments& arguments) {
  viewer::Request request = {.options = check_options_of(arguments),
                             .drawing = draw_options_of(arguments),
                             .filter = filter_of(arguments)};
  parity::InputChoice& inputs = request.options.inputs;
  std::vector<std::string> effects = arguments.list(kAgainst);
  for (const std::string& word : arguments.list(kSubjects)) {
    const bool is_input =
        parity::is_generated(word) || io::has_image_extension(word) || io::has_mesh_extension(word);
    (is_input ? inputs.names : names_file(word) ? request.shader : effects).push_back(word);
  }
  // A shader that does not compile opens the window, to be mended there. A missing one does not.
  for (const std::string& file : request.shader) read_file(file);
  if (request.shader.empty()) {
    refuse(arguments, shader_options() + std::vector{kAgainst}, "needs a shader file");
    if (effects.empty()) effects = {"bloom"};
  }
  if (effects.size() > 1) throw InputError("view takes one effect; join several with +");
  if (effects.empty()) {
    refuse(arguments, {kParam}, "needs --against EFFECT");
  } else {
    request.effect.emplace(effects.front(), arguments.list(kParam));
  }

  request.mesh = {arguments.text(kMesh).value_or("")};
  if (request.draws_mesh()) {
    request.mesh = parity::MeshChoice::from(request.mesh.mesh, std::exchange(inputs.names, {}));
    parity::load_mesh(request.mesh);
  }
  if (inputs.names.empty()) inputs.names = {"@scene"};
  if (inputs.resolve(parity::Range::any).size() > 1) throw InputError("view takes one input");
  if (parity::is_generated(inputs.names.front()))
    inputs.size = inputs.size.value_or(viewer::kViewSize);
  const Format stored = parity::load_input(inputs.names.front(), inputs).color.format();
  request.options.format = request.options.format.value_or(inputs.size ? Format::rgba8 : stored);
  return request;
}

int run(const Arguments& arguments) {
  const viewer::Request request = request_of(arguments);
  viewer::Window window;
  // The device belongs to the worker's thread from first to last: a thread cannot hold both its
  // context and the window's.
  viewer::Worker worker(
      [&] { return viewer::Renderer(open_device(arguments), shader_options_of(arguments)); },
      viewer::Window::wake);
  const viewer::Viewer::Pace pace = viewer::Viewer(window, worker, worker.device(), request).run();
  if (pace.frames > 0) {
    print_line("While dragging: {:.0f} frames and {:.0f} new pictures a second",
               pace.frames / pace.seconds, pace.pictures / pace.seconds);
  }
  if (!worker.stop()) std::_Exit(0);  // Nothing can interrupt a shader that does not end.
  return 0;
}

}  // namespace

Command view_command() {
  return {"view",
          "Show the CPU's and the GPU's picture and their error in a window, live",
          std::vector{kSubjects, kAgainst, kParam, kInput, kDepth, kMesh, kSize, kFormat,
                      kIntermediate} +
              shader_options() + std::vector{kProfile, kAllow, kDevice, kThreads},
          {"pixref view bloom+noir photo.jpg", "pixref view blur.frag --against gaussian-blur",
           "pixref view vertex-snap model.glb -p space=world"},
          run};
}

}  // namespace pixref::app
