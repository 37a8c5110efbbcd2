// Writes a first suite: a baseline case for each shader under a folder, and for each of its
// keyword variants.

#include <algorithm>
#include <cctype>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "parity/report/text.h"
#include "parity/suite/suite.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;
using gpu::Binding;
using Words = std::vector<std::string>;

constexpr size_t kMostSwitchings = 12;

std::string extension_of(const fs::path& path) { return lowercase(path.extension().string()); }

/// Most files of these types are not shaders at all.
bool is_ambiguous(const fs::path& path) {
  return std::set<std::string>{".js", ".mjs", ".ts", ".toml"}.contains(extension_of(path));
}

/// In order. Hidden folders, and those that package managers, Unity and CMake fill, are left out.
std::set<fs::path> candidates_under(const fs::path& folder) {
  std::set<fs::path> files;
  try {
    for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
      const fs::path& path = entry->path();
      const std::string name = path.filename();
      if (!entry->is_directory()) {
        const bool wanted = gpu::has_shader_extension(path) || extension_of(path) == ".toml";
        if (wanted && !name.starts_with('.')) files.insert(path.lexically_normal());
      } else if (name.starts_with('.') || name == "node_modules" || name == "PackageCache" ||
                 fs::exists(path / "CMakeCache.txt")) {
        entry.disable_recursion_pending();
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError("cannot list {}: {}", folder.string(), error.code().message());
  }
  return files;
}

std::string printable(std::string_view text) {
  std::string line = valid_utf8(text);
  std::ranges::replace_if(line, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  return line;
}

std::string toml_string(std::string_view text) {
  return '"' + join(split(join(split(text, '\\'), "\\\\"), '"'), "\\\"") + '"';
}

std::string toml_key(const std::string& name) {
  const auto is_bare = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  return std::ranges::all_of(name, is_bare) ? name : toml_string(name);
}

/// A value, as TOML and `-u` both spell it but for the quotes of a sampler's.
std::string guess_for(const Binding& binding, bool has_input) {
  if (binding.kind == Binding::Kind::sampler) return has_input ? "@noise" : "@input";
  const Words parts = split(binding.type, '[');
  const std::string& type = parts.front();
  const int rows = std::isdigit(type.back()) != 0 ? type.back() - '0' : 1;
  const int columns = type.starts_with("mat") ? type[3] - '0' : 1;
  const int count = parts.size() > 1 ? std::stoi(parts.back()) : 1;
  Words numbers;
  for (int i = 0; i < rows * columns * count; ++i) {
    const bool diagonal = i % rows == i / rows % columns;
    numbers.emplace_back(columns > 1      ? (diagonal ? "1" : "0")
                         : type[0] == 'b' ? "true"
                         : binding.whole  ? "2"
                                          : "0.4");
  }
  return numbers.size() == 1 ? numbers.front() : "[" + join(numbers, ", ") + "]";
}

std::string sweep_of(const std::vector<Axis>& axes, const Words& labels) {
  const Combinations all = combine(axes, kMostSwitchings);
  std::string text;
  if (all.complete) {
    for (size_t i = 0; i < axes.size(); ++i) {
      text += formatted("sweep.{} = [{}]\n", toml_key(labels[i]), join(axes[i].values, ", "));
    }
    return text;
  }
  for (const Combination& values : all.list) {
    Words row;
    for (size_t i = 0; i < axes.size(); ++i) row.push_back(toml_key(labels[i]) + " = " + values[i]);
    text += formatted("  {{ {} }},\n", join(row, ", "));
  }
  return formatted("sweep = [\n{}]\n", text);
}

/// The lines of one case. It is drawn once, so that a case that cannot run is not written.
std::string case_for(gpu::Shader& shader, const std::string& file, const Words& keywords,
                     int& guesses) {
  std::string text = "\n[[case]]\n";
  if (!keywords.empty()) {
    text += formatted("name = {}\ndefines = [\"{}\"]\n",
                      toml_string(file + " " + join(keywords, " ")), join(keywords, "\", \""));
  }
  text += formatted("shader = {}\nbaseline = true\n", toml_string(file));

  const std::vector<Binding> bindings = bindings_of(shader);
  const std::vector<Axis> axes = switches_of(shader, bindings);
  gpu::DrawOptions trial;
  Words labels;
  for (const Axis& axis : axes) {
    labels.push_back(axis.name.empty() ? "time" : axis.name);
    text +=
        formatted("{} = \"{{{}}}\"\n",
                  axis.name.empty() ? "time" : "uniforms." + toml_key(axis.name), labels.back());
    if (!axis.name.empty()) trial.uniforms.push_back(axis.name + "=" + axis.values.front());
  }
  bool has_input = std::ranges::any_of(bindings, [](const Binding& binding) {
    return binding.kind == Binding::Kind::sampler && binding.value.starts_with("the input");
  });
  std::set<std::string> given(labels.begin(), labels.end());
  for (const Binding& binding : bindings) {
    const bool sampler = binding.kind == Binding::Kind::sampler;
    const bool settable = sampler || binding.kind == Binding::Kind::uniform;
    if (binding.from != Binding::From::nowhere || !settable) continue;
    if (!given.insert(binding.name).second) continue;
    const std::string value = guess_for(binding, has_input);
    has_input = has_input || sampler;
    text += formatted("uniforms.{} = {}  # a guess\n", toml_key(binding.name),
                      sampler ? toml_string(value) : value);
    trial.uniforms.push_back(binding.name + "=" + value);
    ++guesses;
  }
  shader.draw(load_input("@noise", {.size = Size{8, 8}}), trial);
  return text + sweep_of(axes, labels);
}

}  // namespace

StarterSuite starter_suite(gpu::Device& device, const fs::path& folder,
                           const gpu::ShaderOptions& options) {
  StarterSuite suite;
  std::string cases;
  std::set<fs::path> parts;  // Includes and vertex stages, which need not draw on their own.
  std::map<fs::path, std::string> failures;
  for (const fs::path& path : candidates_under(folder)) {
    const std::string file = fs::absolute(path).lexically_normal().lexically_relative(
        fs::absolute(folder).lexically_normal());
    const ShaderSource source = {{path}, options};
    try {
      if (printable(file) != file) throw InputError("a suite cannot spell its name");
      gpu::Shader shader = source.compile(device);
      int guesses = 0;
      cases += case_for(shader, file, {}, guesses);
      ++suite.shaders;
      suite.guesses += guesses;
      for (const fs::path& part : shader.files()) parts.insert(part.lexically_normal());

      std::set<std::string> seen = {shader.preprocessed()};
      const Combinations variants = keyword_variants(shader.keywords(), {});
      for (const Words& keywords : std::span(variants.list).subspan(1)) {
        try {
          gpu::Shader variant = source.with(keywords).compile(device);
          if (seen.insert(variant.preprocessed()).second) {
            cases += case_for(variant, file, keywords, guesses);
          }
        } catch (const Error& error) {
          suite.left_out.push_back(
              formatted("{} with {}: {}", file, join(keywords, " "), error.what()));
        }
      }
    } catch (const Error& error) {
      const std::string reason = error.what();
      if (!is_ambiguous(path))
        failures[path] = reason.contains(file) ? reason : formatted("{}: {}", file, reason);
    }
  }
  for (const auto& [path, reason] : failures) {
    if (!parts.contains(path)) suite.left_out.push_back(reason);
  }

  suite.text = formatted(
      "# 'pixref test --update' records the baselines, and 'pixref test' holds the shaders to "
      "them.\n"
      "# Where 'pixref inspect SHADER' finds an effect that fits, replace 'baseline = true' with\n"
      "# 'against' and 'params': that tells whether the shader is right, not just unchanged.\n"
      "version = {}\n{}",
      kSuiteVersion, cases);
  for (std::string& reason : suite.left_out) {
    reason = printable(reason);
    suite.text += formatted("\n# Left out: {}\n", reason);
  }
  return suite;
}

}  // namespace pixref::parity
