#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/parameters.h"

namespace pixref {

class Planner;

enum class Group { colour, neighbourhood, depth_of_field, geometry };

/// All that is known of an effect apart from its maths. Commands, tests, benchmarks and the viewer
/// iterate over these and name none.
struct Effect {
  std::string name;
  Group group;
  std::string summary;
  std::string formula;
  std::vector<Parameter> parameters;
  /// Adds the passes, and throws InputError for settings that do not go together. Null for
  /// geometry, which draws a mesh.
  void (*plan)(Planner& planner, const Settings& settings) = nullptr;

  bool needs_depth() const { return group == Group::depth_of_field; }
  bool draws_mesh() const { return group == Group::geometry; }
};

/// Every effect, in teaching order.
std::span<const Effect> catalogue();
/// Throws InputError.
const Effect& find_effect(std::string_view name);
std::string_view to_string(Group group);

}  // namespace pixref
