// Two shortcuts that are exact only because the input has 8 bits.
#pragma once

#include "cpu/pipeline.h"

namespace pixref::cpu::PIXREF_ISA {

/// Maps each byte of `source` through a curve. `curve` is what becomes of the 256 pixels (i, i, i,
/// i); its red, green and blue are alike. All three images have 8-bit channels.
std::unique_ptr<Stage> curve_stage(const Image& source, const Image& curve, Image& target);

/// A box filter along rows of whole pixels whose values are multiples of 1/`denominator`, as means
/// of bytes are. Their sums are exact, so a running sum that subtracts does no harm. It writes to
/// `target` or, if that is null, to such rows.
std::unique_ptr<Stage> running_row_stage(StageShape shape, int radius, int denominator,
                                         Image* target);
/// Whether floats hold those sums.
constexpr bool sums_are_exact(int radius, int denominator) {
  return denominator > 0 && int64_t{denominator} * (2 * radius + 9) < (1 << 24);
}

}  // namespace pixref::cpu::PIXREF_ISA
