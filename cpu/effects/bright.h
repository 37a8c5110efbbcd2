#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto bright(const Pass& pass) {
  const Weights weights = floats<3>(pass.numbers("weights"));
  const float threshold = pass.real("threshold");
  return per_pixel([=](auto& at) {
    const auto color = at.read(0);
    const auto luma = at.note("luma", dot(color, weights));
    return select(luma > threshold, color, at.number(0));
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
