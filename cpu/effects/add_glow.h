#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto add_glow(const Pass& pass) {
  const float intensity = pass.real("intensity");
  return per_pixel([=](auto& at) {
    const auto color = at.read(0);
    const auto glow = at.note("glow", at.read(1) * intensity);
    return with_alpha(color + glow, color.a);
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
