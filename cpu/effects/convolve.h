#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Convolution convolve(const Pass& pass) {
  const int columns = pass.integer("columns");
  const int rows = pass.integer("rows");
  Convolution convolution = {.bias = pass.real("bias")};
  for (int i = 0; i < columns * rows; ++i) {
    const int dx = i % columns - columns / 2;
    const int dy = i / columns - rows / 2;
    convolution.taps.emplace_back(dx, dy, pass.numbers("kernel")[i] / pass.real("divisor"));
  }
  return convolution;
}

}  // namespace pixref::cpu::PIXREF_ISA
