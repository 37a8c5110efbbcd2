#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto tonemap_reinhard(const Pass& pass) {
  const float exposure = pass.real("exposure");
  return curve(pass, [=](auto& at, auto value) {
    const auto x = at.note("exposed", value * exposure);
    return x / (1.0F + x);
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
