#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/catalogue.h"
#include "core/plan.h"

namespace pixref {

inline constexpr int kMaxChainLength = 64;

/// Effects applied one after another, with their settings. A single effect is a chain of one.
class Chain {
 public:
  struct Link {
    const Effect* effect;
    Settings settings;
  };

  /// `names` is "bloom" or "bloom+noir". Each assignment is "sigma=3" or "bloom.sigma=3".
  /// Throws InputError.
  explicit Chain(std::string_view names, const std::vector<std::string>& assignments = {});

  /// A bare name must belong to one effect only, or be shared: edge, alpha, origin or weights.
  void set(std::string_view name, std::string_view value);

  std::vector<Link>& links() { return links_; }
  const std::vector<Link>& links() const { return links_; }
  std::string name() const;
  /// The settings that were given, in the form the constructor takes.
  std::vector<std::string> assignments() const;
  bool needs_depth() const;
  bool draws_mesh() const { return links_.front().effect->draws_mesh(); }

  /// The passes of the image effects for these inputs. Throws InputError.
  Plan plan(const Inputs& inputs, Format target, Format intermediate = Format::rgba32f) const;

 private:
  std::vector<Link> links_;
};

}  // namespace pixref
