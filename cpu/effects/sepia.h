#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto sepia(const Pass& pass) {
  const float amount = pass.real("amount");
  return per_pixel([=](auto& at) {
    const auto color = at.read(0);
    const auto toned =
        Color{dot(color, {0.393F, 0.769F, 0.189F}), dot(color, {0.349F, 0.686F, 0.168F}),
              dot(color, {0.272F, 0.534F, 0.131F}), color.a};
    return mix(color, at.note("toned", toned), at.number(amount));
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
