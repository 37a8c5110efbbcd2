#include <limits>

#include "parity/metrics/kernels.h"
#include "parity/simd/pixels.h"

namespace pixref::parity::PIXREF_ISA {

RowDifference compare_row(const ImagePair& pair, int y, float limit) {
  using Doubles [[gnu::vector_size(8 * kLanes)]] = double;
  const int width = pair.expected->width();
  if (pair.mask == nullptr && same_bytes(pair, 0, width, y)) return {};

  const Floats infinity = splat(std::numeric_limits<float>::infinity());
  Ints outside{};
  Ints non_finite{};
  Ints masked{};
  Doubles squared_error{};
  Floats largest{};
  Ints largest_sample{};  // 4 x + channel.
  for (int x = 0; x < width; x += kLanes) {
    const PixelPair pixels = load_pair(pair, x, y);
    const Ints column = x + lane_indices();
    const Ints in_row = column < width;
    Floats pixel_error{};
#pragma GCC unroll 4
    for (int c = 0; c < 4; ++c) {
      const Floats a = pixels.expected.channel[c];
      const Floats b = pixels.actual.channel[c];
      // NOLINTNEXTLINE(misc-redundant-expression): the test for NaN.
      const Ints differs = in_row & (a != b) & ((a == a) | (b == b));
      const Floats error = differs ? min(abs(a - b), infinity) : Floats{};
      pixel_error = max(pixel_error, error);
      largest_sample = error > largest ? 4 * column + c : largest_sample;
      largest = max(largest, error);
      const auto finite = __builtin_convertvector(error < infinity ? error : Floats{}, Doubles);
      if (c < 3) squared_error += finite * finite;
    }
    outside -= pixel_error > limit;
    non_finite -= pixel_error == infinity;
    masked -= pixels.masked & in_row;
  }

  int worst = 0;
  for (int i = 1; i < kLanes; ++i) {
    const bool earlier = largest[i] == largest[worst] && largest_sample[i] < largest_sample[worst];
    if (largest[i] > largest[worst] || earlier) worst = i;
  }
  return {sum_of<int>(outside),          sum_of<int>(non_finite), sum_of<int>(masked),
          sum_of<double>(squared_error), largest[worst],          largest_sample[worst] / 4,
          largest_sample[worst] % 4};
}

}  // namespace pixref::parity::PIXREF_ISA
