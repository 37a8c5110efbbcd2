#pragma once

#include <string>

#include "parity/result.h"

namespace pixref::parity {

/// A script that hands a result's pictures to page/report.js, which describes their form. A page
/// that is opened as a file may run scripts, but may not read the pixels of image files.
std::string picture_script(const Result& result);

}  // namespace pixref::parity
