#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "parity/check.h"
#include "parity/compare/variants.h"

namespace pixref::parity {

inline constexpr int kSuiteVersion = 1;
inline constexpr size_t kMaxCases = 10000;
inline constexpr const char* kSuiteFile = "pixref.toml";

/// Where a case's stored pictures are.
struct BaselinePlace {
  std::filesystem::path file;
  std::vector<std::string> keys;  ///< The case's inputs, as the suite spells them.
};

/// One result's worth of a suite: a sweep is already many of these. Paths are from the current
/// folder.
struct Case {
  std::string name;
  ShaderSource shader;
  gpu::DrawOptions drawing;
  std::optional<gpu::Filter> filter;
  CheckOptions options;
  std::string mesh;
  std::variant<BaselinePlace, Against, ShaderSource> reference;
};

/// The cases of a suite file, in order. Throws InputError, with the line.
std::vector<Case> read_suite(const std::filesystem::path& path);

/// Runs cases one after another.
class SuiteRunner {
 public:
  struct Options {
    gpu::Guard guard;
    bool pictures = false;
    bool update = false;  ///< Write the baselines that are missing or no longer match.
    /// Called before each file is read or looked for, if set.
    std::function<void(const std::filesystem::path&)> on_file;
  };

  SuiteRunner(gpu::Device& device, Options options);

  /// What stops the case from being judged becomes its verdict.
  Result run(const Case& test);

 private:
  Result judge(const Case& test);
  ShaderSource equipped(ShaderSource source) const;
  gpu::Shader& compiled(const ShaderSource& source);

  gpu::Device& device_;
  Options options_;
  /// The cases of a sweep usually share one shader.
  std::optional<std::pair<ShaderSource, gpu::Shader>> latest_;
};

/// A first suite for the shaders under a folder.
struct StarterSuite {
  std::string text;
  int shaders = 0;
  int guesses = 0;                    ///< Uniforms that had no value, and were given one.
  std::vector<std::string> left_out;  ///< Why, for each shader that could not be drawn.
};

/// Its paths are from `folder`. Throws InputError.
StarterSuite starter_suite(gpu::Device& device, const std::filesystem::path& folder,
                           const gpu::ShaderOptions& options);

}  // namespace pixref::parity
