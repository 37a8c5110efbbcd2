#pragma once

#include <functional>
#include <vector>

#include "core/chain.h"

namespace pixref::bench {

/// Ways to draw one effect from `input` into `output`, both rgba8 or both rgba32f. The race keeps
/// the fastest of a peer's forms. There are none if the peer has no such effect.
using Forms = std::vector<std::function<void()>>;

Forms opencv_forms(const Chain::Link& link, const Image& input, Image& output);
Forms halide_forms(const Chain::Link& link, const Image& input, Image& output);

}  // namespace pixref::bench
