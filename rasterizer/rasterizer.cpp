// The pipeline, in the order that a triangle meets it:
//
//   1. vertex stage   object space to clip space, and lighting       vertex_stage.h
//   2. projection     divide by w, and round to 1/256 pixel          here
//   3. clipping       only where a corner is outside the view        clip.cpp
//   4. culling        by the sign of the area                        here
//   5. binning        list the triangle in each tile it may touch    here
//   6. tiles          coverage, depth test, interpolation, texture   simd/tile.cpp
//
// Each tile belongs to one thread and meets its triangles in the mesh's order, so the picture
// cannot depend on how the work was shared out.

#include "rasterizer/rasterizer.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "core/error.h"
#include "rasterizer/clip.h"
#include "rasterizer/vertex_stage.h"

namespace pixref::rasterizer {
namespace {

/// Smaller shares of vertices or triangles cost more to hand out than to do.
constexpr size_t kGrain = 2048;
/// A large mesh does not fit in the cache, so its vertices are asked for this many items early.
constexpr size_t kLookAhead = 48;

int tiles_across(Size size) { return (size.width + kTileWidth - 1) / kTileWidth; }
int tile_count(Size size) {
  return tiles_across(size) * ((size.height + kTileHeight - 1) / kTileHeight);
}

/// From -1..1 to the nearest 1/256 pixel. The clamp undoes the rounding error of clipping.
int32_t to_subpixels(float coordinate, int pixels) {
  const float half = 0.5F * pixels;
  const float window = std::clamp(coordinate, -1.0F, 1.0F) * half + half;
  return static_cast<int32_t>(std::lrint(window * kPixel));
}

/// For a vertex inside the view volume.
Corner project(const ShadedVertex& vertex, const Shot& shot) {
  const float inverse_w = 1 / vertex.position.w;
  const glm::vec4 p = vertex.position * inverse_w;
  return {.x = to_subpixels(p.x, shot.size.width),
          .y = to_subpixels(p.y, shot.size.height),
          .depth = 0.5F * p.z + 0.5F,
          .inverse_w = shot.mapping == Shot::Mapping::perspective ? inverse_w : 1,
          .color = vertex.color,
          .uv = vertex.uv};
}

/// For a vertex that cannot be projected. One that is beyond no plane, as with w = 0, gets a bit
/// too.
uint32_t outside_bits(glm::vec4 position) {
  uint32_t bits = 0;
  for (int plane = 0; const float distance : plane_distances(position)) {
    bits |= (distance < 0 ? 1 : 0) << plane++;
  }
  return bits != 0 ? bits : 1 << kClipPlanes;
}

/// Steps 1 and 2, from `first` on. As one body, it keeps each vertex in registers throughout.
template <class VertexSource>
[[gnu::flatten]] void make_corners(std::span<Corner> corners, size_t first,
                                   const VertexSource& shade, const Shot& shot) {
  for (size_t i = first; i < corners.size(); ++i) {
    const ShadedVertex vertex = shade(i);
    const glm::vec4 p = vertex.position;
    if (std::abs(p.x) <= p.w && std::abs(p.y) <= p.w && std::abs(p.z) <= p.w &&
        std::isnormal(p.w)) {
      corners[i] = project(vertex, shot);
    } else {
      corners[i].outside = outside_bits(p);
    }
  }
}

/// Steps 3 to 5 for one batch.
class Binner {
 public:
  Binner(const Shot& shot, std::span<const Corner> corners, Batch& batch)
      : shot_(shot), corners_(corners), batch_(batch), tiles_across_(tiles_across(shot.size)) {
    batch.cut.clear();
    batch.bins.resize(tile_count(shot.size));
    for (auto& bin : batch.bins) bin.clear();
  }

  template <class VertexSource>
  [[gnu::always_inline]] void add(const Triangle& triangle, int texture,
                                  const VertexSource& shade) {
    const auto [i, j, k] = triangle;
    const Corner& a = corners_[i];
    const Corner& b = corners_[j];
    const Corner& c = corners_[k];
    if ((a.outside | b.outside | c.outside) == 0) {
      bin(a, b, c, i, j, k, texture);
    } else if ((a.outside & b.outside & c.outside) == 0) {
      bin_fan(clip({shade(i), shade(j), shade(k)}, shot_.mapping), texture);
    }
  }

 private:
  void bin_fan(std::span<const ShadedVertex> polygon, int texture) {
    const auto first = static_cast<uint32_t>(corners_.size() + batch_.cut.size());
    for (const ShadedVertex& vertex : polygon) batch_.cut.push_back(project(vertex, shot_));
    const std::span fan = std::span(batch_.cut).last(polygon.size());
    for (uint32_t i = 2; i < fan.size(); ++i) {
      bin(fan[0], fan[i - 1], fan[i], first, first + i - 1, first + i, texture);
    }
  }

  [[gnu::always_inline]] void bin(const Corner& a, const Corner& b, const Corner& c, uint32_t i,
                                  uint32_t j, uint32_t k, int texture) {
    const int64_t area = signed_area(a, b, c);
    if (area == 0 || shot_.cull == (area > 0 ? Shot::Cull::front : Shot::Cull::back)) return;
    if (area < 0) std::swap(j, k);

    const PixelBox box(a, b, c);
    if (box.empty()) return;
    for (int row = box.bottom / kTileHeight; row <= box.top / kTileHeight; ++row) {
      for (int column = box.left / kTileWidth; column <= box.right / kTileWidth; ++column) {
        batch_.bins[row * tiles_across_ + column].emplace_back(i, j, k, texture);
      }
    }
  }

  const Shot& shot_;
  std::span<const Corner> corners_;
  Batch& batch_;
  int tiles_across_;
};

void check_frame(const Frame& frame, Size size) {
  const Format format = frame.color.format();
  if (frame.color.size() != size || frame.depth.size() != size ||
      (format != Format::rgba8 && format != Format::rgba32f) ||
      frame.depth.format() != Format::r32f) {
    throw InputError("the rasterizer needs a frame of {}, with rgba8 or rgba32f colour",
                     to_string(size));
  }
}

}  // namespace

template <class VertexSource>
void Rasterizer::run(const Mesh& mesh, const VertexSource& shade, const Shot& shot, Frame& frame) {
  check_frame(frame, shot.size);
  const auto pipeline = [&] {
    corners_.resize(mesh.vertices.size());
    tbb::parallel_for(tbb::blocked_range<size_t>(0, corners_.size(), kGrain), [&](auto range) {
      make_corners(std::span(corners_).first(range.end()), range.begin(), shade, shot);
    });

    const size_t triangles = mesh.triangles.size();
    batches_.resize(
        std::min<size_t>(triangles / kGrain + 1, tbb::this_task_arena::max_concurrency()));
    tbb::parallel_for(size_t{0}, batches_.size(), [&](size_t batch) {
      Binner binner(shot, corners_, batches_[batch]);
      for (const Mesh::Part& part : mesh.parts) {
        const size_t begin = std::max(part.first, triangles * batch / batches_.size());
        const size_t end =
            std::min(part.first + part.count, triangles * (batch + 1) / batches_.size());
        for (size_t i = begin; i < end; ++i) {
          if (i + kLookAhead < end)
            __builtin_prefetch(&corners_[mesh.triangles[i + kLookAhead][2]]);
          binner.add(mesh.triangles[i], part.texture, shade);
        }
      }
    });

    const TileJob job{shot, mesh.textures, corners_, batches_, tiles_across(shot.size), frame};
    tbb::parallel_for(0, tile_count(shot.size),
                      [&](int tile) { PIXREF_FOR_ISA(isa_, draw_tile)(job, tile); });
  };
  if (threads_ > 0) {
    tbb::task_arena(threads_).execute(pipeline);
  } else {
    pipeline();
  }
}

void Rasterizer::draw(const Mesh& mesh, const Shot& shot, Frame& frame) {
  const VertexStage stage(shot);
  const auto shade = [&](size_t i) {
    if (i + kLookAhead < mesh.vertices.size()) __builtin_prefetch(&mesh.vertices[i + kLookAhead]);
    return stage(mesh.vertices[i]);
  };
  run(mesh, shade, shot, frame);
}

void Rasterizer::draw(const Mesh& mesh, std::span<const ShadedVertex> shaded, const Shot& shot,
                      Frame& frame) {
  if (shaded.size() != mesh.vertices.size()) {
    throw InputError("{} shaded vertices cannot stand for a mesh of {}", shaded.size(),
                     mesh.vertices.size());
  }
  run(mesh, [&](size_t i) { return shaded[i]; }, shot, frame);
}

Frame blank_frame(Size size, Format format) {
  return {Image(size, format), Image(size, Format::r32f)};
}

Frame draw(const Mesh& mesh, const Shot& shot, Format format) {
  Frame frame = blank_frame(shot.size, format);
  Rasterizer().draw(mesh, shot, frame);
  return frame;
}

Inputs as_inputs(Frame frame, const Shot& shot) {
  for (int y = 0; y < frame.depth.height(); ++y) {
    for (float& depth : frame.depth.row<float>(y)) depth = shot.view_depth(depth);
  }
  return {std::move(frame.color), std::move(frame.depth)};
}

}  // namespace pixref::rasterizer
