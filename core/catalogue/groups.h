#pragma once

#include <vector>

#include "core/catalogue.h"

namespace pixref {

std::vector<Effect> colour_effects();
std::vector<Effect> neighbourhood_effects();
std::vector<Effect> depth_of_field_effects();
std::vector<Effect> geometry_effects();

/// The `direction` uniform of a pass along one axis.
std::vector<double> along(bool horizontal);

// The parameters that several effects share.
Parameter edge_parameter();
Parameter origin_parameter();
Parameter weights_parameter(std::string fallback = "0.299,0.587,0.114");
/// The first choice is the default.
Parameter alpha_parameter(std::vector<std::string> choices);

}  // namespace pixref
