#pragma once

#include <vector>

#include "parity/benchmark/measurement.h"
#include "parity/check.h"
#include "parity/geometry/drawing.h"

// Each result is held against its envelope first, and a wrong one is not timed. These functions
// throw InputError and CannotJudge.
namespace pixref::parity::benchmark {

/// One size and format.
struct Heat {
  /// One input, or none for @scene. The format is rgba8 unless one is given.
  CheckOptions check;
  std::vector<Backend> backends;
  double seconds = 0.2;  ///< For the samples of each backend.
};

/// An image effect or a chain on the backends of `heat` that are built in. `device` may be null if
/// they are all the CPU's.
std::vector<Measurement> race_effect(gpu::Device* device, const Chain& chain, const Heat& heat);

/// An effect that draws a mesh. It has no scalar and no compute backend.
std::vector<Measurement> race_mesh(gpu::Device* device, const Chain& chain,
                                   const MeshChoice& choice, const Heat& heat);

/// A user's shader, and the effect that it stands for on the CPU backends of `heat`. With no
/// `against` it is timed alone and marked unverified.
std::vector<Measurement> race_shader(gpu::Device& device, const UserShader& user,
                                     const std::optional<Against>& against, const Heat& heat);

}  // namespace pixref::parity::benchmark
