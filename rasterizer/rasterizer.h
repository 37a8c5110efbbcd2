#pragma once

#include <span>
#include <vector>

#include "core/isa.h"
#include "core/shot.h"
#include "rasterizer/tile.h"

namespace pixref::rasterizer {

/// Draws meshes as OpenGL does. The result is the same, bit for bit, for any instruction set and
/// any number of threads. It keeps its working memory from one draw to the next.
class Rasterizer {
 public:
  /// `threads` = 0 uses all that TBB allows.
  explicit Rasterizer(Isa isa = best_isa(), int threads = 0) : isa_(isa), threads_(threads) {}

  /// Writes all of `frame`, whose images must have the shot's size. Its colour must be rgba8 or
  /// rgba32f.
  void draw(const Mesh& mesh, const Shot& shot, Frame& frame);
  /// The same with the vertex stage already done: `shaded` stands for the mesh's vertices.
  void draw(const Mesh& mesh, std::span<const ShadedVertex> shaded, const Shot& shot, Frame& frame);

 private:
  template <class VertexSource>
  void run(const Mesh& mesh, const VertexSource& shade, const Shot& shot, Frame& frame);

  Isa isa_;
  int threads_;
  std::vector<Corner> corners_;
  std::vector<Batch> batches_;
};

/// A frame to draw into, with its pixels uninitialised.
Frame blank_frame(Size size, Format format);

/// One draw, into rgba8 or rgba32f.
Frame draw(const Mesh& mesh, const Shot& shot, Format format = Format::rgba32f);

/// The frame's colour, and its depth as a distance from the eye: what the image effects read.
Inputs as_inputs(Frame frame, const Shot& shot);

}  // namespace pixref::rasterizer
