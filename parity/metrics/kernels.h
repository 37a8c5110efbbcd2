#pragma once

#include "parity/metrics/metrics.h"

// Between metrics.cpp, which schedules, and the loops in parity/simd/.
namespace pixref::parity {

struct RowDifference {
  int outside = 0;
  int non_finite = 0;
  int masked = 0;
  double squared_error = 0;
  float largest = 0;  ///< Of a pixel that is outside; infinite for a NaN.
  int largest_x = 0;
  int largest_channel = 0;
};

inline constexpr Size kScoreTile = {224, 48};
inline constexpr int kSsimRadius = 5;
inline constexpr int kFlipRadius = 10;

struct TileScores {
  double dissimilarity = 0;  ///< The sum of 1 - SSIM.
  double flip = 0;
  float flip_max = 0;
};

/// `limit` is the largest difference that is inside.
PIXREF_DECLARE_FOR_EACH_ISA(RowDifference compare_row(const ImagePair& pair, int y, float limit))
/// Of the band of tiles that starts at row `top`.
PIXREF_DECLARE_FOR_EACH_ISA(TileScores score_tiles(const ImagePair& pair, int top))

}  // namespace pixref::parity
