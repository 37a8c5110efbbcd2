#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto srgb_decode(const Pass& pass) {
  return curve(pass, [](auto&, auto value) { return from_srgb(value); });
}

}  // namespace pixref::cpu::PIXREF_ISA
