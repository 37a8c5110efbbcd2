#pragma once

namespace pixref::gpu {

enum class Filter { nearest, linear };

}  // namespace pixref::gpu
