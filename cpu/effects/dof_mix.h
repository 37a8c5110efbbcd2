#pragma once

#include "cpu/maths/lens.h"

namespace pixref::cpu::PIXREF_ISA {

/// Inputs: the sharp picture, its small blurred copy, and depth.
inline auto dof_mix(const Pass& pass) {
  return per_pixel([lens = Lens(pass)](auto& at) {
    const auto sharp = at.read(0);
    const auto blurred = at.read(1);
    return mix(sharp, blurred, at.note("blur factor", lens.blur(at.read(2).r)));
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
