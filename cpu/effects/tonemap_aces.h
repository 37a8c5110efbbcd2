#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

/// Krzysztof Narkowicz, "ACES Filmic Tone Mapping Curve", 2016.
inline auto tonemap_aces(const Pass& pass) {
  const float exposure = pass.real("exposure");
  return curve(pass, [=](auto& at, auto value) {
    const auto x = at.note("exposed", value * exposure);
    return x * (x * 2.51F + 0.03F) / (x * (x * 2.43F + 0.59F) + 0.14F);
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
