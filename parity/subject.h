#pragma once

#include "parity/check.h"

namespace pixref::parity {

/// A user's shader, set up to be drawn as the effect that it stands for would have it.
class Subject {
 public:
  /// How a shader's picture depends on its samplers' filter.
  enum class Reliance {
    none,
    bilinear,  ///< It samples between texel centres, as to pair taps.
    nearest,   ///< It does so with nearest filtering, and may therefore land on a boundary.
  };

  Subject(const UserShader& user, Against against, Format intermediate);

  /// What it is held against, with the origin of its dialect unless one was given.
  const Against& against() const { return against_; }
  /// The format between the effect's passes. A single draw keeps its values in registers.
  Format intermediate() const;

  /// What `draw` does by default for a target of that format.
  gpu::DrawOptions options(Format format) const;
  /// The picture, unclamped.
  Image draw(const Inputs& inputs, gpu::DrawOptions options) const;
  Draw as_draw() const;

  /// Draws with each filter, to see whether they differ by more than `envelope` is wide.
  Reliance reliance(const Inputs& inputs, const Envelope& envelope, bool clamp) const;
  /// Where a slight change of uv changes the picture and one of the outcomes is right, allows them
  /// all and marks the pixel as undecided.
  void allow_either_texel(const Inputs& inputs, float uv_error, Envelope& envelope,
                          bool clamp) const;
  bool leaves_pixels_unwritten(const Inputs& inputs) const;

 private:
  UserShader user_;
  Against against_;
  Format intermediate_;
};

}  // namespace pixref::parity
