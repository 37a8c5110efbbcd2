#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Resample pixelate(const Pass& pass) {
  const int cell = pass.integer("cell");
  const double anchor = pass.real("anchor");  // ½ for the cell's centre, 0 for its corner.
  return {.filter = pass.flag("bilinear") ? Resample::Filter::linear : Resample::Filter::nearest,
          .position = [=](int i) { return i - i % cell + anchor * cell; },
          .from_bottom = pass.flag("from_bottom")};
}

}  // namespace pixref::cpu::PIXREF_ISA
