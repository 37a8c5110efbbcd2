#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto night_vision(const Pass& pass) {
  const Weights weights = floats<3>(pass.numbers("weights"));
  const auto tint = floats<3>(pass.numbers("tint"));
  const float gain = pass.real("gain");
  const float vignette = pass.real("vignette");
  return per_pixel([=](auto& at) {
    const auto color = at.read(0);
    const auto luma = at.note("luma", dot(color, weights));
    const auto distance = at.note("distance", sqrt(square(at.u() - 0.5F) + square(at.v() - 0.5F)));
    const auto shade = at.note("shade", 1.0F - smoothstep(0.25F, 0.75F, distance) * vignette);
    const auto light = luma * gain * shade;
    return Color{light * tint[0], light * tint[1], light * tint[2], color.a};
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
