#include "io/codecs/png_filter.h"

#include <cstring>

#include "io/codecs/byte_reader.h"

namespace pixref::io {
namespace {

// The compiler's own vectors, which map to any processor's.
using Bytes [[gnu::vector_size(16)]] = uint8_t;
using Lanes [[gnu::vector_size(16)]] = int16_t;

/// Eight bytes, which hold the widest pixel, a lane each.
Lanes widen(const uint8_t* from) {
  using Words [[gnu::vector_size(16)]] = uint64_t;
  const auto bytes = std::bit_cast<Bytes>(Words{load<uint64_t>(from), 0});
  return std::bit_cast<Lanes>(__builtin_shufflevector(bytes, Bytes{}, 0, 16, 1, 17, 2, 18, 3, 19, 4,
                                                      20, 5, 21, 6, 22, 7, 23));
}

void narrow(Lanes lanes, uint8_t* to) {
  using Half [[gnu::vector_size(8)]] = uint8_t;
  const auto bytes = __builtin_convertvector(lanes, Half);
  std::memcpy(to, &bytes, sizeof bytes);
}

/// Sums and differences of these wrap at 256, as the filters require.
Bytes wrapping(Lanes lanes) { return std::bit_cast<Bytes>(lanes); }

template <class Vector>
Vector min(Vector a, Vector b) {
  return a < b ? a : b;
}
template <class Vector>
Vector max(Vector a, Vector b) {
  return a < b ? b : a;
}

/// Each pixel needs the one before it, so a vector holds one pixel and its spare lanes are junk,
/// which the next store overwrites.
template <class Restore>
void unfilter_pixels(const uint8_t* filtered, const uint8_t* above, uint8_t* row, size_t length,
                     size_t step, Restore restore) {
  Lanes left{};
  Lanes corner{};
  // All of a group's loads come before its stores, which is a third faster on AMD's Zen 5.
  constexpr size_t kGroup = 8;
  for (size_t i = 0; i < length; i += kGroup * step) {
    Lanes restored[kGroup];
#pragma GCC unroll 8
    for (size_t k = 0; k < kGroup; ++k) {
      const Lanes up = widen(above + i + k * step);
      const Bytes value = wrapping(widen(filtered + i + k * step));
      left = restored[k] = std::bit_cast<Lanes>(restore(value, left, up, corner));
      corner = up;
    }
#pragma GCC unroll 8
    for (size_t k = 0; k < kGroup; ++k) narrow(restored[k], row + i + k * step);
  }
}

constexpr auto kRestoreSub = [](Bytes value, Lanes left, Lanes, Lanes) {
  return value + wrapping(left);
};

constexpr auto kRestoreAverage = [](Bytes value, Lanes left, Lanes up, Lanes) {
  return value + wrapping((left + up) >> 1);
};

/// Paeth's predictor is whichever neighbour is nearest to left + up - corner. Ordering the first
/// two turns that into two comparisons with one threshold. The time is that of the path from `left`
/// to the result, so the choice is made by adding masked differences.
constexpr auto kRestorePaeth = [](Bytes value, Lanes left, Lanes up, Lanes corner) {
  const Lanes threshold = 3 * corner - up - left;
  const Lanes low = min(left, up);
  const Lanes high = max(left, up);
  return value + wrapping(corner) +
         (~wrapping(threshold > low) & (wrapping(high) - wrapping(corner))) +
         (~wrapping(high > threshold) & (wrapping(low) - wrapping(corner)));
};

Bytes distance(Bytes a, Bytes b) { return max(a, b) - min(a, b); }

/// The same predictor for sixteen bytes whose neighbours are all known.
Bytes paeth(Bytes left, Bytes up, Bytes corner) {
  const Bytes to_left = distance(up, corner);
  const Bytes to_up = distance(left, corner);
  // With both on one side of the corner, its distance is the sum of theirs and it cannot win.
  const auto one_side = std::bit_cast<Bytes>((up >= corner) == (left >= corner));
  const Bytes to_corner = distance(to_left, to_up) | one_side;
  const Bytes nearest = min(min(to_left, to_up), to_corner);
  return to_left == nearest ? left : (to_up == nearest ? up : corner);
}

}  // namespace

void unfilter_row(RowFilter filter, const uint8_t* filtered, const uint8_t* above, uint8_t* row,
                  size_t length, size_t step) {
  switch (filter) {
    case RowFilter::none:
      std::memcpy(row, filtered, length);
      return;
    case RowFilter::sub:
      return unfilter_pixels(filtered, above, row, length, step, kRestoreSub);
    case RowFilter::up:
      for (size_t i = 0; i < length; i += sizeof(Bytes)) {
        const Bytes sum = load<Bytes>(filtered + i) + load<Bytes>(above + i);
        std::memcpy(row + i, &sum, sizeof sum);
      }
      return;
    case RowFilter::average:
      return unfilter_pixels(filtered, above, row, length, step, kRestoreAverage);
    case RowFilter::paeth:
      return unfilter_pixels(filtered, above, row, length, step, kRestorePaeth);
  }
  throw corrupt("a row has an unknown filter");
}

void paeth_filter_row(const uint8_t* row, const uint8_t* above, uint8_t* filtered, size_t length,
                      size_t step) {
  for (size_t i = 0; i < length; i += sizeof(Bytes)) {
    const Bytes difference =
        load<Bytes>(row + i) -
        paeth(load<Bytes>(row + i - step), load<Bytes>(above + i), load<Bytes>(above + i - step));
    std::memcpy(filtered + i, &difference, sizeof difference);
  }
}

}  // namespace pixref::io
