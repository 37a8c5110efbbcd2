#pragma once

#include <string>

#include "app/viewer/renderer.h"

// ImGui controls. Each function returns whether the user changed something.
namespace pixref::app::viewer {

/// A control for each parameter of the chain's effects. A value that is refused sets `error`.
bool edit_parameters(Chain& chain, std::string& error);

/// A control for each of `uniforms`, which start at their own numbers.
bool edit_uniforms(const std::vector<gpu::Binding>& uniforms, Request& request);

}  // namespace pixref::app::viewer
