#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto color_matrix(const Pass& pass) {
  const auto m = floats<20>(pass.numbers("matrix"));
  return per_pixel([=](auto& at) {
    const auto c = at.read(0);
    const auto row = [&](int i) {
      return c.r * m[i] + m[i + 4] + c.g * m[i + 1] + c.b * m[i + 2] + c.a * m[i + 3];
    };
    return Color{row(0), row(5), row(10), row(15)};
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
