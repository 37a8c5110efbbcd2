#include "api/pixref.h"

#include "core/chain.h"
#include "core/text.h"
#include "cpu/render.h"
#include "parity/check.h"

namespace pixref {

Image render(const Reference& reference, const Inputs& inputs) {
  const Chain chain(reference.effect, reference.parameters);
  return cpu::render(chain.plan(inputs, inputs.color.format()), inputs);
}

Result check_image(const Image& actual, const Reference& reference, const Inputs& inputs) {
  return parity::check_picture(actual, inputs,
                               parity::Against(reference.effect, reference.parameters),
                               {.format = actual.format()});
}

Result check_shader(Device& device, const std::filesystem::path& shader, const Reference& reference,
                    const std::vector<std::string>& uniforms) {
  const parity::Against against(reference.effect, reference.parameters);
  gpu::Shader compiled(device, {shader}, {.load_image = [](const std::string& name) {
                         return parity::load_input(name).color;
                       }});
  parity::CheckOptions options{.arguments = {shader.string()}};
  for (const std::string& uniform : uniforms)
    options.arguments.insert(options.arguments.end(), {"-u", uniform});
  Result result = parity::check_shader({compiled, {.uniforms = uniforms}}, against, options);
  result.device = device.info().name;
  return result;
}

std::string explain(const Result& result) {
  std::vector<std::string> lines = describe(result);
  lines.emplace(lines.begin(), to_string(result.verdict));
  return join(lines, "\n  ");
}

}  // namespace pixref
