#include "app/options.h"

#include <algorithm>

#include "core/error.h"
#include "core/text.h"

namespace pixref::app {

std::vector<Option> shader_options() {
  return {kUniform, kPass, kDefine, kEntry, kVertex, kInclude, kFilter};
}

std::vector<Option> machine_options() { return {kDevice, kThreads, kTimeout}; }

std::optional<std::string> choice_of(const Arguments& arguments, const Option& option) {
  auto given = arguments.text(option);
  const std::vector<std::string> choices = split(option.value, '|');
  if (given && std::ranges::find(choices, *given) == choices.end()) {
    throw unknown_name(formatted("{} value", option.name()), *given, choices);
  }
  return given;
}

Chain chain_of(const Arguments& arguments, std::string_view names) {
  return Chain(names, arguments.list(kParam));
}

std::optional<Size> size_of(const Arguments& arguments) {
  return arguments.text(kSize).transform(parse_size);
}

std::optional<Format> format_of(const Arguments& arguments) {
  return arguments.text(kFormat).transform(parse_format);
}

Format intermediate_of(const Arguments& arguments) {
  return arguments.text(kIntermediate).transform(parse_format).value_or(Format::rgba32f);
}

const Profile& profile_of(const Arguments& arguments) {
  const auto name = arguments.text(kProfile);
  return name ? find_profile(*name) : profiles().front();
}

float allowance_of(const Arguments& arguments) {
  return static_cast<float>(arguments.number(kAllow, 0, 255).value_or(0));
}

double timeout_of(const Arguments& arguments) {
  return arguments.number(kTimeout, 0.001, 86400).value_or(60);
}

void refuse(const Arguments& arguments, const std::vector<Option>& options,
            std::string_view reason) {
  for (const Option& option : options) {
    if (arguments.has(option)) throw InputError("{} {}", option.name(), reason);
  }
}

}  // namespace pixref::app
