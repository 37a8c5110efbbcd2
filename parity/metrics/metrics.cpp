#include "parity/metrics/metrics.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/error.h"
#include "parity/metrics/kernels.h"

namespace pixref::parity {
namespace {

Size common_size(const ImagePair& pair) {
  const Size size = pair.expected->size();
  if (size.pixels() == 0) throw InputError("the expected picture is empty");
  for (const Image* other : {pair.actual, pair.mask}) {
    if (other == nullptr || other->size() == size) continue;
    throw InputError("the {} is {}, but the expected picture is {}",
                     other == pair.mask ? "mask" : "picture", to_string(other->size()),
                     to_string(size));
  }
  return size;
}

WorstPixel describe_pixel(const ImagePair& pair, const RowDifference& row, int y, float allowance) {
  WorstPixel worst{.x = row.largest_x,
                   .y = y,
                   .channel = row.largest_channel,
                   .got = pair.actual->at(row.largest_x, y),
                   .lo = pair.expected->at(row.largest_x, y),
                   .excess = 255 * row.largest - allowance};
  worst.hi = worst.lo;
  for (int c = 0; c < 4; ++c) {
    worst.lo[c] -= allowance / 255;
    worst.hi[c] += allowance / 255;
    if (is_float(pair.expected->format())) continue;
    worst.lo[c] = std::max(worst.lo[c], 0.0F);
    worst.hi[c] = std::min(worst.hi[c], 1.0F);
  }
  return worst;
}

}  // namespace

bool hides(Rgba mask) { return mask[3] >= 0.5F && std::max({mask[0], mask[1], mask[2]}) >= 0.5F; }

Difference difference(const ImagePair& pair, float allowance, Isa isa) {
  const Size size = common_size(pair);
  // Two codes a step apart are not exactly 1/255 apart as floats.
  const float limit = allowance > 0 ? allowance / 255 + std::numeric_limits<float>::epsilon() : 0;
  std::vector<RowDifference> rows(size.height);
  tbb::parallel_for(tbb::blocked_range(0, size.height, 1 + 65536 / size.width),
                    [&](const auto& band) {
                      for (int y = band.begin(); y < band.end(); ++y) {
                        rows[y] = PIXREF_FOR_ISA(isa, compare_row)(pair, y, limit);
                      }
                    });

  Judgement total{.pixels = static_cast<int64_t>(size.pixels()), .widest = 2 * allowance};
  double squared_error = 0;
  for (const RowDifference& row : rows) {
    total.outside += row.outside;
    total.non_finite += row.non_finite;
    total.unbounded += row.masked;
    squared_error += row.squared_error;
  }
  total.total_width = total.widest * static_cast<double>(total.pixels - total.unbounded);
  if (total.outside > 0) {
    const auto worst = std::ranges::max_element(rows, {}, &RowDifference::largest);
    total.worst = describe_pixel(pair, *worst, static_cast<int>(worst - rows.begin()), allowance);
  }
  return {total, std::sqrt(squared_error / (3.0 * static_cast<double>(size.pixels())))};
}

double psnr(double rmse) { return -20 * std::log10(rmse) + 0.0; }

Perception perception(const ImagePair& pair, Isa isa) {
  const Size size = common_size(pair);
  std::vector<TileScores> bands((size.height + kScoreTile.height - 1) / kScoreTile.height);
  tbb::parallel_for(0, static_cast<int>(bands.size()), [&](int band) {
    bands[band] = PIXREF_FOR_ISA(isa, score_tiles)(pair, band * kScoreTile.height);
  });

  Perception total;
  double dissimilarity = 0;
  for (const TileScores& band : bands) {
    dissimilarity += band.dissimilarity;
    total.flip_mean += band.flip / static_cast<double>(size.pixels());
    total.flip_max = std::max<double>(total.flip_max, band.flip_max);
  }
  const Size inner{size.width - 2 * kSsimRadius, size.height - 2 * kSsimRadius};
  if (std::min(inner.width, inner.height) > 0) {
    total.ssim = 1 - dissimilarity / (3.0 * static_cast<double>(inner.pixels()));
  }
  return total;
}

}  // namespace pixref::parity
