#include "app/settings.h"

#include <cmath>

#include "app/options.h"
#include "core/error.h"
#include "core/text.h"

namespace pixref::app {
namespace {

std::vector<int> passes_of(const Arguments& arguments) {
  const auto list = arguments.text(kPass);
  if (!list) return {};
  std::vector<int> passes;
  for (const std::string& piece : split(*list, ',')) {
    const auto number = parse_number(piece);
    if (!number || *number < 0 || *number > 1e6 || *number != std::floor(*number)) {
      throw InputError("--pass takes numbers from 0 with commas between them, not '{}'", *list);
    }
    passes.push_back(static_cast<int>(*number));
  }
  return passes;
}

}  // namespace

bool names_file(std::string_view word) {
  return word.find_first_of("./") != std::string_view::npos;
}

gpu::Device open_device(const Arguments& arguments) {
  return gpu::Device(arguments.text(kDevice).value_or(""));
}

gpu::ShaderOptions shader_options_of(const Arguments& arguments) {
  gpu::ShaderOptions options;
  options.read.defines = arguments.list(kDefine);
  for (const std::string& path : arguments.list(kInclude)) {
    options.read.include_paths.push_back(gpu::dialects::parse_include_path(path));
  }
  options.read.entry = arguments.text(kEntry).value_or("");
  options.read.passes = passes_of(arguments);
  options.read.vertex = arguments.text(kVertex).value_or("");
  options.guard = arguments.guard;
  options.load_image = [](const std::string& name) { return parity::load_input(name).color; };
  return options;
}

std::optional<gpu::Filter> filter_of(const Arguments& arguments) {
  return choice_of(arguments, kFilter).transform([](const std::string& word) {
    return word == "nearest" ? gpu::Filter::nearest : gpu::Filter::linear;
  });
}

gpu::DrawOptions draw_options_of(const Arguments& arguments) {
  return {.uniforms = arguments.list(kUniform),
          .intermediate = intermediate_of(arguments),
          .filter = filter_of(arguments).value_or(gpu::Filter::linear)};
}

parity::InputChoice inputs_of(const Arguments& arguments) {
  return {arguments.list(kInput), arguments.text(kDepth).value_or(""), size_of(arguments)};
}

parity::CheckOptions check_options_of(const Arguments& arguments) {
  return {.inputs = inputs_of(arguments),
          .format = format_of(arguments),
          .intermediate = intermediate_of(arguments),
          .profile = profile_of(arguments),
          .allowance = allowance_of(arguments)};
}

std::vector<std::string> words_of(const Arguments& arguments, const std::vector<Option>& options) {
  std::vector<std::string> words;
  for (const Option& option : options) {
    for (const std::string& value : arguments.list(option)) {
      words.push_back(split(option.names, ',').front());
      if (!option.value.empty()) words.push_back(value);
    }
  }
  return words;
}

}  // namespace pixref::app
