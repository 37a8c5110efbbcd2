#pragma once

#include "parity/geometry/triangle_bounds.h"

namespace pixref::parity {

/// The colours that a correct fragment stage may make of these attributes. `texture` may be null.
ColorBounds surface_color(const TriangleBounds::Attributes& attributes, const Image* texture,
                          Shot::Filter filter, const Profile& profile);

/// What a target of `format` may hold once a colour channel in `range` is stored, as Image::at
/// gives it.
Interval after_store(Interval range, Format format, const Profile& profile);

}  // namespace pixref::parity
