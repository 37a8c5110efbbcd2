#include "gpu/device.h"

#include <glad/egl.h>

#include <algorithm>
#include <cstdlib>
#include <optional>
#include <utility>

#include "core/error.h"
#include "core/text.h"
#include "gpu/context.h"

namespace pixref::gpu {
namespace {

constexpr std::string_view kInstallHint =
    "install a GPU driver, or Mesa's software one (Debian: libegl1 libegl-mesa0 libgl1-mesa-dri)";

/// Sets an environment variable for a while, which is the only way to choose among Mesa's drivers.
class ScopedVariable {
 public:
  ScopedVariable(const char* name, const char* value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value, 1);
  }
  ScopedVariable(const ScopedVariable&) = delete;
  ScopedVariable& operator=(const ScopedVariable&) = delete;
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// One way to reach a device.
struct Route {
  EGLenum platform;
  void* native;
  std::string_view mesa_driver;  ///< Empty to take the driver that the platform chooses.
};

/// Real GPUs first. EGL has one display for each platform and device, and it keeps the driver that
/// it was initialised with, so Mesa's two software drivers each prefer a platform of their own.
std::vector<Route> routes() {
  if (eglGetProcAddress == nullptr && gladLoaderLoadEGL(EGL_NO_DISPLAY) == 0) {
    throw CannotJudge("OpenGL is not available: libEGL.so.1 was not found; {}", kInstallHint);
  }
  if (eglGetPlatformDisplayEXT == nullptr) return {};

  std::array<EGLDeviceEXT, 64> devices{};
  EGLint count = 0;
  if (eglQueryDevicesEXT != nullptr) eglQueryDevicesEXT(devices.size(), devices.data(), &count);
  std::vector<Route> found;
  EGLDeviceEXT software = nullptr;
  for (EGLDeviceEXT device : std::span(devices).first(count)) {
    const char* extensions = eglQueryDeviceStringEXT(device, EGL_EXTENSIONS);
    if (extensions != nullptr && std::string_view(extensions).contains("MESA_device_software")) {
      software = device;
    } else {
      found.push_back({EGL_PLATFORM_DEVICE_EXT, device});
    }
  }
  if (software == nullptr) {
    found.push_back({EGL_PLATFORM_SURFACELESS_MESA, nullptr});
    return found;
  }
  found.insert(found.end(), {{EGL_PLATFORM_DEVICE_EXT, software},
                             {EGL_PLATFORM_SURFACELESS_MESA, nullptr, "softpipe"},
                             {EGL_PLATFORM_SURFACELESS_MESA, nullptr, "llvmpipe"}});
  return found;
}

/// Null on failure. A display is never terminated, since another Device may be using it.
EGLDisplay initialise(const Route& route) {
  std::optional<ScopedVariable> driver;
  std::optional<ScopedVariable> software;
  if (!route.mesa_driver.empty()) {
    driver.emplace("GALLIUM_DRIVER", std::string(route.mesa_driver).c_str());
    software.emplace("LIBGL_ALWAYS_SOFTWARE", "1");
  }
  EGLDisplay display = eglGetPlatformDisplayEXT(route.platform, route.native, nullptr);
  if (display == EGL_NO_DISPLAY || eglInitialize(display, nullptr, nullptr) == EGL_FALSE) {
    return nullptr;
  }
  // The functions of EGL 1.1 and later load only once a display can state its version.
  if (eglBindAPI == nullptr) gladLoaderLoadEGL(display);
  return display;
}

std::string gl_string(GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); }

bool matches(const DeviceInfo& info, std::string_view name) {
  return lowercase(info.vendor + " " + info.name).contains(lowercase(name));
}

}  // namespace

Device::Device(Display display) : display_(display.handle) {
  const Context& core = context();
  info_.name = gl_string(GL_RENDERER);
  info_.vendor = gl_string(GL_VENDOR);
  info_.version = gl_string(GL_VERSION);
  info_.gl_version = core.version();
  info_.software = std::ranges::any_of(std::array{"llvmpipe", "softpipe", "swiftshader", "swrast"},
                                       [&](const char* name) { return matches(info_, name); });
  info_.compute = info_.gl_version >= 430;
  info_.subpixel_bits = get_integer(GL_SUBPIXEL_BITS);
  info_.max_side = get_integer(GL_MAX_TEXTURE_SIZE);
}

std::vector<Device> Device::open_until(const std::string_view* name) {
  std::vector<Device> devices;
  const auto is_open = [&](std::string_view wanted) {
    return std::ranges::any_of(devices, [&](const Device& d) { return matches(d.info(), wanted); });
  };
  std::string failure;
  for (const Route& route : routes()) {
    if (!route.mesa_driver.empty() && is_open(route.mesa_driver)) continue;
    EGLDisplay display = initialise(route);
    if (display == nullptr) continue;
    try {
      Device device(Display{display});
      if (!is_open(device.info().name)) devices.push_back(std::move(device));
    } catch (const CannotJudge& error) {
      failure = error.what();
    }
    if (name != nullptr && is_open(*name)) break;
  }
  if (devices.empty()) {
    throw CannotJudge("OpenGL is not available: {}; {}",
                      failure.empty() ? "EGL has no working device" : failure, kInstallHint);
  }
  return devices;
}

Device::Device(std::string_view name)
    : Device([name] {
        std::vector<Device> devices = open_until(&name);
        if (matches(devices.back().info(), name)) return std::move(devices.back());
        std::vector<std::string> names;
        names.reserve(devices.size());
        for (const Device& device : devices) names.push_back(device.info().name);
        throw InputError("no device is called '{}'; give part of one of these names: {}", name,
                         join(names, "; "));
      }()) {}

Device::Device(Device&&) noexcept = default;
Device& Device::operator=(Device&&) noexcept = default;
Device::~Device() = default;

std::vector<Device> Device::all() { return open_until(nullptr); }

Context& Device::context(Api api) {
  std::unique_ptr<Context>& context = contexts_.at(std::to_underlying(api));
  if (!context) context = std::make_unique<Context>(display_, api);
  context->make_current();
  return *context;
}

}  // namespace pixref::gpu
