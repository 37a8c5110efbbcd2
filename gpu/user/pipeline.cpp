#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "gpu/user/script.h"
#include "gpu/user/toml_reader.h"

namespace pixref::gpu {
namespace {

namespace fs = std::filesystem;
using dialects::Blend;

constexpr int kFormatVersion = 1;

Blend blend_named(size_t index) {
  using enum dialects::BlendFactor;
  using dialects::BlendOperation;
  constexpr std::array<Blend::Equation, 7> kColor = {{{one, one},
                                                      {source_alpha, one_minus_source_alpha},
                                                      {one, one_minus_source_alpha},
                                                      {destination_color, zero},
                                                      {one, one_minus_source_color},
                                                      {one, one, BlendOperation::min},
                                                      {one, one, BlendOperation::max}}};
  // Laying one picture over another combines their coverage. The other modes only alter light.
  const bool over = kColor.at(index).destination == one_minus_source_alpha;
  return {kColor.at(index),
          over ? Blend::Equation{one, one_minus_source_alpha} : Blend::Equation{zero, one}};
}

class PipelineReader : TomlReader {
 public:
  PipelineReader(const fs::path& path, const dialects::ReadOptions& options, Script& script)
      : TomlReader(path), options_(options), script_(script) {}

  void read() {
    const toml::table root = parse(options_.open(path_).text);
    allow_only(root, {"version", "origin", "pass"});
    if (const toml::node* version = root.get("version");
        version && version->value<int>() != kFormatVersion) {
      fail(*version, formatted("this pixref reads pipelines of version {}", kFormatVersion));
    }
    const toml::array* passes = root.get_as<toml::array>("pass");
    if (passes == nullptr || !passes->is_array_of_tables()) {
      throw InputError("{} is not a pipeline: it has no [[pass]]", path_.string());
    }
    const size_t first = script_.passes.size();
    for (const int index : options_.chosen_passes({path_}, static_cast<int>(passes->size()))) {
      read_pass(*passes->at(index).as_table());
    }
    if (const toml::node* origin = root.get("origin")) {
      const auto chosen =
          static_cast<dialects::Origin>(choice(*origin, {"bottom-left", "top-left"}));
      for (ScriptPass& pass : std::span(script_.passes).subspan(first)) pass.origin = chosen;
    }
  }

 private:
  bool is_earlier_pass(const std::string& name) const {
    return std::ranges::find(script_.passes, name, &ScriptPass::name) != script_.passes.end();
  }

  /// As `-u` takes it. A name with a dot that is no pass's is an image file.
  std::string picture(const toml::node& node) const {
    std::string name = text(node);
    if (name.starts_with('@')) return name;
    return name.contains('.') && !is_earlier_pass(name) ? beside(name).string() : "@" + name;
  }

  dialects::ReadOptions options_for(const toml::table& entry) const {
    dialects::ReadOptions options = options_;
    options.passes.clear();
    if (const toml::node* node = entry.get("vertex")) options.vertex = beside(text(*node));
    if (const toml::node* node = entry.get("entry")) options.entry = text(*node);
    if (const toml::node* node = entry.get("passes")) {
      for (const toml::node& pass : array(*node))
        options.passes.push_back(whole(pass, 0, kMaxDraws));
    }
    if (const toml::node* node = entry.get("defines")) {
      for (const toml::node& define : array(*node)) {
        options.defines.insert(options.defines.end() - std::ssize(options_.defines), text(define));
      }
    }
    return options;
  }

  void read_pass(const toml::table& entry) {
    allow_only(entry,
               {"shader", "name", "vertex", "entry", "passes", "defines", "scale", "repeat",
                "blend", "onto", "format", "filter", "edge", "groups", "uniforms", "samplers"});
    if (!entry.contains("shader")) fail(entry, "a pass needs a shader");
    const size_t first = script_.add_file(beside(text(*entry.get("shader"))), options_for(entry));
    for (ScriptPass& pass : std::span(script_.passes).subspan(first)) {
      read_target(entry, pass);
      read_inputs(entry, pass);
    }
    const toml::node* repeat = entry.get("repeat");
    script_.run_from(first, repeat ? whole(*repeat, 1, kMaxDraws) : 1);
  }

  void read_target(const toml::table& entry, ScriptPass& pass) const {
    if (const toml::node* node = entry.get("name")) pass.name = text(*node);
    if (const toml::node* node = entry.get("groups")) pass.groups = expression(*node);
    if (const toml::node* node = entry.get("format")) {
      std::vector<std::string> names;
      names.reserve(kColorFormats.size());
      for (const Format format : kColorFormats) names.emplace_back(to_string(format));
      pass.format = kColorFormats.at(choice(*node, names));
    }
    if (const toml::node* node = entry.get("scale")) {
      pass.pass.scale = node->is_number() ? node->value_or(0.0) : 0;
      if (!std::isnormal(pass.pass.scale) || pass.pass.scale < 0 ||
          pass.pass.scale > kMaxImageSide) {
        fail(*node, "scale must be a number above 0, such as 0.5");
      }
    }
    if (const toml::node* node = entry.get("blend")) {
      pass.pass.blend = blend_named(
          choice(*node, {"add", "alpha", "premultiplied", "multiply", "screen", "min", "max"}));
    }
    if (const toml::node* node = entry.get("onto")) {
      if (!pass.pass.blend) fail(*node, "onto needs a blend");
      pass.pass.blend->onto = parse_picture(picture(*node));
    }
  }

  void read_inputs(const toml::table& entry, ScriptPass& pass) const {
    if (const toml::node* node = entry.get("filter")) {
      pass.filter = choice(*node, {"linear", "nearest"}) == 0 ? Filter::linear : Filter::nearest;
    }
    if (const toml::node* node = entry.get("edge")) {
      pass.edge = static_cast<Edge>(choice(*node, {"clamp", "repeat", "mirror", "zero"}));
    }
    if (const toml::node* node = entry.get("uniforms")) {
      for (const auto& [key, value] : table(*node)) {
        pass.settings[std::string(key.str())] = {expression(value), place(value)};
      }
    }
    if (const toml::node* node = entry.get("samplers")) {
      for (const auto& [key, value] : table(*node)) {
        pass.settings[std::string(key.str())] = {picture(value), place(value)};
      }
    }
  }

  const dialects::ReadOptions& options_;
  Script& script_;
};

}  // namespace

void read_pipeline(const fs::path& path, const dialects::ReadOptions& options, Script& script) {
  PipelineReader(path, options, script).read();
}

}  // namespace pixref::gpu
