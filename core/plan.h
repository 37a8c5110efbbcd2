#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/image.h"

namespace pixref {

/// What lies beyond a texture's border. `zero` is transparent black.
enum class Edge { clamp, repeat, mirror, zero };

/// A pass's alpha: that of its first input at the same pixel, computed like a colour, or 1.
enum class Alpha { keep, filter, one };

/// An input of a pass: one of these two, or the index of an earlier pass.
using Source = int;
inline constexpr Source kColorInput = -1;
inline constexpr Source kDepthInput = -2;

/// A uniform's value: a number, a flag, a vector or an array.
struct Uniform {
  Uniform(double number) : numbers{number} {}
  Uniform(std::vector<double> list) : numbers(std::move(list)) {}

  std::vector<double> numbers;
};

/// One full-screen draw. Its coordinates have x to the right and y down, as Image has.
struct Pass {
  std::string name;    ///< For people; unique within an effect.
  std::string kernel;  ///< The stem of its maths in cpu/effects/ and of its shader in gpu/shaders/.
  std::vector<Source> inputs;
  std::map<std::string, Uniform, std::less<>> uniforms;
  Size size;
  Edge edge = Edge::clamp;
  Alpha alpha = Alpha::filter;
  Format format = Format::rgba32f;  ///< Of its target.
  std::string effect;

  const std::vector<double>& numbers(const char* uniform) const {
    return uniforms.at(uniform).numbers;
  }
  float real(const char* uniform) const { return static_cast<float>(numbers(uniform).at(0)); }
  int integer(const char* uniform) const { return static_cast<int>(numbers(uniform).at(0)); }
  bool flag(const char* uniform) const { return integer(uniform) != 0; }
};

/// The passes of an effect or a chain, in order. The last one is the result.
struct Plan {
  std::vector<Pass> passes;

  Size size() const { return passes.back().size; }
  Format format() const { return passes.back().format; }
};

}  // namespace pixref
