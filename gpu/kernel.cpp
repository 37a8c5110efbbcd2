#include "gpu/kernel.h"

#include "core/error.h"
#include "core/text.h"

namespace pixref::gpu {
namespace {

bool fetches_only_at_pixel(std::string_view text) {
  for (size_t call = text.find("fetch("); call != text.npos; call = text.find("fetch(", call + 1)) {
    if (!text.substr(text.find(',', call)).starts_with(", pixel)")) return false;
  }
  return true;
}

}  // namespace

Kernel::Kernel(std::string_view name) {
  const auto file = shader_files().find(std::string(name) + ".glsl");
  if (!file) throw CannotJudge("the kernel {} has no shader in gpu/shaders/", name);
  text = *file;
  per_pixel = fetches_only_at_pixel(text) && !text.contains("sample_bilinear(");
  stretches = text.contains("stretch(");

  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> words = split(line.substr(0, line.find_first_of(";(")), ' ');
    if (!line.starts_with("uniform ")) {
      if (line.ends_with(") {") && !line.starts_with(' ')) functions.push_back(words.at(1));
      body += line + '\n';
    } else if (words.at(1) == "sampler2D") {
      inputs.push_back(words.at(2));
    } else {
      const std::string uniform = words.at(2).substr(0, words[2].find('['));
      uniforms.push_back({words[1], uniform, words[2].substr(uniform.size())});
    }
  }
}

}  // namespace pixref::gpu
