#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto grayscale(const Pass& pass) {
  const Weights weights = floats<3>(pass.numbers("weights"));
  return grey_per_pixel([=](auto& at) {
    const auto color = at.read(0);
    const auto grey = at.note("grey", dot(color, weights));
    return Color{grey, grey, grey, color.a};
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
