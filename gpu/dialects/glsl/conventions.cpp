#include "gpu/dialects/glsl/conventions.h"

#include <algorithm>
#include <cctype>

#include "core/text.h"
#include "gpu/dialects/glsl/readers.h"
#include "gpu/dialects/glsl/tokens.h"

namespace pixref::gpu::dialects::glsl {
namespace {

std::string plain(std::string_view name) {
  if (name.starts_with("gl_")) name.remove_prefix(3);
  const bool prefixed = name.size() > 1 && std::islower(static_cast<unsigned char>(name[0])) != 0 &&
                        (name[1] == '_' || std::isupper(static_cast<unsigned char>(name[1])) != 0);
  std::string result = lowercase(name.substr(prefixed ? 1 : 0));
  std::erase(result, '_');
  return result;
}

}  // namespace

std::optional<Value> conventional_value(std::string_view name, std::string_view type) {
  const std::string wanted = plain(name);
  std::string source;
  bool named = false;
  for (const std::string& line : split(preludes().at("conventions.txt"), '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      source = line.substr(1, line.size() - 2);
    } else if (!line.starts_with(' ')) {
      named = std::ranges::any_of(split(line, ' '),
                                  [&](const std::string& known) { return plain(known) == wanted; });
    } else if (const size_t equals = line.find('='); named) {
      const std::vector<std::string> types = split(line.substr(0, equals), ' ');
      if (std::ranges::find(types, type) == types.end()) continue;
      return Value{std::string(trim(line.substr(equals + 1))), source, true};
    }
  }
  return std::nullopt;
}

std::optional<Attribute> conventional_meaning(std::string_view name) {
  std::string rest = plain(name);
  const size_t vertex = rest.find("vertex");  // It would be taken for "tex".
  if (vertex != std::string::npos) rest.erase(vertex, std::string_view("vertex").size());
  if (rest.contains("col") || rest.contains("tint")) return Attribute::color;
  if (rest.contains("tex") || rest.contains("uv") || is_one_of(rest, {"st", "tc"})) {
    return Attribute::uv;
  }
  if (rest.contains("norm")) return Attribute::normal;
  if (rest.contains("tangent")) return Attribute::tangent;
  if (rest.contains("pos") || rest.contains("vert") || vertex != std::string::npos) {
    return Attribute::position;
  }
  if (rest.contains("coord")) return Attribute::uv;
  return std::nullopt;
}

bool is_conventional_input(std::string_view name) {
  return is_one_of(plain(name),
                   {"texture",  "texture0",      "tex",         "tex0",        "sampler",
                    "sampler0", "diffuse",       "channel0",    "maintex",     "maintexture",
                    "input",    "inputtexture",  "inputbuffer", "inputimage",  "inputimagetexture",
                    "source",   "sourcetexture", "image",       "scene",       "scenetexture",
                    "screen",   "screentexture", "color",       "colortexture"});
}

}  // namespace pixref::gpu::dialects::glsl
