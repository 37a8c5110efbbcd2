#pragma once

#include <cstdint>
#include <vector>

#include "core/image.h"

namespace pixref {

/// For each pixel and channel, the stored values that a correct GPU may produce.
struct Envelope {
  /// A comparison too close to call reaches the pixel, so its bounds cover both outcomes.
  static constexpr uint8_t kUndecided = 1;
  /// A NaN, an infinity or an overflow reaches the pixel. Any value is right; ignore its bounds.
  static constexpr uint8_t kUnbounded = 2;

  Image lo;                    ///< Inclusive, in the target's format.
  Image hi;                    ///< Inclusive, in the target's format.
  std::vector<uint8_t> flags;  ///< One for each pixel, row by row.
};

}  // namespace pixref
