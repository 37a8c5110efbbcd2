#include "core/catalogue.h"

#include <algorithm>
#include <array>
#include <iterator>

#include "core/catalogue/groups.h"
#include "core/error.h"

namespace pixref {

std::span<const Effect> catalogue() {
  static const std::vector<Effect> effects = [] {
    std::vector<Effect> all;
    for (const auto group :
         {colour_effects, neighbourhood_effects, depth_of_field_effects, geometry_effects}) {
      std::ranges::move(group(), std::back_inserter(all));
    }
    return all;
  }();
  return effects;
}

const Effect& find_effect(std::string_view name) {
  std::vector<std::string> known;
  for (const Effect& effect : catalogue()) {
    if (known.emplace_back(effect.name) == name) return effect;
  }
  throw unknown_name("effect", name, known);
}

std::string_view to_string(Group group) {
  return std::array{"Colour", "Neighbourhood", "Depth of field", "Geometry"}.at(
      std::to_underlying(group));
}

}  // namespace pixref
