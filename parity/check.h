#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/profile.h"
#include "gpu/device.h"
#include "gpu/user/shader.h"
#include "parity/against.h"
#include "parity/inputs.h"
#include "parity/result.h"

// Each check throws InputError and CannotJudge; `guarded` turns them into verdicts.
namespace pixref::parity {

struct CheckOptions {
  InputChoice inputs;
  std::optional<Format> format;  ///< Of the target. With none, rgba32f and then rgba8.
  Format intermediate = Format::rgba32f;
  Profile profile = profiles().front();
  float allowance = 0;    ///< In 8-bit steps.
  bool pictures = false;  ///< Fill in Result::pictures.
  bool diagnose = true;   ///< If not, a mismatch of a shader has only its counts.
  /// What Result::reproduce needs besides the above: shader files, -u and the like.
  std::vector<std::string> arguments;

  std::vector<Format> formats() const;
  cpu::Tolerance tolerance() const;
  /// The command that repeats the check on the input `name` alone.
  std::string command(const Against& against, const std::string& name) const;
};

/// The evidence with what `against` adds to it: the reference, and the settings to vary.
Evidence with_reference(Evidence evidence, const Against& against, const cpu::Tolerance& tolerance,
                        Format intermediate);

/// The built-in shaders of an image effect or a chain: each pass on the inputs that the GPU really
/// had, and end to end, as fragment shaders and, where the device has them, compute shaders. One
/// effect with no settings given is also checked in all its `variations` on the generated inputs.
Result check_builtin(gpu::Device& device, const Chain& chain, const CheckOptions& options = {});

/// A user's shader, and how the user asked for it to be drawn.
struct UserShader {
  gpu::Shader& shader;
  gpu::DrawOptions drawing;  ///< Its formats, sampling and precision are set by the check.
  /// Of samplers that declare none. With none here: the effect's `filter`, or else linear.
  std::optional<gpu::Filter> filter;
};

/// A user's shader, end to end. Result::device is left for the caller.
Result check_shader(const UserShader& user, const Against& against,
                    const CheckOptions& options = {});

/// An effect and settings that the shader passes against, if a search finds any.
std::optional<Against> identify(const UserShader& user);

/// A picture that the user's own engine made from `inputs`.
Result check_picture(Image actual, const Inputs& inputs, const Against& against,
                     const CheckOptions& options = {});
/// The same for a file, made from the one input of `options`.
Result check_capture(const std::string& file, const Against& against, const CheckOptions& options);

}  // namespace pixref::parity
