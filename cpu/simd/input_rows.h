// The rows that a linear stage reads: an earlier stage's floats, or an image as it is stored. A
// filter down the columns reads each row many times, and stored bytes take a quarter of the cache.
#pragma once

#include "cpu/pipeline.h"
#include "cpu/simd/intrinsics.h"

namespace pixref::cpu::PIXREF_ISA {

/// `rows[0]` is level with the job's first row. Indices count numbers, not pixels. Integers are
/// loaded as their codes; see unit_of.
template <Format kFormat, class Pointer>
struct InputRows {
  static constexpr bool kIsBytes = kFormat == Format::rgba8;

  PIXREF_INLINE Vec load(ptrdiff_t row, ptrdiff_t at) const {
    const void* start = rows[row];
    at += offset;
    if constexpr (kIsBytes) return load_byte_run(static_cast<const uint8_t*>(start) + at);
    if constexpr (kFormat == Format::rgba32f)
      return PIXREF_ISA::load(static_cast<const float*>(start) + at);
    const uint16_t* shorts = static_cast<const uint16_t*>(start) + at;
    return kFormat == Format::rgba16 ? load_shorts(shorts) : load_halves(shorts);
  }

  /// Asks for an image's row before it is needed. A stage's rows are in the cache already.
  PIXREF_INLINE void prefetch(ptrdiff_t row, ptrdiff_t at) const {
    if constexpr (std::is_same_v<Pointer, const void*>) {
      __builtin_prefetch(static_cast<const char*>(rows[row]) + at * bytes_per_pixel(kFormat) / 4, 0,
                         2);
    }
  }

  PIXREF_INLINE void prefetch_band(ptrdiff_t first, ptrdiff_t at) const {
    // With bytes, four vectors or more share a cache line, and so take a row each.
    if (kIsBytes) return prefetch(first + (static_cast<size_t>(at) / kLanes % kBand), at);
    prefetch(first, at), prefetch(first + 1, at), prefetch(first + 2, at), prefetch(first + 3, at);
  }

  const Pointer* rows;
  ptrdiff_t offset;
};

/// What 1 in an InputRows of this feed is worth.
inline double unit_of(Feed feed) {
  if (feed.image == nullptr || is_float(feed.image->format())) return 1;
  return feed.image->format() == Format::rgba8 ? 1.0 / 255 : 1.0 / 65535;
}

/// Calls `use(rows)` with the first feed's rows from `reach` above the band to `reach` below it.
template <class Use>
void with_input_rows(const StageShape& shape, const Job& job, int plane, int reach, Use use) {
  const Image* image = shape.feeds[0].image;
  if (image == nullptr) {
    const Window& input = job.inputs[0];
    return use(InputRows<Format::rgba32f, float*>{input.rows + (job.rows.first - input.first_row),
                                                  input.offsets[plane]});
  }
  std::vector<const void*>& table = job.scratch.image_rows;
  table.resize(2 * (reach + kBand));
  for (int i = 0; i < std::ssize(table); ++i) {
    const int y = wrapped(job.rows.first - reach + i, image->height(), shape.edge);
    table[i] = y >= 0 ? image->row(y).data()
                      : static_cast<const void*>(
                            job.scratch.zeros.reserve(4 * (image->width() + kWidestVector)));
  }
  const void* const* rows = table.data() + reach;
  switch (image->format()) {
    case Format::rgba8:
      return use(InputRows<Format::rgba8, const void*>{rows, 0});
    case Format::rgba16:
      return use(InputRows<Format::rgba16, const void*>{rows, 0});
    case Format::rgba16f:
      return use(InputRows<Format::rgba16f, const void*>{rows, 0});
    default:
      return use(InputRows<Format::rgba32f, const void*>{rows, 0});
  }
}

}  // namespace pixref::cpu::PIXREF_ISA
