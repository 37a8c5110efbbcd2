#pragma once

#include <gtest/gtest.h>

#include <string>

#include "core/text.h"
#include "parity/result.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {

/// A shader with the input texel `c`, a function `tap`, these declarations and this colour.
inline std::string shader_with(const std::string& color, const std::string& declarations = "") {
  return "#version 330\nuniform sampler2D tex; in vec2 uv; out vec4 o;\n"
         "vec4 tap(float x, float y) { return texture(tex, uv + vec2(x, y) / textureSize(tex, 0)); "
         "}\n" +
         declarations + "\nvoid main() {\nvec4 c = tap(0, 0);\no = " + color + ";\n}\n";
}

inline testing::AssertionResult says(const std::string& text, const std::string& words) {
  if (text.contains(words)) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "'" << words << "' is not in:\n" << text;
}

/// Whether the result has the verdict, and its description the words.
inline testing::AssertionResult is(parity::Verdict verdict, const parity::Result& result,
                                   const std::string& words = "") {
  const std::string text = join(describe(result), "\n");
  if (result.verdict == verdict) return says(text, words);
  return testing::AssertionFailure() << "it is " << to_string(result.verdict) << ":\n" << text;
}

}  // namespace pixref::test
