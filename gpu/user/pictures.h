#pragma once

#include <memory>
#include <string>

#include "gpu/user/binder.h"

namespace pixref::gpu {

/// The pictures that a pass may read, as a script's draws are laid out one after another.
class Pictures {
 public:
  explicit Pictures(const Scene& scene);

  /// Null for one that is `automatic` or `missing`. Throws InputError for an unknown pass.
  std::shared_ptr<Surface> find(const dialects::Picture& picture);
  std::string describe(const dialects::Picture& picture) const;
  const std::shared_ptr<Surface>& previous() const { return previous_; }

  /// One of DrawOptions::more_inputs, or null.
  std::shared_ptr<Surface> more_input(size_t index) const;
  void add_draw(const ScriptPass& pass, const std::shared_ptr<Surface>& target);

 private:
  std::shared_ptr<Surface> depth(dialects::Picture::Kind encoding);

  const Scene& scene_;
  std::shared_ptr<Surface> input_;
  std::shared_ptr<Surface> previous_;
  std::string previous_name_ = "the input";
  dialects::ByName<std::shared_ptr<Surface>> passes_;
  dialects::ByName<std::shared_ptr<Surface>> files_;
  std::map<dialects::Picture::Kind, std::shared_ptr<Surface>> depths_;
};

bool is_depth(dialects::Picture::Kind kind);

}  // namespace pixref::gpu
