#pragma once

#include "cpu/maths/kernel.h"

namespace pixref::cpu::PIXREF_ISA {

/// Each doubling of the matrix puts the 2×2 pattern (0 2), (3 1) under four times the last one.
inline int bayer_index(int x, int y, int side) {
  constexpr int kPattern[2][2] = {{0, 2}, {3, 1}};
  if (side == 1) return 0;
  const int half = side / 2;
  return 4 * bayer_index(x % half, y % half, half) + kPattern[y / half][x / half];
}

inline auto dither(const Pass& pass) {
  const int n = pass.integer("side");
  std::array<Pattern, 8> thresholds{};
  for (int y = 0; y < 8; ++y) {
    const int row = pass.flag("from_bottom") ? (pass.size.height + 7 - y) % n : y % n;
    thresholds[y] = pattern([=](int x) { return (bayer_index(x % n, row, n) + 0.5F) / (n * n); });
  }
  auto levels = floats<4>(pass.numbers("bits"));
  for (float& bits : levels) bits = std::exp2(bits) - 1;

  return per_channel(pass, [=](auto& at, auto value, int c) {
    const auto threshold = at.note("threshold", at.pattern(thresholds[at.y % 8]));
    return at.note("level", floor(value * levels[c] + threshold)) / levels[c];
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
