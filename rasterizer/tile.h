// What the front of the pipeline hands to the back: triangles in window space, sorted into tiles.
// Window space is OpenGL's, with y up and pixel centres at half-integers.

#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/isa.h"
#include "core/shot.h"

namespace pixref::rasterizer {

inline constexpr int kSubpixelBits = 8;
inline constexpr int kPixel = 1 << kSubpixelBits;

/// A tile's depth and colour stay in the first-level cache while its triangles are drawn.
inline constexpr int kTileWidth = 128;
inline constexpr int kTileHeight = 16;

/// A vertex in window space.
struct Corner {
  int32_t x;  ///< In 1/256 pixel.
  int32_t y;
  float depth;
  float inverse_w;  ///< Affine mapping takes w as 1.
  glm::vec3 color;
  glm::vec2 uv;
  uint32_t outside;  ///< A bit for each clip plane that it is beyond. If any is set, no more is.
};

/// Twice the area, which is positive for an anticlockwise triangle.
inline int64_t signed_area(const Corner& a, const Corner& b, const Corner& c) {
  return int64_t{b.x - a.x} * (c.y - a.y) - int64_t{b.y - a.y} * (c.x - a.x);
}

/// The pixels whose centres lie in a triangle's bounding box. The bounds are inclusive.
struct PixelBox {
  PixelBox(const Corner& a, const Corner& b, const Corner& c)
      : left((std::min(a.x, std::min(b.x, c.x)) + kPixel / 2 - 1) >> kSubpixelBits),
        right((std::max(a.x, std::max(b.x, c.x)) - kPixel / 2) >> kSubpixelBits),
        bottom((std::min(a.y, std::min(b.y, c.y)) + kPixel / 2 - 1) >> kSubpixelBits),
        top((std::max(a.y, std::max(b.y, c.y)) - kPixel / 2) >> kSubpixelBits) {}

  bool empty() const { return left > right || bottom > top; }

  /// The same pixels, counted from (x, y).
  PixelBox from(int x, int y) const {
    PixelBox box = *this;
    box.left -= x;
    box.right -= x;
    box.bottom -= y;
    box.top -= y;
    return box;
  }

  int left, right, bottom, top;
};

struct BinnedTriangle {
  uint32_t a, b, c;  ///< Anticlockwise. Indices past the mesh's corners count on into Batch::cut.
  int texture;
};

/// What one thread makes of a run of the mesh's triangles.
struct Batch {
  std::vector<std::vector<BinnedTriangle>> bins;  ///< One for each tile, row by row.
  std::vector<Corner> cut;                        ///< The corners that clipping made.
};

struct TileJob {
  const Shot& shot;
  std::span<const Image> textures;
  std::span<const Corner> corners;
  std::span<const Batch> batches;  ///< In the mesh's order.
  int tiles_across;
  Frame& frame;
};

/// Writes every pixel of one tile of the frame.
PIXREF_DECLARE_FOR_EACH_ISA(void draw_tile(const TileJob& job, int index))

}  // namespace pixref::rasterizer
