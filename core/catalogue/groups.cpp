#include "core/catalogue/groups.h"

namespace pixref {

std::vector<double> along(bool horizontal) {
  return {horizontal ? 1.0 : 0.0, horizontal ? 0.0 : 1.0};
}

Parameter edge_parameter() {
  return Parameter::choice("edge", {"clamp", "repeat", "mirror", "zero"},
                           "what lies beyond the border");
}

Parameter origin_parameter() {
  return Parameter::choice("origin", {"top-left", "bottom-left"},
                           "where pixel (0,0) of the pattern or grid is");
}

Parameter weights_parameter(std::string fallback) {
  return Parameter::real("weights", std::move(fallback), -16, 16,
                         "how much red, green and blue count towards grey")
      .list(3, 3);
}

Parameter alpha_parameter(std::vector<std::string> choices) {
  return Parameter::choice("alpha", std::move(choices), "what becomes of alpha");
}

}  // namespace pixref
