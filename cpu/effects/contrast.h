#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto contrast(const Pass& pass) {
  const float amount = std::max(pass.real("amount"), 0.0F);
  return curve(pass, [=](auto& at, auto value) {
    return at.note("distance from grey", value - 0.5F) * amount + 0.5F;
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
