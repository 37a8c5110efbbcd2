#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/user/linked.h"
#include "gpu/user/script.h"

namespace pixref::gpu {

/// The values that the user gives to uniforms and samplers, by `-u` and in a pipeline.
class UserValues {
 public:
  /// Each is "name=value", or "pass:name=value" with a pass's name or index. Throws InputError for
  /// one that names nothing. The script must outlive this.
  UserValues(const std::vector<std::string>& assignments, const Script& script,
             const std::vector<LinkedPass>& linked);

  /// `alias` is another name for the same thing, or empty.
  std::optional<dialects::Value> find(size_t pass, const std::string& name,
                                      const std::string& alias = {}) const;

 private:
  struct Assignment {
    std::string pass;
    std::string name;
    std::string value;
  };

  bool applies(const Assignment& assignment, size_t pass) const;

  const Script& script_;
  std::vector<Assignment> assignments_;
};

}  // namespace pixref::gpu
