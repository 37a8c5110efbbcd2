#pragma once

#include <span>

#include "core/envelope.h"
#include "core/profile.h"
#include "core/shot.h"

namespace pixref::parity {

struct PictureBounds {
  Envelope color;
  Envelope depth;
  int64_t certain = 0;  ///< How many pixels some triangle must cover.
};

/// Stage two: what a correct GPU may draw from these vertices.
///
/// Where several surfaces may win a pixel, any one of them is right, but a blend of two is not, nor
/// the colour of one with the depth of another. Such a pixel is undecided, and gets the bounds of
/// the surface that `drawn` comes nearest to. `extra_steps` widens the colour's, in 8-bit steps.
PictureBounds bound_picture(const Mesh& mesh, std::span<const ShadedVertex> shaded,
                            const Shot& shot, const Frame& drawn, const Profile& profile,
                            float extra_steps = 0);

}  // namespace pixref::parity
