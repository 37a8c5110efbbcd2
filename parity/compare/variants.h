#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "gpu/user/shader.h"

// The ways in which one shader can be compiled and set, so that all of its code gets to run.
namespace pixref::parity {

/// A shader that is yet to be compiled.
struct ShaderSource {
  std::vector<std::filesystem::path> files;
  gpu::ShaderOptions options;

  /// The same with more macros defined.
  ShaderSource with(const std::vector<std::string>& defines) const;
  gpu::Shader compile(gpu::Device& device) const { return {device, files, options}; }
};

/// Something that is varied, and its values. The first is the one it has when left alone.
struct Axis {
  std::string name;  ///< Of a uniform. Empty for the time and for keywords.
  std::vector<std::string> values;
};

/// One value of each axis.
using Combination = std::vector<std::string>;

struct Combinations {
  std::vector<Combination> list;  ///< The first has every axis's first value.
  bool complete = true;
};

/// All of them, if there are at most `limit`. Otherwise each value of each axis alone, the last
/// values together, and as many seeded random ones as make up the limit.
Combinations combine(const std::vector<Axis>& axes, size_t limit);

/// Each list of keywords to define, starting with none. A set that `defines` decides is left alone.
Combinations keyword_variants(const std::vector<std::vector<std::string>>& sets,
                              const std::vector<std::string>& defines);

/// Both values of each boolean that the user did not set, and fixed times if the shader reads it.
std::vector<Axis> switches_of(gpu::Shader& shader, const std::vector<gpu::Binding>& bindings);

/// The bindings on a picture of any size.
std::vector<gpu::Binding> bindings_of(gpu::Shader& shader,
                                      const std::vector<std::string>& uniforms = {});

}  // namespace pixref::parity
