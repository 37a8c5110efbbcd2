#pragma once

#include "cpu/filters.h"
#include "cpu/simd/intrinsics.h"

namespace pixref::cpu::PIXREF_ISA {

struct ColumnView {
  /// For the pixels from x on, the texel of `row` at the start of each one's footprint.
  PIXREF_INLINE Vec texels(const float* row, int x) const {
    const int32_t* index = first + x;
    return index[kLanes - 1] - index[0] < kLanes ? gather_near(row, index) : gather(row, index);
  }

  const int32_t* first;
  const float* count;
  const float* fraction;
};

/// The column footprints of a Resample, in a form that vectors can load.
struct ColumnTable {
  explicit ColumnTable(const std::vector<Footprint>& columns) {
    for (size_t x = 0; x < columns.size() + kWidestVector; ++x) {
      const Footprint& footprint = columns[std::min(x, columns.size() - 1)];
      first.push_back(footprint.first);
      count.push_back(static_cast<float>(footprint.count));
      fraction.push_back(footprint.fraction);
    }
  }

  ColumnView view() const { return {first.data(), count.data(), fraction.data()}; }

  /// `wanted` widened to whole vectors, so that every lane's footprint is there to be read.
  static Range whole_vectors(Range wanted, int width) {
    return {wanted.first & -kWidestVector,
            std::min(width, (wanted.end + kWidestVector - 1) & -kWidestVector)};
  }

  std::vector<int32_t> first;
  std::vector<float> count;
  std::vector<float> fraction;
};

}  // namespace pixref::cpu::PIXREF_ISA
