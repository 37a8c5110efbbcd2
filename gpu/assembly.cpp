// Puts kernels into the frames of gpu/shaders/frame/. To hold several in one shader, the
// preprocessor gives each kernel's names a suffix, and an input that is an earlier pass of the same
// shader becomes a value of a type of its own, for which `fetch` is overloaded.

#include "gpu/assembly.h"

#include <algorithm>
#include <array>

#include "core/formatted.h"
#include "core/text.h"
#include "gpu/kernel.h"

namespace pixref::gpu {
namespace {

constexpr int kTileRun = 8;
constexpr int kPlainRun = 4;

std::string frame(std::string_view name) {
  return std::string(shader_files().at(formatted("frame/{}.glsl", name)));
}

std::string prelude(Edge edge) {
  return formatted("#define EDGE {}\n", std::to_underlying(edge)) + frame("prelude");
}

std::string constant(const Kernel::Declaration& uniform, const std::vector<double>& numbers) {
  std::vector<std::string> values;
  values.reserve(numbers.size());
  for (const double number : numbers) values.push_back(std::to_string(static_cast<int>(number)));
  return formatted("const {0} {1} = {0}({2});\n", uniform.type, uniform.name, join(values, ", "));
}

class ComputeShader {
 public:
  ComputeShader(const Plan& plan, const Stage& stage)
      : passes_(std::span(plan.passes).subspan(stage.first, stage.roles.size())), stage_(stage) {
    add_header();
    for (int k = 0; k < std::ssize(passes_); ++k) {
      add_kernel(k);
      add_readers(k);
    }
    // Gathers come first, because each of their taps overwrites the values of the heads.
    add("vec4 result(ivec2 pixel) {{\n{}{}{}  return value_{};\n}}\n", evaluate(Role::gather),
        evaluate(Role::head), evaluate(Role::tail), passes_.size() - 1);
    assembly_.text += frame("compute");
  }

  Assembly take() { return std::move(assembly_); }

 private:
  template <class... Args>
  void add(std::format_string<const Args&...> pattern, const Args&... arguments) {
    assembly_.text += formatted(pattern, arguments...);
  }

  /// The index of the first pass with this role, or -1.
  int find(Role role) const {
    const auto found = std::ranges::find(stage_.roles, role);
    return found == stage_.roles.end() ? -1 : static_cast<int>(found - stage_.roles.begin());
  }

  void add_header() {
    const int gather = find(Role::gather);
    const bool tiled = find(Role::tile) >= 0;
    const std::optional<Size> reach = gather < 0 ? Size{} : short_reach(passes_[gather]);
    Size run = {1, 1};
    if (reach) (reach->width > reach->height ? run.width : run.height) = kPlainRun;
    if (tiled) run = {1, kTiledRun};
    assembly_.block = {kWorkGroup.width * run.width, kWorkGroup.height * run.height};

    add("#version 430 core\n{}", reach ? "#pragma optionNV(unroll all)\n" : "");
    add("layout(local_size_x = {}, local_size_y = {}) in;\n", kWorkGroup.width, kWorkGroup.height);
    add("const ivec2 RUN = ivec2({}, {});\n", run.width, run.height);
    add("#define ENCODE_SRGB {:d}\n{}", passes_.back().format == Format::srgb8,
        prelude(stage_.edge));
    if (tiled) {
      add("#define TILE_REACH {}\n#define TILE_RUN {}\n#define tiled_pass pass_{}\n{}",
          reach->height, kTileRun, find(Role::tile), frame("tile"));
    }
  }

  /// The GLSL name for an input of pass `k`, declared if it is a new texture.
  std::string input(int k, Source source) {
    if (source >= stage_.first) {
      const int producer = source - stage_.first;
      const Role reader = stage_.roles[k];
      const bool near =
          (reader == Role::head || reader == Role::tail) && stage_.roles[producer] != Role::tile;
      return formatted("{}_{}(0)", near ? "Here" : "Anywhere", producer);
    }
    for (const auto& [name, bound] : assembly_.samplers) {
      if (bound == source) return name;
    }
    std::string name = formatted("texture_{}", assembly_.samplers.size());
    assembly_.samplers.emplace_back(name, source);
    add("uniform sampler2D {};\n", name);
    return name;
  }

  /// Defines pass_K(pixel).
  void add_kernel(int k) {
    const Pass& pass = passes_[k];
    const Kernel kernel(pass.kernel);
    std::string undefine;
    const auto rename = [&](const std::string& name, const std::string& replacement) {
      add("#define {} {}\n", name, replacement);
      undefine += formatted("#undef {}\n", name);
    };
    for (size_t i = 0; i < kernel.inputs.size(); ++i) {
      rename(kernel.inputs[i], input(k, pass.inputs.at(i)));
    }
    for (const std::string& function : kernel.functions) {
      rename(function, formatted("{}_{}", function, k));
    }
    for (const Kernel::Declaration& uniform : kernel.uniforms) {
      const std::string name = formatted("{}_{}", uniform.name, k);
      rename(uniform.name, name);
      if (uniform.type == "bool" || uniform.type.starts_with('i')) {
        assembly_.text += constant(uniform, pass.numbers(uniform.name.c_str()));
      } else {
        add("uniform {} {}{};\n", uniform.type, name, uniform.extent);
        assembly_.uniforms.emplace_back(name, pass.uniforms.at(uniform.name));
      }
    }
    add("{}vec4 pass_{}(ivec2 pixel) {{ return with_alpha({}, shade(pixel), fetch({}, pixel)); "
        "}}\n{}",
        kernel.body, k, std::to_underlying(pass.alpha), kernel.inputs.front(), undefine);
  }

  /// Statements that compute, at `pixel`, the passes with this role up to pass `last`.
  std::string evaluate(Role role, size_t last = SIZE_MAX) const {
    std::string statements;
    for (size_t k = 0; k < passes_.size() && k <= last; ++k) {
      if (stage_.roles[k] == role) statements += formatted("  value_{0} = pass_{0}(pixel);\n", k);
    }
    return statements;
  }

  /// Defines the ways to read pass `k`: at the pixel being computed, and anywhere.
  void add_readers(int k) {
    const auto reader = [&](std::string_view type, const std::string& body) {
      add("struct {0}_{1} {{ int unused; }};\n"
          "vec4 fetch({0}_{1} image, ivec2 pixel) {{\n{2}}}\n"
          "vec4 stretch({0}_{1} image, ivec2 pixel) {{ return fetch(image, pixel); }}\n",
          type, k, body);
    };
    add("vec4 value_{};\n", k);
    reader("Here", formatted("  return value_{};\n", k));
    if (stage_.roles[k] == Role::tile) reader("Anywhere", "  return read_tile(pixel);\n");
    if (stage_.roles[k] == Role::head) {
      reader("Anywhere", formatted("  ivec2 asked = pixel;\n  pixel = wrap(asked, target_size);\n"
                                   "{}  return masked(value_{}, asked, target_size);\n",
                                   evaluate(Role::head, k), k));
    }
  }

  std::span<const Pass> passes_;
  const Stage& stage_;
  Assembly assembly_;
};

}  // namespace

Assembly assemble_fragment(const Pass& pass) {
  const Kernel kernel(pass.kernel);
  Assembly assembly;
  assembly.text = formatted("#version 330 core\n{}{}#define ALPHA {}\n#define FIRST {}\n{}",
                            prelude(pass.edge), kernel.text, std::to_underlying(pass.alpha),
                            kernel.inputs.front(), frame("fragment"));
  for (size_t i = 0; i < kernel.inputs.size(); ++i) {
    assembly.samplers.emplace_back(kernel.inputs[i], pass.inputs.at(i));
  }
  for (const Kernel::Declaration& uniform : kernel.uniforms) {
    assembly.uniforms.emplace_back(uniform.name, pass.uniforms.at(uniform.name));
  }
  return assembly;
}

Assembly assemble_compute(const Plan& plan, const Stage& stage) {
  return ComputeShader(plan, stage).take();
}

}  // namespace pixref::gpu
