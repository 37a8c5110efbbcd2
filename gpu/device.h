#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace pixref::gpu {

class Context;

/// The kinds of context that a device can have at once. They share no objects.
enum class Api { core, compatibility, es };

/// What a driver says of itself.
struct DeviceInfo {
  std::string name;  ///< GL_RENDERER.
  std::string vendor;
  std::string version;    ///< GL_VERSION.
  int gl_version = 0;     ///< As in a #version line: 330, 450.
  bool software = false;  ///< It runs on the CPU.
  bool compute = false;   ///< It has compute shaders.
  int subpixel_bits = 0;
  int max_side = 0;  ///< Of a texture that can be drawn into.
};

/// A GPU or a software driver, opened without a display. Use it from one thread at a time, and
/// keep it until the objects made on it are gone.
class Device {
 public:
  /// `name` is any part of a device's name or vendor, in any case: "nvidia", "llvmpipe",
  /// "softpipe". With none, a real GPU is preferred. Throws CannotJudge if there is no OpenGL 3.3,
  /// and InputError if no device has that name.
  explicit Device(std::string_view name = {});
  Device(Device&&) noexcept;
  Device& operator=(Device&&) noexcept;
  ~Device();

  /// Every device, the default first. Throws CannotJudge if there is none.
  static std::vector<Device> all();

  const DeviceInfo& info() const { return info_; }

  /// Makes this context current, creating it on first use. Throws CannotJudge if the driver lacks
  /// it.
  Context& context(Api api = Api::core);

 private:
  struct Display {
    void* handle;
  };
  explicit Device(Display display);
  /// Opens the devices in order of preference, and stops after the first one that `name` matches.
  static std::vector<Device> open_until(const std::string_view* name);

  void* display_;
  std::array<std::unique_ptr<Context>, 3> contexts_;
  DeviceInfo info_;
};

}  // namespace pixref::gpu
