// Text into HTML. A parameter named `html` is trusted; all other text is escaped.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "core/markup.h"

namespace pixref::parity::lessons {

using Pairs = std::initializer_list<std::pair<std::string_view, std::string>>;

/// An element. `selector` is its name, or "name.class".
std::string tag(std::string_view selector, Pairs attributes, std::string_view html = "");
std::string tag(std::string_view selector, std::string_view html);

/// An embedded page with each {{name}} replaced by its HTML.
std::string fill(std::string_view pattern, Pairs html);

/// One line of a lesson, with its `code` and **bold** words.
std::string phrase(std::string_view text);
/// A paragraph; or a list, if the lines start with "- "; or a formula, if with "> ".
std::string prose(std::span<const std::string> lines);
/// C++ or GLSL with its comments, numbers and keywords marked.
std::string listing(std::string_view code);

/// A coordinate, with no more digits than a screen can show.
std::string number(double value);

}  // namespace pixref::parity::lessons
