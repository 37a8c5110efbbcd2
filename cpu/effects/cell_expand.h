#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Resample cell_expand(const Pass& pass) {
  const double cell = pass.real("cell");
  return {.filter = Resample::Filter::nearest,
          .position = [=](int i) { return std::floor(i / cell) + 0.5; },
          .from_bottom = pass.flag("from_bottom")};
}

}  // namespace pixref::cpu::PIXREF_ISA
