#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Resample cell_mean(const Pass& pass) {
  const int cell = pass.integer("cell");
  return {.filter = Resample::Filter::mean_inside,
          .position = [=](int i) { return i * cell; },
          .side = cell,
          .from_bottom = pass.flag("from_bottom")};
}

}  // namespace pixref::cpu::PIXREF_ISA
