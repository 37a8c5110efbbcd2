#pragma once

#include "gpu/user/shader.h"
#include "parity/check.h"

// Bounds for a shader that no effect describes. They are measured, by drawing it again with the
// errors that the profile allows.
namespace pixref::parity {

inline bool is_finite(const Rgba& value) {
  return value[0] * 0 + value[1] * 0 + value[2] * 0 + value[3] * 0 == 0;
}

/// A picture, and how far those errors move it.
struct Spread {
  Image value;  ///< rgba32f, as are the two margins.
  Image below;
  Image above;
  Image tips;  ///< r32f: 1 where the errors decide whether the pixel is written and finite.

  /// With no margins.
  static Spread exactly(Image value);
};

/// A shader with everything set but its inputs.
struct Rendition {
  gpu::Shader& shader;
  gpu::DrawOptions options;

  Image draw(const Inputs& inputs) const { return shader.draw(inputs, options); }
  /// Into rgba32f, whatever the format in `options`.
  Image floats(const Inputs& inputs) const;

  Spread exact(const Inputs& inputs) const;
  Spread perturbed(const Inputs& inputs, const Profile& profile) const;
  /// If this shader samples between texels, widens another's spread by its filter's error.
  void allow_for_filter(Spread& other, const Inputs& inputs, const Profile& profile) const;
};

/// The values of `format` that are within the spread, 1/16 of an 8-bit step and the allowance.
/// Pixels that are not finite are unbounded.
Envelope envelope_of(const Spread& spread, Format format, const CheckOptions& options);

}  // namespace pixref::parity
