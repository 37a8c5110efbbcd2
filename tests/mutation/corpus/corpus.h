#pragma once

// Right and wrong shaders for the image effects, made by editing a right one.
//
// A file in shaders/ has a line that names the effect and its options, a function `effect` that
// goes into frame.glsl, a line of dashes, and then a line for each mutant:
//
//   CAUSES | description | old text => new text | -p name=value | ...
//
// CAUSES is `right`, or the kinds of cause that would be true, or `unknown` for a fault that is of
// no kind. A line `@name` stands for that line of shared.edits. The causes are model-labelled.

#include <string>
#include <vector>

#include "parity/check.h"

namespace pixref::test {

struct Mutant {
  std::string description;
  std::vector<std::string> causes;
  std::vector<std::string> passes;  ///< GLSL.
  parity::Against against;
  parity::CheckOptions options;
  std::optional<gpu::Filter> filter;

  bool is_right() const { return causes.front() == "right"; }
  gpu::Shader compile(gpu::Device& device) const;
};

/// The stems of the files.
std::vector<std::string> mutant_families();
std::vector<Mutant> mutants_of(const std::string& family);

}  // namespace pixref::test
