#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "core/image.h"
#include "core/plan.h"
#include "gpu/device.h"

namespace pixref::gpu {

/// The kind of shader that runs the kernels of gpu/shaders/. `compute` needs DeviceInfo::compute.
enum class Path { fragment, compute };
std::string_view to_string(Path path);

/// Which passes can be read back. With `result`, the compute path fuses passes.
enum class Keep { every_pass, result };

/// A plan with its shaders compiled and its textures allocated, to be drawn any number of times.
/// Every member throws CannotJudge if the device cannot do what is asked.
class Executor {
 public:
  /// Uploads `inputs`, and poisons the targets.
  Executor(Device& device, const Plan& plan, const Inputs& inputs, Path path = Path::fragment,
           Keep keep = Keep::every_pass);
  Executor(Executor&&) noexcept;
  Executor& operator=(Executor&&) noexcept;
  ~Executor();

  /// Replaces the inputs with others of the same size and format.
  void upload(const Inputs& inputs);
  /// Issues the passes, and does not wait for them.
  void draw();
  /// Waits until the device is idle.
  void finish();
  /// The last pass. `image` is reallocated only if its size or format differs.
  void read(Image& image) const;
  Image read_pass(int index) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// The image of every pass, each drawn from the images before it.
std::vector<Image> render_passes(Device& device, const Plan& plan, const Inputs& inputs,
                                 Path path = Path::fragment);

/// The result alone. On the compute path this runs other, fused shaders than render_passes does.
Image render(Device& device, const Plan& plan, const Inputs& inputs, Path path = Path::fragment);

}  // namespace pixref::gpu
