#pragma once

#include <span>
#include <string_view>

namespace pixref {

/// What a correct GPU may do. Every tolerance is derived from these figures; profile.cpp gives the
/// source of each. A step is one code of the format in question.
struct Profile {
  std::string_view name;
  std::string_view summary;

  float float_error;     ///< Relative, of one addition or multiplication.
  float division_error;  ///< Relative, of a division or a square root.
  float log_error;       ///< Of log2: absolute, or relative where the result is beyond 1.
  float exp_error;       ///< Relative, of exp2(x), before the part that grows with x.
  float trig_error;      ///< Absolute, of sin and cos.

  float uv_error;  ///< Of an interpolated coordinate, in texels. See uv_error_at.
  int subtexel_bits;
  float weight_rounding;  ///< Of a bilinear weight, in units of its last bit.
  float filter_error;     ///< Of a 2-D bilinear sample beyond its weights, as a share of contrast.
  float filter_rounding;  ///< Of a filtered value, in steps of the texture's format.

  float store_error;        ///< From float to an integer format, in steps.
  float srgb_encode_error;  ///< In steps.
  float srgb_decode_error;  ///< In steps.

  int subpixel_bits;  ///< Of the rasterizer's window coordinates.

  bool honours_mediump;  ///< Judge a GLSL ES shader as written, not promoted to highp.
  float telling_gain;    ///< A check that would also pass this gain is inconclusive.

  /// The uv error along a side of `texels`: a float coordinate resolves less of a larger texture.
  float uv_error_at(int texels) const;
};

/// `desktop`, which is the default, then `lax` and `mobile`.
std::span<const Profile> profiles();
/// Throws InputError.
const Profile& find_profile(std::string_view name);

}  // namespace pixref
