#include "app/geometry.h"

#include "app/console.h"
#include "app/options.h"

namespace pixref::app {

parity::MeshChoice mesh_choice_of(const Arguments& arguments,
                                  const std::optional<std::string>& input) {
  refuse(arguments, {kDepth}, "does not go with a mesh, which has depth of its own");
  std::vector<std::string> inputs = arguments.list(kInput);
  if (input) inputs.push_back(*input);
  return parity::MeshChoice::from(arguments.text(kMesh).value_or(""), inputs);
}

Inputs draw_mesh(const parity::MeshChoice& choice, const Chain& chain, Size size, Format format,
                 gpu::Device* device, const parity::UserVertexStage* user) {
  const auto [mesh, notes] = parity::load_mesh(choice);
  for (const std::string& note : notes) print_error(note);
  const Shot shot = plan_shot(mesh, chain.links().front().settings, size);
  return parity::render_mesh(mesh, shot, format, device, user);
}

}  // namespace pixref::app
