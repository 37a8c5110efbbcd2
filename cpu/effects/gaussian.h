#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Convolution gaussian(const Pass& pass) {
  const double sigma = pass.real("sigma");
  return normalised_line(pass, [=](int i) { return std::exp(-i * i / (2 * sigma * sigma)); });
}

}  // namespace pixref::cpu::PIXREF_ISA
