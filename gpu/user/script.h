#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "gpu/dialects/dialect.h"

namespace pixref::gpu {

inline constexpr int kMaxDraws = 4096;

/// A pass of a file, with what a pipeline says of it.
struct ScriptPass {
  dialects::ShaderPass pass;
  std::string name;
  std::string file;
  std::string dialect;
  dialects::Origin origin = dialects::Origin::bottom_left;

  /// As `-u` would give them, samplers too. Each must name something in the pass's file.
  dialects::ByName<dialects::Value> settings;
  std::optional<Format> format;
  std::optional<Filter> filter;
  std::optional<Edge> edge;
  std::string groups;  ///< An expression for a compute stage's work groups, or empty.
};

/// Everything that the user's files say to draw.
struct Script {
  struct Step {
    size_t pass;
    int iteration;
  };

  std::vector<ScriptPass> passes;
  std::vector<Step> steps;
  std::vector<std::vector<std::string>> keywords;
  std::vector<std::string> notes;
  std::vector<std::filesystem::path> files;  ///< All that were read.
  bool premultiplied_alpha = false;

  /// Adds the passes of a shader file, with no steps. Gives the index of the first.
  size_t add_file(const std::filesystem::path& path, const dialects::ReadOptions& options);
  /// Adds steps that run the passes from `first` on, `repeat` times over.
  void run_from(size_t first, int repeat);
};

/// A sampler's value as `-u` takes it: `@input`, `@previous`, `@depth`, `@white`, `@black`, `@` and
/// the name of a pass, or an image file.
dialects::Picture parse_picture(std::string_view text);

/// Shader files and pipelines, in order. Throws InputError and CannotJudge.
Script read_script(const std::vector<std::filesystem::path>& files, dialects::ReadOptions options);

/// Adds the passes of a pipeline file.
void read_pipeline(const std::filesystem::path& path, const dialects::ReadOptions& options,
                   Script& script);

}  // namespace pixref::gpu
