#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "gpu/dialects/dialect.h"

/// What engines and habit make of a variable's name. Case, underscores and a prefix of one letter
/// do not count, so u_resolution, uResolution and iResolution are one name.
namespace pixref::gpu::dialects::glsl {

/// The value that is supplied to a uniform of that name and type. See preludes/conventions.txt.
std::optional<Value> conventional_value(std::string_view name, std::string_view type);
/// For a vertex attribute or a varying.
std::optional<Attribute> conventional_meaning(std::string_view name);
/// Whether a sampler of that name is a pass's main input.
bool is_conventional_input(std::string_view name);

}  // namespace pixref::gpu::dialects::glsl
