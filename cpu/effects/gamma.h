#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto gamma(const Pass& pass) {
  const float exponent = pass.real("exponent");
  return per_channel(pass, [=](auto&, auto value, int) { return power(value, exponent); });
}

}  // namespace pixref::cpu::PIXREF_ISA
