#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto srgb_encode(const Pass& pass) {
  return curve(pass, [](auto&, auto value) { return to_srgb(value); });
}

}  // namespace pixref::cpu::PIXREF_ISA
