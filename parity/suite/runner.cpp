#include <algorithm>

#include "parity/compare/compare.h"
#include "parity/geometry/check_mesh.h"
#include "parity/suite/baseline.h"
#include "parity/suite/suite.h"

namespace pixref::parity {
namespace {

bool compile_alike(const ShaderSource& a, const ShaderSource& b) {
  const auto settings = [](const ShaderSource& source) {
    const gpu::dialects::ReadOptions& read = source.options.read;
    return std::tie(source.files, read.defines, read.entry, read.passes, read.vertex);
  };
  const auto place = [](const gpu::dialects::IncludePath& path) {
    return std::tie(path.prefix, path.folder);
  };
  return settings(a) == settings(b) &&
         std::ranges::equal(a.options.read.include_paths, b.options.read.include_paths, {}, place,
                            place);
}

}  // namespace

SuiteRunner::SuiteRunner(gpu::Device& device, Options options)
    : device_(device), options_(std::move(options)) {
  if (!options_.on_file) options_.on_file = [](const std::filesystem::path&) {};
}

Result SuiteRunner::run(const Case& test) {
  Result result = guarded(test.name, [&] { return judge(test); });
  result.name = test.name;
  result.device = device_.info().name;
  result.profile = test.options.profile.name;
  return result;
}

Result SuiteRunner::judge(const Case& test) {
  CheckOptions options = test.options;
  options.pictures = options_.pictures;
  std::vector<std::string> inputs = options.inputs.names;
  inputs.insert(inputs.end(), {options.inputs.depth, test.mesh});
  for (const std::string& name : inputs) {
    if (!name.empty() && !is_generated(name)) options_.on_file(name);
  }

  if (const auto* other = std::get_if<ShaderSource>(&test.reference)) {
    return compare_shaders(device_, equipped(*other), equipped(test.shader), test.drawing, options);
  }
  gpu::Shader& shader = compiled(test.shader);
  if (const auto* place = std::get_if<BaselinePlace>(&test.reference)) {
    options_.on_file(place->file);
    Rendition rendition = {shader, test.drawing};
    rendition.options.format = options.format.value_or(Format::rgba32f);
    // Discarded pixels are stored too, and drivers round the default alpha of 0.5 either way.
    rendition.options.poison = {1, 0, 1, 0.2F};
    return check_baseline(rendition, device_.info().name, *place, options, options_.update);
  }
  const auto& against = std::get<Against>(test.reference);
  if (!against.chain().draws_mesh()) {
    return check_shader({shader, test.drawing, test.filter}, against, options);
  }
  const UserVertexStage stage = UserVertexStage::of(shader, test.drawing);
  return check_mesh(device_, against.chain(), MeshChoice::from(test.mesh, options.inputs.names),
                    options, &stage);
}

ShaderSource SuiteRunner::equipped(ShaderSource source) const {
  source.options.guard = options_.guard;
  source.options.read.files = [on_file = options_.on_file](const std::filesystem::path& path) {
    on_file(path);
    return gpu::dialects::ReadOptions().bytes(path);
  };
  source.options.load_image = [on_file = options_.on_file](const std::string& name) {
    on_file(name);
    return load_input(name).color;
  };
  return source;
}

gpu::Shader& SuiteRunner::compiled(const ShaderSource& source) {
  if (!latest_ || !compile_alike(latest_->first, source)) {
    latest_.emplace(source, equipped(source).compile(device_));
  }
  return latest_->second;
}

}  // namespace pixref::parity
