#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Convolution box(const Pass& pass) {
  return normalised_line(pass, [](int) { return 1; });
}

}  // namespace pixref::cpu::PIXREF_ISA
