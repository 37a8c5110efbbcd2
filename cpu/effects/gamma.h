#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto gamma(const Pass& pass) {
  const float exponent = pass.real("exponent");
  return curve(pass, [=](auto&, auto value) { return power(value, exponent); });
}

}  // namespace pixref::cpu::PIXREF_ISA
