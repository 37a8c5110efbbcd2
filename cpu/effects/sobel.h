#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

/// The last pass. Its inputs are the picture, and the gradients gx and gy from two convolutions.
inline auto sobel(const Pass& pass) {
  const bool euclidean = pass.flag("euclidean");
  const bool binary = pass.flag("binary");
  const float threshold = pass.real("threshold");
  return per_pixel([=](auto& at) {
    const auto edge = [&](auto gx, auto gy) {
      const auto magnitude =
          at.note("magnitude", euclidean ? sqrt(square(gx) + square(gy)) : abs(gx) + abs(gy));
      return binary ? select(magnitude > threshold, at.number(1), at.number(0)) : magnitude;
    };
    const auto gx = at.read(1);
    const auto gy = at.read(2);
    return Color{edge(gx.r, gy.r), edge(gx.g, gy.g), edge(gx.b, gy.b), at.number(1)};
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
