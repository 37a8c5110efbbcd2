// A libFuzzer target for the readers of the GLSL family and for expressions. Any exception but
// pixref's own is a finding.

#include "gpu/dialects/glsl/readers.h"

#include <cstdint>

#include "core/error.h"
#include "gpu/dialects/glsl/language.h"
#include "gpu/user/expression.h"

namespace pixref::gpu::dialects::glsl {
namespace {

void read(const std::string& text) {
  if (text.starts_with('=')) {
    evaluate(std::string_view(text).substr(1), {});
    return;
  }
  const SourceFile file{"a", text};
  const ReadOptions options{.files = [](const auto&) { return std::nullopt; }};
  const auto reader = text.contains("fragmentShader") ? read_three_module
                      : is_godot(file)                ? read_godot
                      : is_shadertoy(file)            ? read_shadertoy
                                                      : read_glsl;
  promoted(reader(file, options).passes.at(0).fragment).relocate(text);
}

}  // namespace
}  // namespace pixref::gpu::dialects::glsl

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    pixref::gpu::dialects::glsl::read({data, data + size});
  } catch (const pixref::Error&) {
    return 0;
  }
  return 0;
}
