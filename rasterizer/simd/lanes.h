#pragma once

#include <array>
#include <cstdint>
#include <xsimd/xsimd.hpp>

namespace pixref::rasterizer::PIXREF_ISA {

using Floats = xsimd::batch<float>;
using Ints = xsimd::batch<int32_t>;
using Color = std::array<Floats, 3>;

inline constexpr int kLanes = Floats::size;

}  // namespace pixref::rasterizer::PIXREF_ISA
