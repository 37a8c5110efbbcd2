#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline Convolution directional_blur(const Pass& pass) {
  const int taps = pass.integer("taps");
  const std::vector<double>& direction = pass.numbers("direction");
  Convolution blur = {.bilinear = true};
  for (int i = 0; i < taps; ++i) {
    const double along = (i / (taps - 1.0) - 0.5) * pass.real("strength");  // In uv units.
    blur.taps.emplace_back(direction[0] * along * pass.size.width,
                           direction[1] * along * pass.size.height, 1.0 / taps);
  }
  return blur;
}

}  // namespace pixref::cpu::PIXREF_ISA
