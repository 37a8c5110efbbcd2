#pragma once

#include "cpu/maths/lens.h"

namespace pixref::cpu::PIXREF_ISA {

/// Inputs: colour and depth. A nearer tap counts only as far as it is blurred itself, which keeps
/// a sharp foreground from bleeding over the background.
inline auto dof_disc(const Pass& pass) {
  const float radius = pass.real("radius");
  const int taps = pass.integer("taps");
  const auto offsets = floats<2 * kMaxMeanTaps>(pass.numbers("offsets"));
  const auto [least, most] = std::ranges::minmax(offsets);
  const int reach = static_cast<int>(radius * std::max(-least, most)) + 3;

  return gather({reach, reach}, [=, lens = Lens(pass)](auto& at) {
    const auto depth = at.read(1).r;
    const auto disc = at.note("disc radius", lens.blur(depth) * radius);
    WeightedMean mean(at.read(0));
    for (int i = 0; i < taps; ++i) {
      const auto dx = disc * offsets[2 * i];
      const auto dy = disc * offsets[2 * i + 1];
      const auto tap_depth = at.sample(1, dx, dy).r;
      const auto weight = select(tap_depth > depth, at.number(1), lens.blur(tap_depth));
      mean.add(at.sample(0, dx, dy), at.note("weight", weight));
    }
    return mean.result();
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
