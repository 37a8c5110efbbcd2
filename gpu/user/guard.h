#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace pixref::gpu {

/// Runs `work`, which calls the driver for the shader `name` and so may hang or crash. `identity`
/// is a hash of its code and its `-u` values.
using Guard = std::function<void(const std::string& name, size_t identity,
                                 const std::function<void()>& work)>;

}  // namespace pixref::gpu
