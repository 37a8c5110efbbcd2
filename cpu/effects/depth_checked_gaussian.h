#pragma once

#include "cpu/effects/gaussian.h"

namespace pixref::cpu::PIXREF_ISA {

/// Inputs: colour and depth. A tap in front of the centre gives its weight to the centre.
inline auto depth_checked_gaussian(const Pass& pass) {
  const Convolution line = gaussian(pass);
  return gather(line.reach(), [taps = line.taps](auto& at) {
    const auto centre = at.read(0);
    const auto depth = at.read(1).r;
    auto sum = centre * 0.0F;
    for (const Tap& tap : taps) {
      const int dx = static_cast<int>(tap.dx);
      const int dy = static_cast<int>(tap.dy);
      const auto in_front = depth > at.fetch(1, dx, dy).r;
      const auto color = select(in_front, centre, at.fetch(0, dx, dy));
      sum = sum + color * at.weight(tap.weight);
    }
    return sum;
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
