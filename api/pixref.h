#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/error.h"
#include "core/image.h"
#include "gpu/device.h"
#include "io/image_file.h"
#include "parity/metrics/diff.h"
#include "parity/result.h"

// The library's public face, included as <pixref/pixref.h>. Its functions throw InputError and
// CannotJudge.
namespace pixref {

using gpu::Device;
using io::read_depth;
using io::read_image;
using io::write_image;
using parity::diff_images;
using parity::DiffOptions;
using parity::Result;
using parity::Verdict;

/// An image effect or a chain as the command line has it: {"bloom+noir", {"bloom.sigma=3"}}.
struct Reference {
  std::string effect;
  std::vector<std::string> parameters = {};
};

/// The CPU's picture, in the input's format.
Image render(const Reference& reference, const Inputs& inputs);

/// Judges a picture that any engine made from `inputs`, as `pixref check --image` does.
Result check_image(const Image& actual, const Reference& reference, const Inputs& inputs);

/// Draws a shader file on the generated inputs and judges it, as `pixref check --against` does.
/// Each uniform is "name=value".
Result check_shader(Device& device, const std::filesystem::path& shader, const Reference& reference,
                    const std::vector<std::string>& uniforms = {});

/// The verdict and what the command would print under it.
std::string explain(const Result& result);

}  // namespace pixref
