#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "core/error.h"
#include "gpu/device.h"
#include "gpu/user/shader.h"

namespace pixref::hlsl_tests {

inline constexpr Size kSize = {5, 3};

/// Red is x / 8 and green is y / 8, counted from the top left. The depth is 1 + x + 10 y.
inline Inputs coordinates() {
  Inputs inputs{Image(kSize, Format::rgba32f), Image(kSize, Format::r32f)};
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      inputs.color.set(x, y, {x / 8.F, y / 8.F, 0.25, 0.5});
      inputs.depth.set(x, y, {1.F + x + 10.F * y, 0, 0, 1});
    }
  }
  return inputs;
}

inline void expect_near(Rgba actual, Rgba expected, float tolerance = 1e-4F) {
  const auto near = [&](float a, float b) { return std::abs(a - b) <= tolerance; };
  EXPECT_TRUE(std::ranges::equal(actual, expected, near))
      << testing::PrintToString(actual) << " is not " << testing::PrintToString(expected);
}

inline gpu::Device& device() {
  static gpu::Device shared;
  return shared;
}

/// A shader and the files beside it, all in memory.
struct Project {
  std::string name;
  std::string text;
  std::map<std::string, std::string> others;
  gpu::dialects::ReadOptions options;

  gpu::dialects::ReadOptions reading() const {
    gpu::dialects::ReadOptions result = options;
    result.files = [*this](const std::filesystem::path& path) -> std::optional<std::string> {
      if (path == name) return text;
      const auto found = others.find(path.generic_string());
      return found == others.end() ? std::nullopt : std::optional(found->second);
    };
    return result;
  }

  gpu::dialects::ShaderFile read() const { return gpu::dialects::read_shader(name, reading()); }

  gpu::Shader shader() const { return {device(), {name}, {.read = reading()}}; }

  Image draw(std::vector<std::string> uniforms = {}) const {
    return shader().draw(coordinates(), {.uniforms = std::move(uniforms)});
  }

  /// Where the vertex (1, 1, 1) goes. The model matrix adds 10 to x, the view doubles, and the
  /// projection adds 100.
  Rgba clip_position() const {
    const std::array<float, 3> positions[] = {{1, 1, 1}};
    const auto matrix = [](float s, float x) {
      return std::array<float, 16>{s, 0, 0, 0, 0, s, 0, 0, 0, 0, s, 0, x, 0, 0, 1};
    };
    return shader()
        .transform({positions, {}, {}, matrix(1, 10), matrix(2, 0), matrix(1, 100), kSize})
        .at(0);
  }

  /// Expects drawing to throw a `Thrown` whose message holds `part`.
  template <class Thrown>
  void expect(std::string_view part) const {
    try {
      draw();
      ADD_FAILURE() << "no error, though expected: " << part;
    } catch (const Error& error) {
      EXPECT_NE(dynamic_cast<const Thrown*>(&error), nullptr) << "wrong status: " << error.what();
      EXPECT_TRUE(std::string_view(error.what()).contains(part))
          << error.what() << "\nlacks " << part;
    }
  }
};

}  // namespace pixref::hlsl_tests
