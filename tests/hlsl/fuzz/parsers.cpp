// A libFuzzer target for all that reads ShaderLab and HLSL before the compiler does. Any exception
// but pixref's own is a finding.

#include <cstdint>

#include "gpu/dialects/hlsl/compiler/steps.h"
#include "gpu/dialects/hlsl/entry_points.h"
#include "gpu/dialects/hlsl/preprocessor.h"
#include "gpu/dialects/hlsl/unity/shaderlab.h"

namespace pixref::gpu::dialects::hlsl {
namespace {

void read_code(const Tokens& tokens) {
  Preprocessor preprocessor([](const std::string&, const Place&) { return Tokens(); });
  preprocessor.feed(tokens);
  const Program program = parse_program(preprocessor.output());
  Tokens functions;
  const Declaration* last = nullptr;
  for (const Declaration& one : program.declarations) {
    append(functions, one.tokens);
    if (one.kind == Declaration::Kind::function) last = &one;
  }
  if (last == nullptr) return;
  correct(functions);
  const Stages stages{Call{last->name}, Call{last->name}};
  vertex_entry(program, stages, fragment_entry(program, stages).inputs);
}

void read(const std::string& text) {
  if (!shaderlab_name(text)) return read_code(lex(text, "a"));
  for (const ShaderLab::Pass& pass : parse_shaderlab({"a", text}).passes) {
    for (const Tokens& block : pass.code) read_code(block);
  }
}

}  // namespace
}  // namespace pixref::gpu::dialects::hlsl

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  try {
    pixref::gpu::dialects::hlsl::read({data, data + size});
  } catch (const pixref::Error&) {
    return 0;
  }
  return 0;
}
