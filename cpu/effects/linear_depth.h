#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

/// A depth buffer is linear in 1/z, from 1/at_zero to 1/at_one.
inline auto linear_depth(const Pass& pass) {
  const float from = 1 / pass.real("at_zero");
  const float to = 1 / pass.real("at_one");
  return grey_per_pixel([=](auto& at) {
    const auto depth = at.number(1) / mix(at.number(from), at.number(to), at.read(0).r);
    return Color{depth, depth, depth, at.number(1)};
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
