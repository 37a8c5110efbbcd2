#pragma once

#include "gpu/device.h"

namespace pixref::gpu {

/// What a driver does where OpenGL leaves it the choice. It is measured to be reported, and never
/// changes a verdict. A step is 1/255.
struct Behaviour {
  /// The bits of a bilinear weight; 0 stands for 12 or more.
  int subtexel_bits_rgba8 = 0;
  int subtexel_bits_float = 0;
  double bilinear_error = 0;  ///< The largest on RGBA8 noise, in steps.
  /// The share of nearest samples exactly between two texels that take the lower one.
  double boundary_takes_lower = 0;
  double uv_error = 0;  ///< Of an interpolated coordinate at kUvProbeWidth, in texels.

  double store_below = 0;  ///< The most that a store to RGBA8 lowers a value, in steps.
  double store_above = 0;
  bool half_truncates = false;   ///< A store to RGBA16F rounds towards zero.
  double srgb_encode_error = 0;  ///< In steps.
  double srgb_decode_error = 0;

  float round_tie = 0;     ///< round(2.5).
  float pow_zero = 0;      ///< pow(0, 0).
  float pow_negative = 0;  ///< pow(-0.5, 2).
};

inline constexpr int kUvProbeWidth = 3839;

Behaviour measure_behaviour(Device& device);

}  // namespace pixref::gpu
