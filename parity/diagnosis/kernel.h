#pragma once

#include <optional>

#include "parity/diagnosis/diagnosis.h"

namespace pixref::parity {

/// The response of `draw` to an impulse in a picture of that size, trimmed evenly to the weights
/// that are not zero. Nothing unless it also predicts what `draw` makes of noise.
std::optional<Kernel> recover_kernel(const Draw& draw, Size size);

/// The two kernels and how they differ, if both are linear and they do. `second_size` shows whether
/// the shader's kernel changes with the picture.
std::optional<Cause> compare_kernels(const Draw& reference, const Draw& shader, Size size,
                                     std::optional<Size> second_size);

}  // namespace pixref::parity
