#pragma once

#include "cpu/simd/bounds_context.h"

namespace pixref::cpu::PIXREF_ISA {

/// The bounds of a Resample that takes one nearest or bilinear sample of its last feed. With
/// `may_stray`, a nearest sample on the boundary between texels may take either.
std::unique_ptr<Stage> point_bounds_stage(StageShape shape, ResampleTable table, Alpha alpha,
                                          const BoundsContext::Settings& settings, bool may_stray);

}  // namespace pixref::cpu::PIXREF_ISA
