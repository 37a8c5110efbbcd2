#pragma once

#include <optional>
#include <vector>

#include "core/plan.h"

namespace pixref::gpu {

/// Where a pass of a fused compute shader keeps its result. A stage has them in this order.
enum class Role {
  head,    ///< Per-pixel, and computed again for each texel that is asked of it.
  tile,    ///< In shared memory, for a pass that reads up and down.
  gather,  ///< Reads round its pixel; the result is in a register.
  tail,    ///< Per-pixel, from registers.
};

/// Consecutive passes that run as one shader. Only the last is written to a texture.
struct Stage {
  int first = 0;
  std::vector<Role> roles;
  Edge edge = Edge::clamp;

  int last() const { return first + static_cast<int>(roles.size()) - 1; }
};

/// The threads of a work group, and the rows that each computes in a stage with a tile.
inline constexpr Size kWorkGroup = {16, 8};
inline constexpr int kTiledRun = 6;

/// How far a pass reads each way, if that is known and near enough for its loops to be unrolled.
/// Such a pass uses `pixel` only to fetch.
std::optional<Size> short_reach(const Pass& pass);

/// Splits a plan into stages of at most `longest` passes, whose tiles fit in `shared_bytes`.
/// A pass whose format would round its result ends a stage.
std::vector<Stage> fuse(const Plan& plan, int longest, int shared_bytes);

}  // namespace pixref::gpu
