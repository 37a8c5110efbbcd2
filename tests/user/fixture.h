#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "core/error.h"
#include "gpu/device.h"
#include "gpu/user/shader.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {

inline constexpr Size kSize = {7, 5};

/// Every pixel and channel differs, so any flip, shift or swap shows.
inline Rgba pattern(int x, int y) {
  return {(x + 1) / 8.0F, (y + 1) / 8.0F, (x * y + 1) / 32.0F, 0.5F + x / 16.0F};
}

inline Inputs patterned(Size size = kSize) {
  Inputs inputs{Image(size, Format::rgba32f), Image(size, Format::r32f, {4, 4, 4, 1})};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) inputs.color.set(x, y, pattern(x, y));
  }
  return inputs;
}

/// The pattern, `dy` rows further down.
inline std::function<Rgba(int, int)> pattern_below(int dy) {
  return [dy](int x, int y) { return pattern(x, std::clamp(y + dy, 0, kSize.height - 1)); };
}

inline std::function<Rgba(int, int)> flat(Rgba color) {
  return [color](int, int) { return color; };
}

inline testing::AssertionResult shows(const Image& image,
                                      const std::function<Rgba(int, int)>& expected,
                                      float tolerance = 1e-3F) {
  for (int y = 0; y < image.height(); ++y) {
    for (int x = 0; x < image.width(); ++x) {
      for (int c = 0; c < 4; ++c) {
        if (std::abs(image.at(x, y)[c] - expected(x, y)[c]) <= tolerance) continue;
        return testing::AssertionFailure()
               << "channel " << c << " of (" << x << ", " << y << ") is " << image.at(x, y)[c]
               << ", not " << expected(x, y)[c];
      }
    }
  }
  return testing::AssertionSuccess();
}

template <class Thrown = InputError>
testing::AssertionResult refused(const std::function<void()>& action,
                                 const std::vector<std::string>& words) {
  try {
    action();
  } catch (const Thrown& error) {
    for (const std::string& word : words) {
      if (std::string_view(error.what()).contains(word)) continue;
      return testing::AssertionFailure() << "'" << word << "' is not in: " << error.what();
    }
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << "it was accepted";
}

/// Writes shaders to a scratch folder and draws them on the pattern.
class UserShader : public testing::Test {
 protected:
  gpu::Shader load(const std::string& name, const std::string& text) {
    return gpu::Shader(device, {folder.write(name, text)}, options);
  }
  Image draw(const std::string& name, const std::string& text,
             std::vector<std::string> uniforms = {}) {
    return load(name, text).draw(patterned(), {.uniforms = std::move(uniforms)});
  }
  /// A GLSL 330 shader with a sampler `tex`, `uv`, these declarations and this colour.
  static std::string glsl330(const std::string& declarations, const std::string& color) {
    return "#version 330\nuniform sampler2D tex; in vec2 uv; out vec4 o;\n" + declarations +
           "\nvoid main() { o = " + color + "; }\n";
  }

  gpu::Device device;
  ScratchFolder folder;
  gpu::ShaderOptions options;
};

}  // namespace pixref::test
