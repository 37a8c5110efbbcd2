#pragma once

#include <span>

#include "core/envelope.h"
#include "core/profile.h"
#include "cpu/render.h"

namespace pixref::cpu {

/// What is known of the shader to be judged. The defaults describe the built-in shaders, which
/// fetch texels by index and have exact constants.
struct Tolerance {
  Profile profile = profiles().front();
  /// How many draws of a user's shader stand for the plan. Their fetches go through interpolated
  /// coordinates, and their constants may be rounded, which is worth 1/16 of an 8-bit step.
  int user_draws = 0;
  /// The shader's output depends on the sampler's filter: it pairs taps, or samples on the boundary
  /// between texels.
  bool leans_on_filtering = false;
  /// Clamp the bounds to 0..1, for an output that is clamped before it is judged.
  bool clamp = false;
  float extra_steps = 0;  ///< A further allowance, in 8-bit steps.
};

/// What a correct GPU may leave in the last pass's target, from the plan's inputs.
Envelope envelope(const Plan& plan, const Inputs& inputs, const Tolerance& tolerance = {},
                  const Schedule& schedule = {});

/// The same for pass `index` alone, given what the earlier passes really stored.
Envelope pass_envelope(const Plan& plan, size_t index, const Inputs& inputs,
                       std::span<const Image> earlier, const Tolerance& tolerance = {},
                       const Schedule& schedule = {});

}  // namespace pixref::cpu
