// Reads pixref.toml. docs/suites.md describes the format. A file of any earlier version must keep
// its meaning, so a default that is stated here must not change.

#include <algorithm>
#include <cctype>
#include <cmath>
#include <map>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "gpu/user/toml_reader.h"
#include "io/image_file.h"
#include "parity/suite/suite.h"

namespace pixref::parity {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;
/// One point of a sweep: a value for each name.
using Point = std::map<std::string, std::string, std::less<>>;

constexpr size_t kMaxExpandedBytes = size_t{64} << 20;
/// Of the default inputs. Baselines are committed, so they are kept small.
constexpr Size kBaselineSize = {81, 45};

Words shared_keys() {
  return {"shader", "uniforms", "defines", "include", "entry",       "vertex",
          "passes", "filter",   "time",    "inputs",  "depth",       "mesh",
          "size",   "format",   "profile", "allow",   "intermediate"};
}

Words baseline_inputs(Format format) {
  Words names = {"@scene", "@translucent", "@patches", "@ramps"};
  if (is_float(format)) names.emplace_back("@hdr");
  return names;
}

/// FNV-1a, which unlike std::hash is the same in every release.
uint64_t stable_hash(std::string_view text) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001B3;
  return hash;
}

/// A relative path with no part that is empty or starts with a dot, in ASCII that any file system
/// takes.
fs::path baseline_path(const std::string& name) {
  constexpr size_t kLongest = 160;
  Words parts;
  for (const std::string& part : split(name, '/')) {
    std::string safe;
    for (const unsigned char c : part) {
      const bool plain =
          c < 0x80 && (std::isalnum(c) != 0 || std::string_view("_-+=,@").contains(c) ||
                       (c == '.' && !safe.empty()));
      safe += plain ? std::string(1, c) : c == ' ' ? "_" : formatted("%{:02X}", c);
    }
    parts.push_back(safe.empty() ? "%" : safe);
  }
  std::string path = join(parts, "/");
  if (path.size() > kLongest)
    path = formatted("{}~{:016x}", path.substr(0, kLongest), stable_hash(name));
  return path + ".exr";
}

class SuiteReader : gpu::TomlReader {
 public:
  using TomlReader::TomlReader;

  std::vector<Case> read() {
    const toml::table root = parse(gpu::dialects::ReadOptions().open(path_).text);
    check_version(root);
    allow_only(root, {"version", "baselines", "defaults", "case"});
    const toml::node* folder = root.get("baselines");
    baselines_ = beside(folder ? text(*folder) : "baselines");
    if (const toml::node* defaults = root.get("defaults")) {
      defaults_ = &table(*defaults);
      allow_only(*defaults_, shared_keys());
    }
    const toml::node* entries = root.get("case");
    if (entries == nullptr) throw InputError("{} has no [[case]]", path_.string());
    if (!entries->is_array_of_tables()) fail(*entries, "each case starts with [[case]]");
    for (const toml::node& entry : *entries->as_array()) read_entry(*entry.as_table());
    return std::move(cases_);
  }

 private:
  /// It comes first, since a later format's keys would be unknown.
  void check_version(const toml::table& root) const {
    const toml::node* version = root.get("version");
    if (version == nullptr) {
      throw InputError("{}:1: a suite starts with 'version = {}'", path_.string(), kSuiteVersion);
    }
    if (whole(*version, 1, 1000) > kSuiteVersion) {
      fail(*version, formatted("this pixref reads suites up to version {}; use a newer release",
                               kSuiteVersion));
    }
  }

  void read_entry(const toml::table& entry) {
    Words keys = shared_keys();
    keys.insert(keys.end(), {"name", "sweep", "against", "params", "same_as", "baseline"});
    allow_only(entry, keys);
    entry_ = &entry;
    for (Point& point : sweep_points()) {
      point_ = std::move(point);
      used_.clear();
      Case test = read_case();
      for (const auto& [name, value] : point_) {
        if (used_.contains(name)) continue;
        fail(*entry.get("sweep"),
             formatted("nothing uses the sweep's '{0}'; write \"{{{0}}}\" where "
                       "it goes, as in uniforms = {{ {0} = \"{{{0}}}\" }}",
                       name));
      }
      claim(names_, test.name, formatted("the name '{}'", test.name));
      if (const auto* place = std::get_if<BaselinePlace>(&test.reference)) {
        // Some file systems ignore case.
        claim(files_, lowercase(place->file.string()), "the baseline " + place->file.string());
      }
      cases_.push_back(std::move(test));
    }
  }

  void claim(std::map<std::string, size_t>& lines, const std::string& key,
             const std::string& what) {
    const auto [owner, added] = lines.emplace(key, entry_->source().begin.line);
    if (added) return;
    fail(*entry_, formatted("the case on line {} also has {}; give each its own name and values",
                            owner->second, what));
  }

  void make_room(size_t cases) const {
    if (cases_.size() + cases <= kMaxCases) return;
    fail(*entry_, formatted("this makes more than {} cases, the limit for a suite", kMaxCases));
  }

  void spend(size_t bytes) {
    spent_ += bytes + sizeof(std::string);
    if (spent_ <= kMaxExpandedBytes) return;
    fail(*entry_, formatted("the cases' settings come to more than {} MiB, the limit for a suite",
                            kMaxExpandedBytes >> 20));
  }

  /// A table of lists gives every combination, and a list of tables gives just those.
  std::vector<Point> sweep_points() {
    const toml::node* sweep = entry_->get("sweep");
    make_room(1);
    if (sweep == nullptr) return std::vector<Point>(1);
    std::vector<Point> points;
    const auto put = [&](const std::string_view name, const std::string& value) {
      spend(name.size() + value.size());
      points.back()[std::string(name)] = value;
    };
    if (sweep->is_array_of_tables()) {
      make_room(sweep->as_array()->size());
      for (const toml::node& row : *sweep->as_array()) {
        points.emplace_back();
        for (const auto& [name, value] : *row.as_table()) put(name.str(), expression(value));
      }
      return points;
    }
    std::vector<Axis> axes;
    size_t total = 1;
    for (const auto& [name, values] : table(*sweep)) {
      Axis& axis = axes.emplace_back(Axis{std::string(name.str())});
      for (const toml::node& value : array(values)) axis.values.push_back(expression(value));
      if (axis.values.empty()) fail(values, "a sweep needs at least one value");
      make_room(total *= axis.values.size());
    }
    for (size_t i = 0; i < total; ++i) {
      points.emplace_back();
      for (size_t stride = total; const Axis& axis : axes) {
        stride /= axis.values.size();
        put(axis.name, axis.values[i / stride % axis.values.size()]);
      }
    }
    return points;
  }

  /// With each {name} of the sweep replaced.
  std::string filled(std::string_view rest) {
    std::string made;
    spend(rest.size());
    for (size_t close = 0; (close = rest.find('}')) != std::string_view::npos;) {
      const size_t open = rest.rfind('{', close);
      const auto found = open == std::string_view::npos
                             ? point_.end()
                             : point_.find(rest.substr(open + 1, close - open - 1));
      if (found == point_.end()) {
        made += rest.substr(0, close + 1);
      } else {
        spend(found->second.size());
        used_.insert(found->first);
        made.append(rest.substr(0, open)).append(found->second);
      }
      rest.remove_prefix(close + 1);
    }
    return made.append(rest);
  }

  std::string word(const toml::node& node) { return filled(text(node)); }

  /// One string or an array of them. Empty ones are dropped, so that a sweep can leave one out.
  Words words(const toml::node& node) {
    Words list;
    if (!node.is_array()) list.push_back(word(node));
    if (node.is_array()) {
      for (const toml::node& element : *node.as_array()) list.push_back(word(element));
    }
    std::erase(list, "");
    return list;
  }

  double number(const toml::node& node, double least, double most) {
    const bool swept = node.is_string() && text(node).contains('{');
    const std::optional<double> value = swept ? parse_number(word(node)) : node.value<double>();
    if (node.is_boolean() || !value || std::isnan(*value) || *value < least || *value > most) {
      fail(node, formatted("this must be a number from {:g} to {:g}", least, most));
    }
    return *value;
  }

  /// `convert` of the string, with its complaint given a line.
  template <class Convert>
  auto converted(const toml::node& node, Convert convert) {
    const std::string value = word(node);
    try {
      return convert(value);
    } catch (const InputError& error) {
      fail(node, error.what());
    }
  }

  std::vector<fs::path> files(const toml::node& node) {
    std::vector<fs::path> paths;
    for (const std::string& name : words(node)) paths.push_back(beside(name));
    if (paths.empty()) fail(node, "this must name a shader file");
    return paths;
  }

  std::string input_path(const std::string& name) const {
    return name.empty() || is_generated(name) ? name : beside(name).string();
  }

  /// The case's own, or else the default.
  const toml::node* get(std::string_view key) const {
    const toml::node* own = entry_->get(key);
    return own != nullptr || defaults_ == nullptr ? own : defaults_->get(key);
  }

  Case read_case() {
    Case test;
    const toml::node* shader = get("shader");
    if (shader == nullptr) fail(*entry_, "a case needs a shader");
    test.shader.files = files(*shader);
    const toml::node* name = entry_->get("name");
    test.name = name ? text(*name) : join(words(*shader), "+");
    if (test.name.empty()) fail(*entry_, "a case's name cannot be empty");
    for (const auto& [key, value] : point_) test.name += formatted(" {}={}", key, value);
    spend(test.name.size());

    read_compilation(test.shader.options.read);
    read_drawing(test);
    read_judging(test);
    read_reference(test);
    return test;
  }

  void read_compilation(gpu::dialects::ReadOptions& read) {
    if (const toml::node* node = get("defines")) read.defines = words(*node);
    if (const toml::node* node = get("entry")) read.entry = word(*node);
    if (const toml::node* node = get("vertex")) read.vertex = beside(word(*node));
    if (const toml::node* node = get("include")) {
      for (const std::string& text : words(*node)) {
        auto& path = read.include_paths.emplace_back(gpu::dialects::parse_include_path(text));
        path.folder = beside(path.folder.string());
      }
    }
    if (const toml::node* node = get("passes")) {
      for (const toml::node& pass : array(*node)) {
        spend(0);
        read.passes.push_back(whole(pass, 0, 4096));
      }
    }
  }

  void read_drawing(Case& test) {
    if (const toml::node* node = get("uniforms")) {
      for (const auto& [name, value] : table(*node)) {
        std::string given = filled(expression(value));
        if (io::has_image_extension(given)) {
          if (value.is_string()) text(value);
          given = input_path(given);
        }
        test.drawing.uniforms.push_back(filled(name.str()) + "=" + given);
      }
    }
    if (const toml::node* node = get("time")) test.drawing.time = number(*node, -1e9, 1e9);
    if (const toml::node* node = get("filter")) {
      test.filter = test.drawing.filter = converted(*node, [](const std::string& name) {
        if (name == "linear") return gpu::Filter::linear;
        if (name == "nearest") return gpu::Filter::nearest;
        throw unknown_name("filter", name, {"linear", "nearest"});
      });
    }
    if (const toml::node* node = get("mesh")) test.mesh = input_path(word(*node));
  }

  void read_judging(Case& test) {
    CheckOptions& options = test.options;
    if (const toml::node* node = get("inputs")) options.inputs.names = words(*node);
    if (const toml::node* node = get("depth")) options.inputs.depth = input_path(word(*node));
    if (const toml::node* node = get("size")) {
      const Size size = converted(*node, parse_size);
      const Words& names = options.inputs.names;
      if (names.empty() || std::ranges::any_of(names, is_generated) || entry_->contains("size")) {
        options.inputs.size = size;
      }
    }
    if (const toml::node* node = get("format")) options.format = converted(*node, parse_format);
    if (const toml::node* node = get("intermediate")) {
      options.intermediate = test.drawing.intermediate = converted(*node, parse_format);
    }
    if (const toml::node* node = get("profile")) options.profile = converted(*node, find_profile);
    if (const toml::node* node = get("allow")) {
      options.allowance = static_cast<float>(number(*node, 0, 255));
    }
  }

  void read_reference(Case& test) {
    const toml::node* against = entry_->get("against");
    const toml::node* same_as = entry_->get("same_as");
    const toml::node* baseline = entry_->get("baseline");
    const toml::node* params = entry_->get("params");
    if (baseline && !baseline->is_boolean()) fail(*baseline, "this must be true or false");
    const bool stored = baseline && baseline->as_boolean()->get();
    if (std::ranges::count(std::array{against != nullptr, same_as != nullptr, stored}, true) != 1) {
      fail(*entry_,
           R"(a case needs one of against = "EFFECT", same_as = "SHADER" and baseline = true)");
    }
    if (params && !against) fail(*params, "params are those of the effect in 'against'");

    Words& inputs = test.options.inputs.names;
    if (against) test.reference = read_effect(*against, params);
    if (same_as) test.reference = ShaderSource{files(*same_as), test.shader.options};
    if (stored) {
      if (inputs.empty()) {
        inputs = baseline_inputs(test.options.format.value_or(Format::rgba32f));
        test.options.inputs.size = test.options.inputs.size.value_or(kBaselineSize);
      }
      if (std::set(inputs.begin(), inputs.end()).size() != inputs.size()) {
        fail(*get("inputs"), "an input is named twice");
      }
      test.reference = BaselinePlace{baselines_ / baseline_path(test.name), inputs};
    }
    for (std::string& name : inputs) name = input_path(name);
    const bool draws_mesh = against && std::get<Against>(test.reference).chain().draws_mesh();
    if (entry_->contains("mesh") && !draws_mesh) {
      fail(*entry_->get("mesh"), "a mesh is for a case against an effect that draws one");
    }
  }

  Against read_effect(const toml::node& against, const toml::node* params) {
    Against effect = converted(against, [](const std::string& name) { return Against(name); });
    if (params == nullptr) return effect;
    Chain chain = effect.chain();
    const auto set = [&](const std::string& name, const toml::node& value) {
      const std::string given = filled(expression(value));
      try {
        chain.set(name, given);
      } catch (const InputError& error) {
        fail(value, error.what());
      }
    };
    for (const auto& [name, value] : table(*params)) {
      if (!value.is_table()) set(std::string(name.str()), value);
      if (!value.is_table()) continue;
      // TOML reads bloom.sigma as a table.
      for (const auto& [inner, setting] : *value.as_table()) {
        set(formatted("{}.{}", name.str(), inner.str()), setting);
      }
    }
    return effect.with(std::move(chain));
  }

  fs::path baselines_;
  const toml::table* defaults_ = nullptr;
  const toml::table* entry_ = nullptr;
  Point point_;
  std::set<std::string> used_;  ///< Of the point's names.
  size_t spent_ = 0;
  std::map<std::string, size_t> names_;  ///< The line of the case that has each.
  std::map<std::string, size_t> files_;
  std::vector<Case> cases_;
};

}  // namespace

std::vector<Case> read_suite(const fs::path& path) { return SuiteReader(path).read(); }

}  // namespace pixref::parity
