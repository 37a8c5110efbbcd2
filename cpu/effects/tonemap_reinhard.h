#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

inline auto tonemap_reinhard(const Pass& pass) {
  const float exposure = pass.real("exposure");
  return per_channel(pass, [=](auto& at, auto value, int) {
    const auto x = at.note("exposed", value * exposure);
    return x / (1.0F + x);
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
