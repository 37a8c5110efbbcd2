#pragma once

#include "core/envelope.h"

// Pictures as the window shows them, in rgba8.
namespace pixref::app::viewer {

/// The stored values, clamped. Depth is scaled so that its largest value is white.
Image displayed(const Image& image);

/// Blue for the difference, full at two 8-bit steps. With an envelope, yellow marks undecided
/// pixels and red those that are outside it.
Image error_pane(const Image& expected, const Image& actual, const Envelope* envelope);

}  // namespace pixref::app::viewer
