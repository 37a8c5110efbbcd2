// The stage that runs a Kernel, and what its evaluation contexts have in common.
#pragma once

#include "cpu/maths/kernel.h"
#include "cpu/simd/codec.h"

namespace pixref::cpu::PIXREF_ISA {

/// One row of one feed.
struct RowReader {
  const std::byte* stored = nullptr;  ///< If the feed is an image.
  Format format = Format::rgba8;
  int pixel_bytes = 0;
  size_t ahead = 0;  ///< Bytes to the same pixel of the next band.
  std::array<const float*, kBoundsPlanes> planes{};

  /// The planes from `first` on, or the stored pixels.
  PIXREF_INLINE Pixels read(int x, int first = 0) const {
    if (stored == nullptr) {
      return {load(planes[first] + x), load(planes[first + 1] + x), load(planes[first + 2] + x),
              load(planes[first + 3] + x)};
    }
    // A tile's rows are too short for the processor to see what comes next.
    const std::byte* pixels = stored + x * pixel_bytes;
    for (int line = 0; line < pixel_bytes * kLanes; line += 64) {
      __builtin_prefetch(pixels + ahead + line, 0, 2);
    }
    return decode(pixels, format);
  }
};

/// Where a kernel's result goes, and what its alpha is.
struct KernelOutput {
  Alpha alpha = Alpha::filter;
  Image* target = nullptr;  ///< Null to leave it in the stage's planes.
};

/// What a context needs to know of the row it is in.
struct KernelRow {
  KernelRow(const StageShape& shape, const Job& job, int y, Size reach, KernelOutput output);

  int y;
  Size size;
  Size reach;
  Alpha alpha;
  const Window* windows;
  std::array<RowReader, kMaxFeeds> inputs;
  std::array<float*, kBoundsPlanes> planes{};  ///< Of the output; null if there is a target.
  RowWriter target;
};

/// Calls `visit(mask, dx, dy)` for each different pair of whole offsets among the lanes. Offsets
/// change slowly across a picture, so one or two rounds of plain loads do the work of a gather.
template <class Visit>
PIXREF_INLINE void for_each_offset(Vec dx, Vec dy, Visit visit) {
  Mask left(true);
  do {
    const float x = first_where(left, dx);
    const float y = first_where(left, dy);
    const Mask same = (dx == x) & (dy == y);
    visit(same, static_cast<int>(x), static_cast<int>(y));
    left = left & !same;
  } while (any(left));
}

class ReachingStage : public Stage {
 public:
  ReachingStage(StageShape stage_shape, Size reach)
      : Stage(std::move(stage_shape)), reach_(reach) {}

  Range columns_read(size_t, Range columns) const override { return columns.grown(reach_.width); }
  Range rows_read(size_t, Range rows) const override { return rows.grown(reach_.height); }

 protected:
  Size reach_;
};

/// `Context` is made from a KernelRow, a column and its Settings, and has `finish(color)`.
template <class Context, class Maths>
class KernelStage final : public ReachingStage {
 public:
  KernelStage(StageShape stage_shape, Kernel<Maths> kernel, KernelOutput output,
              Context::Settings settings = {})
      : ReachingStage(std::move(stage_shape), kernel.reach),
        maths_(std::move(kernel.maths)),
        output_(output),
        settings_(settings) {}

  [[gnu::flatten]] void run(const Job& job) const override {
    // A local copy of the constants can live in registers: no store can change it.
    using Local = std::conditional_t<sizeof(Maths) <= 128 && std::is_trivially_copyable_v<Maths>,
                                     const Maths, const Maths&>;
    Local maths = maths_;
    const Range columns = {job.columns.first, job.wanted.end};
    for (int y = job.rows.first; y < job.rows.end; ++y) {
      const KernelRow row(shape, job, y, reach_, output_);
      for (int x = columns.first; x < columns.end; x += kLanes) {
        Context at(row, x, settings_);
        at.finish(maths(at));
      }
    }
  }

 private:
  Maths maths_;
  KernelOutput output_;
  Context::Settings settings_;
};

PIXREF_INLINE KernelRow::KernelRow(const StageShape& shape, const Job& job, int row,
                                   Size kernel_reach, KernelOutput output)
    : y(row),
      size(shape.size),
      reach(kernel_reach),
      alpha(output.alpha),
      windows(job.inputs.data()) {
  for (size_t f = 0; f < shape.feeds.size(); ++f) {
    if (const Image* image = shape.feeds[f].image) {
      inputs[f] = {image->row(y).data(), image->format(), bytes_per_pixel(image->format()),
                   kBand * image->row_bytes()};
    } else {
      for (int p = 0; p < shape.planes; ++p) inputs[f].planes[p] = job.inputs[f].at(y, p);
    }
  }
  if (output.target != nullptr) {
    target = RowWriter(*output.target, y);
  } else if (job.output.rows != nullptr) {
    for (int p = 0; p < shape.planes; ++p) planes[p] = job.output.at(y, p);
  }
}

}  // namespace pixref::cpu::PIXREF_ISA
