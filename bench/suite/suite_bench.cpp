// The whole of `pixref test` on 200 cases, on llvmpipe, with the default inputs. Mesa's shader
// cache starts empty, as it does in CI. The argument is how many shaders the cases are spread over.

#include <benchmark/benchmark.h>

#include <cstdlib>

#include "core/formatted.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref {
namespace {

constexpr int kCases = 200;

enum class Reference { effect, shader, baseline, mixed };

/// Alternately a colour effect and a 7-tap blur. No two indices compile to the same code.
std::string shader_text(int index, bool rewritten) {
  const std::string contrast = rewritten ? "o = tap(0); o.rgb = mix(vec3(0.5), o.rgb, k);"
                                         : "o = tap(0); o.rgb = (o.rgb - 0.5) * k + 0.5;";
  const std::string blur = formatted(
      "o = vec4(0); float total = 0;\n"
      "for (int i = -3; i <= 3; ++i) {{\n"
      "  float w = exp(-0.5 * i * i / (k * k)); o += w * tap({}i); total += w;\n"
      "}}\n"
      "o /= total;",
      rewritten ? "-" : "");
  return formatted(
      "#version 330\nuniform sampler2D tex; uniform float setting; in vec2 uv; out vec4 o;\n"
      "vec4 tap(int i) {{ return texture(tex, uv + vec2(i, 0) / textureSize(tex, 0)); }}\n"
      "void main() {{ float k = setting / {}; {} }}\n",
      index + 3, index % 2 == 0 ? contrast : blur);
}

std::string case_text(int shader, double k, Reference reference) {
  const std::string text =
      formatted("[[case]]\nname = '{0} {1}'\nshader = '{0}.frag'\nuniforms.setting = {2}\n", shader,
                k, k * (shader + 3));
  if (reference == Reference::baseline) return text + "baseline = true\n";
  if (reference == Reference::shader) return text + formatted("same_as = 'old/{}.frag'\n", shader);
  if (shader % 2 == 0) return text + formatted("against = 'contrast'\nparams.amount = {}\n", k);
  return text +
         formatted("against = 'gaussian-blur'\nparams = {{ sigma = {}, radius = 3, axis = 'x' }}\n",
                   k);
}

void suite(benchmark::State& state, Reference reference) {
  const auto shaders = static_cast<int>(state.range(0));
  const test::ScratchFolder folder;
  std::string text = "version = 1\n";
  for (int i = 0; i < shaders; ++i) {
    folder.write(formatted("{}.frag", i), shader_text(i, false));
    folder.write(formatted("old/{}.frag", i), shader_text(i, true));
    for (int j = 0; j < kCases / shaders; ++j) {
      text += case_text(i, 1.125 + j / 8.0,
                        reference == Reference::mixed ? static_cast<Reference>(i % 3) : reference);
    }
  }
  folder.write("pixref.toml", text);
  if (text.contains("baseline")) {
    setenv("MESA_SHADER_CACHE_DIR", (folder / "first cache").c_str(), 1);
    test::run_pixref(folder.path(), {"test", "--device", "llvmpipe", "--update"});
  }
  setenv("MESA_SHADER_CACHE_DIR", (folder / "cache").c_str(), 1);
  while (state.KeepRunning()) {
    const test::Finished run = test::run_pixref(folder.path(), {"test", "--device", "llvmpipe"});
    if (run.status != 0) state.SkipWithError(run.output.c_str());
  }
}

void once(benchmark::internal::Benchmark* benchmark) {
  benchmark->Arg(20)->Arg(kCases)->Iterations(1)->UseRealTime()->Unit(benchmark::kSecond);
}

BENCHMARK_CAPTURE(suite, against, Reference::effect)->Apply(once);
BENCHMARK_CAPTURE(suite, same_as, Reference::shader)->Apply(once);
BENCHMARK_CAPTURE(suite, baseline, Reference::baseline)->Apply(once);
BENCHMARK_CAPTURE(suite, mixed, Reference::mixed)->Apply(once);

}  // namespace
}  // namespace pixref
