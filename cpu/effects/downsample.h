#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Resample downsample(const Pass& pass) {
  const int factor = pass.integer("factor");
  return {.filter = Resample::Filter::mean,
          .position = [=](int i) { return i * factor; },
          .side = factor};
}

}  // namespace pixref::cpu::PIXREF_ISA
