#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

/// How blurred a depth is: 0 at the focus, rising to 1 at half the range from it.
struct Lens {
  explicit Lens(const Pass& pass) : focus(pass.real("focus")), range(pass.real("range")) {}

  auto blur(const auto& depth) const { return smoothstep(0, range / 2, abs(focus - depth)); }

  float focus;
  float range;
};

}  // namespace pixref::cpu::PIXREF_ISA
