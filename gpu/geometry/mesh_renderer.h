#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/shot.h"
#include "gpu/device.h"

namespace pixref::gpu {

/// Draws a mesh with the built-in vertex-snap shader. Its members throw CannotJudge. The device
/// must outlive it.
class MeshRenderer {
 public:
  explicit MeshRenderer(Device& device);
  ~MeshRenderer();

  /// Uploads the mesh that the other members use.
  void load(const Mesh& mesh);

  /// What the vertex shader makes of each vertex, by transform feedback.
  std::vector<ShadedVertex> capture(const Shot& shot);

  Frame draw(const Shot& shot, Format format);
  /// The same with the vertex stage already done: `shaded` stands for the mesh's vertices.
  Frame draw(std::span<const ShadedVertex> shaded, const Shot& shot, Format format);
  /// Clears, draws and waits, but reads nothing back. For timing.
  void draw_unread(const Shot& shot, Format format);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace pixref::gpu
