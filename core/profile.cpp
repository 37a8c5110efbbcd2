#include "core/profile.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.h"

namespace pixref {
namespace {

constexpr float kUlp = 0x1p-23F;
constexpr float kHalfUlp = 0x1p-10F;

// OpenGL promises next to nothing about filtering and stores, so these are the figures of
// Direct3D 11.3, which all desktop hardware meets, widened where a measured driver requires.
constexpr Profile kDesktop = {
    .name = "desktop",
    .summary = "Direct3D 11 class hardware and Mesa's software drivers",
    .float_error = kUlp,            // GLSL leaves the rounding mode open.
    .division_error = 2.5F * kUlp,  // GLSL 4.6, section 4.7.1.
    .log_error = 0x1p-21F,          // The same section: 2^-21 near 1, 3 ULP elsewhere.
    .exp_error = 0x1p-21F,          // Direct3D; GLSL adds 2|x| ULP.
    .trig_error = 0.0008F,          // Direct3D; GLSL states none.
    .uv_error = 0.001F,             // NVIDIA is off by 0.0008 texel at width 3839.
    .subtexel_bits = 8,             // Direct3D.
    .weight_rounding = 0.6F,        // Direct3D.
    .filter_error = 1.0F / 256,     // NVIDIA: 0.88/255 of full contrast, float textures too.
    .filter_rounding = 1,           // llvmpipe rounds to whole steps after each axis.
    .store_error = 0.6F,            // Direct3D; NVIDIA reaches 0.562.
    .srgb_encode_error = 0.7F,      // Direct3D allows 0.6; llvmpipe reaches 0.66.
    .srgb_decode_error = 0.5F,      // Direct3D; NVIDIA reaches 0.43.
    .subpixel_bits = 8,             // Direct3D.
    .honours_mediump = false,
    .telling_gain = 0.98F,
};

constexpr Profile kLax = [] {
  Profile lax = kDesktop;
  lax.name = "lax";
  lax.summary = "the specifications' minimums, and half-precision arithmetic";
  lax.float_error = kHalfUlp;
  lax.division_error = 2.5F * kHalfUlp;
  lax.log_error = 0x1p-7F;  // Vulkan, for 16-bit floats, as are the next two.
  lax.exp_error = kHalfUlp;
  lax.trig_error = 0x1p-7F;
  lax.subtexel_bits = 4;  // Vulkan's minimum.
  lax.store_error = 1;    // OpenGL lets a store take either neighbour.
  lax.srgb_encode_error = 1;
  lax.subpixel_bits = 4;  // OpenGL's minimum.
  lax.telling_gain = 0.9F;
  return lax;
}();

// The bounds stay those of desktop: the question is whether mediump takes a shader outside them.
constexpr Profile kMobile = [] {
  Profile mobile = kDesktop;
  mobile.name = "mobile";
  mobile.summary = "as desktop, but GLSL ES shaders run with their mediump and lowp as written";
  mobile.honours_mediump = true;
  return mobile;
}();

constexpr std::array kProfiles = {kDesktop, kLax, kMobile};

}  // namespace

float Profile::uv_error_at(int texels) const {
  // Interpolation is off by up to 2^-22 of the side: 0.0008 texel at width 3839 on NVIDIA. Its
  // sampler loses up to 2^-21 more: from width 3190 it can give a neighbour a weight of 1/256,
  // which takes an error of 0.002 texel.
  const float error = std::max(uv_error, 3 * 0x1p-22F * static_cast<float>(texels));
  // Past 2184 texels that is enough to round a texel's centre to the next bilinear weight.
  const float unit = std::ldexp(1.0F, -subtexel_bits);
  return error < (1 - weight_rounding) * unit ? error : error + weight_rounding * unit;
}

std::span<const Profile> profiles() { return kProfiles; }

const Profile& find_profile(std::string_view name) {
  std::vector<std::string> known;
  for (const Profile& profile : kProfiles) {
    if (known.emplace_back(profile.name) == name) return profile;
  }
  throw unknown_name("profile", name, known);
}

}  // namespace pixref
