// The schedule, apart from any maths. A pipeline is a list of stages that each turn rows of floats
// into rows of floats. It is run tile by tile; within a tile the last stage pulls bands of rows
// through the others, so that what lies between two passes stays in the cache.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "core/image.h"
#include "core/plan.h"

namespace pixref::cpu {

inline constexpr int kBand = 4;  ///< Rows that a stage makes in one call.
inline constexpr int kWidestVector = 16;
inline constexpr int kValuePlanes = 4;   ///< R, G, B, A.
inline constexpr int kBoundsPlanes = 9;  ///< Those of the lower bound, of the upper, and a flag.
inline constexpr int kMaxFeeds = 4;

struct Range {
  int first = 0;
  int end = 0;

  int count() const { return end - first; }
  Range grown(int reach) const { return {first - reach, end + reach}; }
};

/// The texel that index `i` of `count` stands for, or -1 for the border colour.
inline int wrapped(int i, int count, Edge edge) {
  if (i >= 0 && i < count) return i;
  if (edge == Edge::zero) return -1;
  if (edge == Edge::clamp) return i < 0 ? 0 : count - 1;
  const int period = edge == Edge::repeat ? count : 2 * count;
  const int phase = (i % period + period) % period;
  return phase < count ? phase : period - 1 - phase;
}

/// Rows of floats, indexed by absolute coordinates. Indices past the image hold what the
/// edge mode says. Some vectors before and after the columns in use may be read, as junk.
struct Window {
  float* const* rows = nullptr;
  int first_row = 0;
  std::array<int, kBoundsPlanes> offsets{};

  float* at(int y, int plane) const { return rows[y - first_row] + offsets[plane]; }
};

/// Memory aligned for any vector, which starts as zeros.
class FloatBuffer {
 public:
  /// Room for `count` floats. The contents are kept unless the buffer has to grow.
  float* reserve(size_t count);
  float* data() { return blocks_.data()->values; }

 private:
  struct alignas(64) Block {
    float values[kWidestVector];
  };
  std::vector<Block> blocks_;
};

/// What a stage may keep from one band of a tile to the next.
struct Scratch {
  FloatBuffer floats;
  FloatBuffer zeros;
  std::vector<const void*> image_rows;
  int next_row = -1;  ///< For the stage's own use. -1 at the start of a tile.
};

struct Job {
  Range rows;     ///< At most kBand. The output and the inputs always have room for kBand.
  Range columns;  ///< Both ends are multiples of kWidestVector, so it may reach past the image.
  Range wanted;   ///< The columns whose values matter.
  std::span<const Window> inputs;
  const Window& output;  ///< The last stage has none: its `rows` is null.
  Scratch& scratch;
  bool reused;  ///< The output holds what the stage left there for an earlier band of this tile.
};

/// What a stage reads: an earlier stage, or an image as it is stored.
struct Feed {
  int stage = -1;
  const Image* image = nullptr;
};

struct StageShape {
  Size size;
  std::vector<Feed> feeds;
  Edge edge = Edge::clamp;  ///< Of its feeds.
  int planes = kValuePlanes;
  bool grey = false;  ///< R, G and B are equal, and share one plane.
  int apron = 0;      ///< Texels made beyond each border before Edge::zero takes over.
  int channels = 1;   ///< Numbers to a column: 4 for one plane of whole RGBA pixels.

  /// Where these columns lie in a plane.
  Range numbers(Range columns) const { return {columns.first * channels, columns.end * channels}; }
  /// Whether `plane` has storage of its own.
  bool owns(int plane) const { return !grey || plane % 4 == 0 || plane % 4 == 3; }
};

class Stage {
 public:
  explicit Stage(StageShape stage_shape) : shape(std::move(stage_shape)) {}
  virtual ~Stage();

  /// What it reads of feed `feed` to make these columns, or these rows.
  virtual Range columns_read(size_t feed, Range columns) const = 0;
  virtual Range rows_read(size_t feed, Range rows) const = 0;
  virtual void run(const Job& job) const = 0;

  const StageShape shape;
};

class Pipeline {
 public:
  Feed add(std::unique_ptr<Stage> stage);
  Size size_of(Feed feed) const;
  bool is_grey(Feed feed) const;
  /// Whether the feed is a stage that makes rows of whole pixels.
  bool is_interleaved(Feed feed) const {
    return feed.stage >= 0 && stages_[feed.stage]->shape.channels == 4;
  }

  /// Runs the last stage, which writes to an image of its own choosing, over its whole size.
  void run(int threads) const;

 private:
  std::vector<std::unique_ptr<Stage>> stages_;
};

}  // namespace pixref::cpu
