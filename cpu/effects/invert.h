#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto invert(const Pass& pass) {
  return curve(pass, [](auto&, auto value) { return 1.0F - value; });
}

}  // namespace pixref::cpu::PIXREF_ISA
