#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <vector>

#include "parity/compare/variants.h"

namespace pixref::parity {

/// What was compiled of one version of a shader.
struct Coverage {
  std::vector<ShaderSource> variants;  ///< At least one.
  std::set<std::filesystem::path> files;
};

/// The first conditional block, ShaderLab program or HLSL function of `version` that differs from
/// all those of `other`, in more than comments and layout, and that none of its variants includes.
std::optional<gpu::dialects::Location> uncompiled_change(const Coverage& version,
                                                         const Coverage& other);

}  // namespace pixref::parity
