#include "io/codecs/png_filter.h"

#include <cstring>

#include "io/codecs/byte_reader.h"

namespace pixref::io {
namespace {

// The compiler's own vectors, which map to any processor's. Eight lanes hold the widest pixel.
using Bytes16 [[gnu::vector_size(16)]] = uint8_t;
using Bytes [[gnu::vector_size(8)]] = uint8_t;
using Lanes [[gnu::vector_size(16)]] = int16_t;

Lanes widen(const uint8_t* from) {
  using Words [[gnu::vector_size(16)]] = uint64_t;
  const auto bytes = std::bit_cast<Bytes16>(Words{load<uint64_t>(from), 0});
  return std::bit_cast<Lanes>(__builtin_shufflevector(bytes, Bytes16{}, 0, 16, 1, 17, 2, 18, 3, 19,
                                                      4, 20, 5, 21, 6, 22, 7, 23));
}

void narrow(Lanes lanes, uint8_t* to) {
  const auto bytes = __builtin_convertvector(lanes, Bytes);
  std::memcpy(to, &bytes, sizeof bytes);
}

/// Whichever of the three is nearest to left + above - corner. Ordering the first two turns the
/// specification's three distances into two comparisons with one threshold.
Lanes paeth(Lanes left, Lanes above, Lanes corner) {
  const Lanes threshold = corner + corner + corner - above - left;
  const Lanes low = left < above ? left : above;
  const Lanes high = left < above ? above : left;
  return threshold > low ? (high > threshold ? corner : low) : high;
}

/// Each pixel needs the one before it, so a vector holds one pixel and its spare lanes are junk,
/// which the next store overwrites.
template <class Predictor>
void unfilter_pixels(const uint8_t* filtered, const uint8_t* above, uint8_t* row, size_t length,
                     size_t step, Predictor predict) {
  Lanes left{};
  Lanes corner{};
  for (size_t i = 0; i < length; i += step) {
    const Lanes up = widen(above + i);
    // A sum of bytes wraps as the filter requires.
    left = std::bit_cast<Lanes>(std::bit_cast<Bytes16>(widen(filtered + i)) +
                                std::bit_cast<Bytes16>(predict(left, up, corner)));
    corner = up;
    narrow(left, row + i);
  }
}

}  // namespace

void unfilter_row(RowFilter filter, const uint8_t* filtered, const uint8_t* above, uint8_t* row,
                  size_t length, size_t step) {
  switch (filter) {
    case RowFilter::none:
      std::memcpy(row, filtered, length);
      return;
    case RowFilter::sub:
      return unfilter_pixels(filtered, above, row, length, step,
                             [](Lanes left, Lanes, Lanes) { return left; });
    case RowFilter::up:
      for (size_t i = 0; i < length; i += sizeof(Bytes16)) {
        const Bytes16 sum = load<Bytes16>(filtered + i) + load<Bytes16>(above + i);
        std::memcpy(row + i, &sum, sizeof sum);
      }
      return;
    case RowFilter::average:
      return unfilter_pixels(filtered, above, row, length, step,
                             [](Lanes left, Lanes up, Lanes) { return (left + up) >> 1; });
    case RowFilter::paeth:
      return unfilter_pixels(
          filtered, above, row, length, step,
          [](Lanes left, Lanes up, Lanes corner) { return paeth(left, up, corner); });
  }
  throw corrupt("a row has an unknown filter");
}

void paeth_filter_row(const uint8_t* row, const uint8_t* above, uint8_t* filtered, size_t length,
                      size_t step) {
  for (size_t i = 0; i < length; i += sizeof(Bytes)) {
    const Lanes predicted = paeth(widen(row + i - step), widen(above + i), widen(above + i - step));
    narrow(widen(row + i) - predicted, filtered + i);
  }
}

}  // namespace pixref::io
