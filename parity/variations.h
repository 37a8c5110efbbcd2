#pragma once

#include <vector>

#include "core/chain.h"

namespace pixref::parity {

/// Settings that between them exercise an image effect: every word of every parameter and a few
/// other numbers, each with whatever else it needs to be valid. The defaults are not among them.
std::vector<Chain> variations(const Effect& effect);

}  // namespace pixref::parity
