#include "parity/compare/compare.h"

#include <filesystem>
#include <memory>

#include "app/options.h"
#include "app/results.h"
#include "app/settings.h"
#include "core/error.h"
#include "parity/compare/revision.h"

namespace pixref::app {
namespace {

namespace fs = std::filesystem;

constexpr Option kOld{"OLD", "", "A shader file, a git revision of NEW, or REVISION:FILE", false,
                      true};
constexpr Option kNew{"NEW", "", "The shader file to hold against it", false, true};

std::vector<Option> comparing_options() {
  return std::vector{kInput, kDepth, kSize, kFormat, kIntermediate} + shader_options() +
         std::vector{kProfile, kAllow};
}

parity::ShaderSource old_version(const std::string& name, parity::ShaderSource source) {
  std::error_code ignored;
  if (fs::is_regular_file(name, ignored)) return {{name}, source.options};

  const size_t colon = name.find(':');
  const fs::path folder = fs::absolute(source.files.front()).parent_path();
  const std::string revision_name = name.substr(0, colon);
  std::shared_ptr<parity::Revision> revision;
  try {
    revision = std::make_shared<parity::Revision>(folder, revision_name);
  } catch (const InputError& error) {
    throw InputError("'{}' is neither a file nor a git revision: {}", name, error.what());
  }
  if (colon != std::string::npos) source.files = {name.substr(colon + 1)};
  if (!revision->committed(source.files.front())) {
    throw InputError("{} is not in {}; if it had another path, give {}:PATH, from this folder",
                     source.files.front().string(), revision_name, revision_name);
  }
  source.options.read.files = [revision](const fs::path& path) { return revision->read(path); };
  return source;
}

int run(const Arguments& arguments) {
  const std::string old_name = *arguments.text(kOld);
  const std::string new_name = *arguments.text(kNew);
  Results results(arguments);
  parity::CheckOptions options = check_options_of(arguments);
  options.pictures = results.wants_pictures();

  parity::Result result = parity::guarded(formatted("{} against {}", new_name, old_name), [&] {
    const parity::ShaderSource after = {{new_name}, shader_options_of(arguments)};
    after.options.read.open(new_name);
    const parity::ShaderSource before = old_version(old_name, after);
    gpu::Device device = open_device(arguments);
    return compare_shaders(device, before, after, draw_options_of(arguments), options);
  });
  std::vector<std::string> words = words_of(arguments, comparing_options() + std::vector{kDevice});
  words.insert(words.begin(), {"pixref", "compare", old_name, new_name});
  result.reproduce = parity::shell_command(words);
  results.add_or_throw(std::move(result));
  return results.finish();
}

}  // namespace

Command compare_command() {
  return {"compare",
          "Tell whether two versions of a shader draw the same",
          std::vector{kOld, kNew} + comparing_options() + machine_options() + Results::options(),
          {"pixref compare old.frag new.frag", "pixref compare HEAD shaders/blur.frag -u radius=3",
           "pixref compare main:old/blur.frag blur.frag --report report"},
          run};
}

}  // namespace pixref::app
