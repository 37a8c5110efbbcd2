// A Gaussian blur of an RGBA8 picture moves five times the bytes of a copy if its horizontal pass
// goes through an RGBA32F texture. Fused, it moves no more than the copy.

#include "gpu/fusion.h"

#include <algorithm>

#include "gpu/kernel.h"

namespace pixref::gpu {
namespace {

constexpr int kMaxUnrolledTaps = 49;
/// A head is computed again for every tap, so a long one is cheaper in a texture.
constexpr int kMaxHeadsBeforeGather = 2;

int tile_bytes(int reach) {
  return (kWorkGroup.width + 1) * (kWorkGroup.height * kTiledRun + 2 * reach) *
         bytes_per_pixel(Format::rgba32f);
}

/// Gives a pass that reads round its pixel a place in the stage. False if it has none.
bool add_gather(Stage& stage, const Plan& plan, int shared_bytes) {
  const int previous = stage.last();
  const Pass& pass = plan.passes[previous + 1];
  const auto count = [&](Role role) { return std::ranges::count(stage.roles, role); };
  const std::optional<Size> reach = short_reach(pass);
  if (!reach || count(Role::tile) + count(Role::tail) > 0 ||
      count(Role::head) > kMaxHeadsBeforeGather) {
    return false;
  }
  const bool reads_gather = std::ranges::any_of(pass.inputs, [&](Source source) {
    return source >= stage.first && stage.roles[source - stage.first] == Role::gather;
  });
  if (reads_gather) {
    if (count(Role::gather) > 1 || !short_reach(plan.passes[previous]) || reach->width > 0 ||
        tile_bytes(reach->height) > shared_bytes) {
      return false;
    }
    stage.roles.back() = Role::tile;
  }
  stage.roles.push_back(Role::gather);
  return true;
}

/// Whether a later stage would need a pass that this one does not store.
bool hides_an_input(const Stage& stage, const Plan& plan) {
  return std::any_of(plan.passes.begin() + stage.last() + 1, plan.passes.end(), [&](const Pass& p) {
    return std::ranges::any_of(p.inputs,
                               [&](Source s) { return s >= stage.first && s < stage.last(); });
  });
}

Stage longest_stage(const Plan& plan, int first, int longest, int shared_bytes) {
  Stage stage = {.first = first};
  Stage best;
  bool edge_is_set = false;
  for (int i = first; i < std::min<int>(first + longest, plan.passes.size()); ++i) {
    const Pass& pass = plan.passes[i];
    const Kernel kernel(pass.kernel);
    if (i > first &&
        (pass.size != plan.passes[first].size || plan.passes[i - 1].format != Format::rgba32f)) {
      break;
    }
    if (!kernel.per_pixel || kernel.stretches) {
      if (edge_is_set && pass.edge != stage.edge) break;
      stage.edge = pass.edge;
      edge_is_set = true;
    }
    if (kernel.per_pixel) {
      stage.roles.push_back(i == first || stage.roles.back() == Role::head ? Role::head
                                                                           : Role::tail);
    } else if (i == first) {
      stage.roles.push_back(Role::gather);
    } else if (!add_gather(stage, plan, shared_bytes)) {
      break;
    }
    if (!hides_an_input(stage, plan)) best = stage;
  }
  return best;
}

}  // namespace

std::optional<Size> short_reach(const Pass& pass) {
  Size reach;
  if (pass.uniforms.contains("columns")) {
    reach = {pass.integer("columns") / 2, pass.integer("rows") / 2};
  } else if (pass.uniforms.contains("radius") && pass.uniforms.contains("direction")) {
    (pass.flag("direction") ? reach.width : reach.height) = pass.integer("radius");
  } else {
    return std::nullopt;
  }
  if ((2 * reach.width + 1) * (2 * reach.height + 1) > kMaxUnrolledTaps) return std::nullopt;
  return reach;
}

std::vector<Stage> fuse(const Plan& plan, int longest, int shared_bytes) {
  std::vector<Stage> stages;
  for (int first = 0; first < std::ssize(plan.passes); first = stages.back().last() + 1) {
    stages.push_back(longest_stage(plan, first, longest, shared_bytes));
  }
  return stages;
}

}  // namespace pixref::gpu
