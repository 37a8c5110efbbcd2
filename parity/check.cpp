#include "parity/check.h"

#include "core/formatted.h"

namespace pixref::parity {

Evidence with_reference(Evidence evidence, const Against& against, const cpu::Tolerance& tolerance,
                        Format intermediate) {
  evidence.reference = against.reference(tolerance, intermediate);
  evidence.chain = against.chain();
  evidence.reference_of = [=](const Chain& chain) {
    return against.with(chain).reference(tolerance, intermediate);
  };
  return evidence;
}

std::vector<Format> CheckOptions::formats() const {
  if (format) return {*format};
  return {Format::rgba32f, Format::rgba8};
}

cpu::Tolerance CheckOptions::tolerance() const {
  return {.profile = profile, .extra_steps = allowance};
}

std::string CheckOptions::command(const Against& against, const std::string& name) const {
  std::vector<std::string> words = {"pixref", "check"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const auto add = [&](const char* option, std::string_view value) {
    words.insert(words.end(), {option, std::string(value)});
  };
  add("--against", against.name());
  for (const std::string& assignment : against.chain().assignments()) add("-p", assignment);
  add("--input", name);
  if (!inputs.depth.empty()) add("--depth", inputs.depth);
  if (inputs.size && is_generated(name)) add("--size", to_string(*inputs.size));
  if (format) add("--format", to_string(*format));
  if (intermediate != Format::rgba32f) add("--intermediate", to_string(intermediate));
  if (profile.name != profiles().front().name) add("--profile", profile.name);
  if (allowance > 0) add("--allow", formatted("{}", allowance));
  return shell_command(words);
}

}  // namespace pixref::parity
