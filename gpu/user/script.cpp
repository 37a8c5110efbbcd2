#include "gpu/user/script.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace pixref::gpu {
namespace {

template <class T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(item);
}

bool is_vertex_file(const std::filesystem::path& path) {
  const std::string extension = lowercase(path.extension().string());
  return extension == ".vert" || extension == ".vs" || extension == ".vsh";
}

}  // namespace

size_t Script::add_file(const std::filesystem::path& path, const dialects::ReadOptions& options) {
  dialects::ShaderFile file = dialects::read_shader(path, options);
  const size_t first = passes.size();
  for (dialects::ShaderPass& pass : file.passes) {
    std::string name = pass.name.empty() ? path.stem().string() : pass.name;
    passes.push_back({std::move(pass), std::move(name), path.string(), file.dialect, file.origin});
  }
  for (const auto& set : file.keywords) add_once(keywords, set);
  for (const std::string& note : file.notes) add_once(notes, note);
  if (file.pass_names.size() > 1) {
    std::vector<std::string> numbered;
    numbered.reserve(file.pass_names.size());
    for (const std::string& name : file.pass_names) {
      numbered.emplace_back(trim(formatted("{} {}", numbered.size(), name)));
    }
    add_once(notes, formatted("--pass chooses from {}", join(numbered, ", ")));
  }
  premultiplied_alpha |= file.premultiplied_alpha;
  return first;
}

void Script::run_from(size_t first, int repeat) {
  if (steps.size() + (passes.size() - first) * repeat > kMaxDraws) {
    throw InputError("{} makes more than {} draws, the limit", passes.back().file, kMaxDraws);
  }
  for (int iteration = 0; iteration < repeat; ++iteration) {
    for (size_t pass = first; pass < passes.size(); ++pass) steps.push_back({pass, iteration});
  }
}

dialects::Picture parse_picture(std::string_view text) {
  using enum dialects::Picture::Kind;
  if (text == "@input") return {input};
  if (text == "@previous") return {previous};
  if (text == "@depth") return {depth};
  if (text == "@window-depth") return {window_depth};
  if (text == "@reversed-depth") return {reversed_depth};
  if (text == "@white") return {constant, "", {1, 1, 1, 1}};
  if (text == "@black") return {constant, "", {0, 0, 0, 1}};
  if (text.starts_with('@')) return {pass, std::string(text.substr(1))};
  return {file, std::string(text)};
}

Script read_script(const std::vector<std::filesystem::path>& files, dialects::ReadOptions options) {
  Script script;
  options.files = [&script, plain = options](const std::filesystem::path& path) {
    std::optional<std::string> bytes = plain.bytes(path);
    if (bytes) add_once(script.files, path);
    return bytes;
  };
  // `blur.vert blur.frag`, in either order, is one pass.
  std::vector<std::filesystem::path> rest = files;
  if (rest.size() > 1 && options.vertex.empty() &&
      std::ranges::count_if(rest, is_vertex_file) == 1) {
    options.vertex = *std::ranges::find_if(rest, is_vertex_file);
    std::erase_if(rest, is_vertex_file);
  }
  for (const std::filesystem::path& path : rest) {
    if (lowercase(path.extension().string()) == ".toml") {
      read_pipeline(path, options, script);
    } else {
      script.run_from(script.add_file(path, options), 1);
    }
  }
  if (script.steps.empty()) throw InputError("there is no pass to draw");
  return script;
}

}  // namespace pixref::gpu
