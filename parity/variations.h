#pragma once

#include <vector>

#include "core/chain.h"

namespace pixref::parity {

/// Valid settings that between them exercise an image effect: every combination of its modes, with
/// each edge mode, alpha choice and origin, and other numbers for each parameter, spread among
/// them.
std::vector<Chain> variations(const Effect& effect);

}  // namespace pixref::parity
