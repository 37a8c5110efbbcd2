// Puts kernels into the frames of gpu/shaders/frame/. To hold several in one shader, the
// preprocessor gives each kernel's names a suffix, and an input that is an earlier pass of the same
// shader becomes a value of a type of its own, for which `fetch` is overloaded.

#include "gpu/assembly.h"

#include <algorithm>
#include <map>

#include "core/formatted.h"
#include "core/text.h"
#include "gpu/kernel.h"

namespace pixref::gpu {
namespace {

constexpr int kTileRun = 8;
constexpr int kPlainRun = 4;
constexpr int kShortRun = 2;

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

std::string to_glsl(Size size) { return formatted("ivec2({}, {})", size.width, size.height); }

class ComputeShader {
 public:
  ComputeShader(const Plan& plan, const Stage& stage, Runs runs)
      : passes_(std::span(plan.passes).subspan(stage.first, stage.roles.size())),
        stage_(stage),
        runs_(runs) {
    add_header();
    for (int k = 0; k < std::ssize(passes_); ++k) {
      add_kernel(k);
      add_readers(k);
    }
    if (has(Role::tile)) {
      add("void load_tile_windows(ivec2 first) {{\n{}}}\n", loads_[Role::tile]);
      add("vec4 tile_result(ivec2 offset) {{ return pass_{}(offset); }}\n",
          std::ranges::find(stage.roles, Role::tile) - stage.roles.begin());
    }
    add("void load_windows(ivec2 first) {{\n{}}}\n", loads_[Role::gather]);
    add("vec4 result(ivec2 pixel, ivec2 offset) {{\n{}{}{}  return value_{};\n}}\n",
        evaluate(Role::gather, reach_of(Role::gather) ? "offset" : "pixel"), evaluate(Role::head),
        evaluate(Role::tail), passes_.size() - 1);
    assembly_.text += frame("compute");
  }

  Assembly take() { return std::move(assembly_); }

 private:
  template <class... Args>
  void add(std::format_string<const Args&...> pattern, const Args&... arguments) {
    assembly_.text += formatted(pattern, arguments...);
  }

  int length(int long_run) const { return runs_ == Runs::long_ones ? long_run : kShortRun; }
  bool has(Role role) const { return std::ranges::count(stage_.roles, role) > 0; }

  /// The farthest that the passes with this role read, if they read through windows.
  std::optional<Size> reach_of(Role role) const {
    Size most;
    for (size_t k = 0; k < passes_.size(); ++k) {
      if (stage_.roles[k] != role) continue;
      const std::optional<Size> reach = short_reach(passes_[k]);
      if (!reach || runs_ == Runs::none) return std::nullopt;
      most = {std::max(most.width, reach->width), std::max(most.height, reach->height)};
    }
    return most;
  }

  void add_header() {
    const std::optional<Size> reach = reach_of(Role::gather);
    if (reach) (reach->width > reach->height ? run_.width : run_.height) = length(kPlainRun);
    if (has(Role::tile)) run_ = {1, length(kTiledRun)};
    assembly_.block = {kWorkGroup.width * run_.width, kWorkGroup.height * run_.height};

    add("#version 430 core\n{}", reach ? "#pragma optionNV(unroll all)\n" : "");
    add("layout(local_size_x = {}, local_size_y = {}) in;\n", kWorkGroup.width, kWorkGroup.height);
    add("const ivec2 RUN = {};\n#define ENCODE_SRGB {:d}\n{}", to_glsl(run_),
        passes_.back().format == Format::srgb8, prelude(stage_.edge));
    if (has(Role::tile)) {
      add("#define TILE_REACH {}\n#define TILE_RUN {}\n{}", reach.value().height, length(kTileRun),
          frame("tile"));
    }
  }

  /// The GLSL name for a source that can be fetched anywhere, declared if it is a new texture.
  std::string anywhere(Source source) {
    if (source >= stage_.first) return formatted("Anywhere_{}(0)", source - stage_.first);
    for (const auto& [name, bound] : assembly_.samplers) {
      if (bound == source) return name;
    }
    std::string name = formatted("texture_{}", assembly_.samplers.size());
    assembly_.samplers.emplace_back(name, source);
    add("uniform sampler2D {};\n", name);
    return name;
  }

  /// The same for the window onto a source that the passes with this role share.
  std::string window(Role role, Source source, Size reach) {
    const auto [entry, is_new] = windows_.try_emplace({role, source}, windows_.size());
    const size_t number = entry->second;
    if (is_new) {
      const std::string image = anywhere(source);
      const Size run = role == Role::tile ? Size{length(kTileRun), 1} : run_;
      add("#define WINDOW(name) name##_{}\n#define SOURCE {}\n#define REACH {}\n"
          "#define COLUMNS {}\n#define ROWS {}\n{}",
          number, image, to_glsl(reach), run.width + 2 * reach.width, run.height + 2 * reach.height,
          frame("window"));
      loads_[role] += formatted("  load_{}(first);\n", number);
    }
    return formatted("Window_{}(0)", number);
  }

  /// The GLSL name for an input of pass `k`.
  std::string input(int k, Source source) {
    const Role role = stage_.roles[k];
    if (role == Role::tile || role == Role::gather) {
      const std::optional<Size> reach = reach_of(role);
      return reach ? window(role, source, *reach) : anywhere(source);
    }
    const bool in_register =
        source >= stage_.first && stage_.roles[source - stage_.first] != Role::tile;
    return in_register ? formatted("Here_{}(0)", source - stage_.first) : anywhere(source);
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
    std::vector<std::string> inputs(pass.inputs.size());
    std::ranges::transform(pass.inputs, inputs.begin(), [&](Source s) { return input(k, s); });
    for (size_t i = 0; i < inputs.size(); ++i) rename(kernel.inputs.at(i), inputs[i]);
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

  /// Statements that compute the passes with this role, up to pass `last`.
  std::string evaluate(Role role, std::string_view at = "pixel", size_t last = SIZE_MAX) const {
    std::string statements;
    for (size_t k = 0; k < passes_.size() && k <= last; ++k) {
      if (stage_.roles[k] == role) statements += formatted("  value_{0} = pass_{0}({1});\n", k, at);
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
      reader("Anywhere", formatted("  ivec2 inside = wrap(pixel, target_size);\n"
                                   "{}  return masked(value_{}, pixel, target_size);\n",
                                   evaluate(Role::head, "inside", k), k));
    }
  }

  std::span<const Pass> passes_;
  const Stage& stage_;
  Runs runs_;
  Assembly assembly_;
  Size run_ = {1, 1};
  std::map<std::pair<Role, Source>, size_t> windows_;
  std::map<Role, std::string> loads_;  ///< The calls that fill each role's windows.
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

Assembly assemble_compute(const Plan& plan, const Stage& stage, Runs runs) {
  return ComputeShader(plan, stage, runs).take();
}

}  // namespace pixref::gpu
