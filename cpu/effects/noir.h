#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto noir(const Pass& pass) {
  const Weights weights = floats<3>(pass.numbers("weights"));
  const float contrast = std::max(pass.real("contrast"), 0.0F);
  const float red = pass.real("red");
  return per_pixel([=](auto& at) {
    const auto color = at.read(0);
    const auto grey = at.note("grey", dot(color, weights));
    const auto hard = at.note("contrasted", (grey - 0.5F) * contrast + 0.5F);
    const auto tone = at.note("tone", grey * hard * 0.5F);
    const auto redness = color.r - max(color.g, color.b);
    const auto pop = at.note("pop", smoothstep(0.2F, 0.4F, redness) * red);
    const auto dimmed = mix(tone, at.number(0), pop);
    return Color{mix(tone, at.number(1), pop), dimmed, dimmed, color.a};
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
