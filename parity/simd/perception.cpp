// SSIM: Wang, Bovik, Sheikh and Simoncelli, "Image Quality Assessment: From Error Visibility to
// Structural Similarity", 2004. LDR-FLIP: Andersson et al., "FLIP: A Difference Evaluator for
// Alternating Images", 2020.
//
// Both filter a small neighbourhood, so they share one tile of planes, and a tile whose
// surroundings are the same in both pictures costs only the comparison.

#include <cmath>
#include <memory>
#include <numbers>

#include "parity/metrics/kernels.h"
#include "parity/simd/pixels.h"

namespace pixref::parity::PIXREF_ISA {
namespace {

constexpr int kMargin = 16;  // kFlipRadius, rounded up to whole vectors.
constexpr int kStride = kScoreTile.width + 2 * kMargin;
constexpr int kRows = kScoreTile.height + 2 * kFlipRadius;
/// A screen of 3840 pixels, seen from as far away as it is wide.
constexpr double kPixelsPerDegree = 3840 * std::numbers::pi / 180;

Floats load(const float* from) {
  Floats value;
  std::memcpy(&value, from, sizeof value);
  return value;
}
void store(float* to, Floats value) { std::memcpy(to, &value, sizeof value); }

Floats root(Floats x) {
#pragma GCC unroll 16
  for (int i = 0; i < kLanes; ++i) x[i] = __builtin_sqrtf(x[i]);
  return x;
}

/// For x from 0 to a few hundred and an exponent from 0 to 3, to about 1e-7.
[[gnu::always_inline]] inline Floats power(Floats x, Floats exponent) {
  // x = m 2^e with m near 1, where ln m = 2 atanh((m - 1) / (m + 1)) converges quickly.
  constexpr int32_t kHalfRoot2 = 0x3F3504F3;
  const Ints bits = std::bit_cast<Ints>(max(x, splat(1e-12F)));
  const Ints e = (bits - kHalfRoot2) >> 23;
  const auto m = std::bit_cast<Floats>(bits - e * (1 << 23));
  const Floats s = (m - 1) / (m + 1);
  const Floats s2 = s * s;
  const Floats ln_m = s * (2 + s2 * (2.0F / 3 + s2 * (2.0F / 5 + s2 * (2.0F / 7))));
  const Floats y = exponent * (to_floats(e) + ln_m * std::numbers::log2e_v<float>);

  // 2^y = 2^n e^t, with n the nearest whole number.
  const Ints biased = __builtin_convertvector(y + 127.5F, Ints);
  const Floats t = (y - to_floats(biased - 127)) * std::numbers::ln2_v<float>;
  const Floats series =
      1 + t * (1 + t * (1.0F / 2 +
                        t * (1.0F / 6 + t * (1.0F / 24 + t * (1.0F / 120 + t * (1.0F / 720))))));
  return x > 0 ? series * std::bit_cast<Floats>(biased << 23) : Floats{};
}

/// Also turns NaN and denormals, which would slow the filters, into 0.
Floats saturate(Floats x) { return x > 1e-9F ? min(x, splat(1)) : Floats{}; }

/// Half of a kernel that is symmetric, or that changes sign at its centre.
struct Taps {
  int radius = 0;
  bool odd = false;
  std::array<float, kFlipRadius + 1> weights{};
  double total = 0;  ///< Before it was scaled to 1.
};

/// A Gaussian times `shape(x)`. Its positive weights sum to 1, and any negative ones to -1.
template <class Shape>
Taps gaussian(double sigma, int radius, Shape shape) {
  const auto weight = [&](int x) { return shape(x) * std::exp(-x * x / (2 * sigma * sigma)); };
  std::array<double, 2> totals{};
  for (int x = -radius; x <= radius; ++x) totals[weight(x) < 0] += std::abs(weight(x));
  Taps taps{radius, shape(-1) != shape(1), {}, totals[0]};
  for (int x = 0; x <= radius; ++x) taps.weights[x] = weight(x) / totals[weight(x) < 0];
  return taps;
}

Taps gaussian(double sigma, int radius) {
  return gaussian(sigma, radius, [](int) { return 1.0; });
}

struct Filters {
  /// The eye's contrast sensitivity to each opponent channel is exp(-π² r² / b), r in degrees.
  static Taps sensitivity(double b, int radius) {
    return gaussian(std::sqrt(b / 2) / std::numbers::pi * kPixelsPerDegree, radius);
  }
  static constexpr double kFeatureSigma = 0.5 * 0.082 * kPixelsPerDegree;
  static constexpr int kFeatureRadius = 9;

  Taps window = gaussian(1.5, kSsimRadius);
  // Further taps of these two weigh under 1e-11.
  Taps luminance = sensitivity(0.0047, 7);
  Taps red_green = sensitivity(0.0053, 7);
  // Blue-yellow is a sum of two Gaussians.
  Taps blue_wide = sensitivity(0.04, kFlipRadius);
  Taps blue_narrow = sensitivity(0.025, kFlipRadius);
  float wide_share = 1 / (1 + (13.5 / std::sqrt(0.025) * std::pow(blue_narrow.total, 2)) /
                                  (34.1 / std::sqrt(0.04) * std::pow(blue_wide.total, 2)));
  Taps smooth = gaussian(kFeatureSigma, kFeatureRadius);
  Taps edge = gaussian(kFeatureSigma, kFeatureRadius, [](int x) { return 1.0 * x; });
  Taps point = gaussian(kFeatureSigma, kFeatureRadius,
                        [](int x) { return std::pow(x / kFeatureSigma, 2) - 1; });
};

/// A tile's row with its margins. Index 0 is the tile's first column.
struct alignas(64) Line {
  float* operator+(int x) { return &values[kMargin + x]; }
  const float* operator+(int x) const { return &values[kMargin + x]; }

  // The spare vector keeps a column's values from sharing a few sets of the cache.
  std::array<float, kStride + kMargin> values;
};
using Plane = std::array<Line, kRows>;

/// Keeps a group of sums in registers, so that each has others to overlap with.
template <int kSign, int kCount, int kGroup, ptrdiff_t kStep>
void convolve(const float* in, const Taps& taps, float* out) {
  for (int x = 0; x < kCount; x += kGroup * kLanes) {
    Floats sums[kGroup];
#pragma GCC unroll 8
    for (int k = 0; k < kGroup; ++k) sums[k] = taps.weights[0] * load(in + x + k * kLanes);
    for (int i = 1; i <= taps.radius; ++i) {
#pragma GCC unroll 8
      for (int k = 0; k < kGroup; ++k) {
        const float* centre = in + x + k * kLanes;
        sums[k] +=
            taps.weights[i] * (load(centre + i * kStep) + float{kSign} * load(centre - i * kStep));
      }
    }
#pragma GCC unroll 8
    for (int k = 0; k < kGroup; ++k) store(out + x + k * kLanes, sums[k]);
  }
}

template <int kCount, ptrdiff_t kStep>
void filter(const float* in, const Taps& taps, float* out) {
  constexpr int kGroup = kCount / kMargin / 2;
  (taps.odd ? convolve<-1, kCount, kGroup, kStep> : convolve<1, kCount, kGroup, kStep>)(in, taps,
                                                                                        out);
}

Line down(const Plane& plane, int y, const Taps& taps) {
  Line line;
  filter<kStride, sizeof(Line) / sizeof(float)>(plane[kFlipRadius + y] + -kMargin, taps,
                                                line + -kMargin);
  return line;
}

Line across(const Line& in, const Taps& taps) {
  Line line;
  filter<kScoreTile.width, 1>(in + 0, taps, line + 0);
  return line;
}

Line blur(const Plane& plane, int y, const Taps& taps) {
  return across(down(plane, y, taps), taps);
}

struct Triple {
  Floats x, y, z;
};

/// From linear sRGB to CIE XYZ as shares of the D65 white, and back.
Triple to_xyz(Triple c) {
  return {0.43389539F * c.x + 0.37624237F * c.y + 0.18986224F * c.z,
          0.21263682F * c.x + 0.71518298F * c.y + 0.07218020F * c.z,
          0.01775242F * c.x + 0.10946562F * c.y + 0.87278196F * c.z};
}
Triple to_rgb(Triple c) {
  return {3.08034203F * c.x - 1.53739893F * c.y - 0.54294310F * c.z,
          -0.92117847F * c.x + 1.87593007F * c.y + 0.04524840F * c.z,
          0.05288130F * c.x - 0.20401120F * c.y + 1.15112990F * c.z};
}

/// L*a*b*, with chroma scaled by lightness for the Hunt effect.
Triple to_hunt_lab(Triple rgb) {
  const auto compress = [](Floats t) {
    return t > 216.0F / 24389 ? power(t, splat(1.0F / 3)) : t * (841.0F / 108) + 4.0F / 29;
  };
  const Triple xyz = to_xyz(rgb);
  const Floats y = compress(xyz.y);
  const Floats lightness = 116 * y - 16;
  return {lightness, 5 * lightness * (compress(xyz.x) - y), 2 * lightness * (y - compress(xyz.z))};
}

Floats length(Floats x, Floats y) { return root(x * x + y * y); }

Floats color_distance(Triple a, Triple b) {
  return power(abs(a.x - b.x) + length(a.y - b.y, a.z - b.z), splat(0.7F));
}

/// One picture's tile.
struct Side {
  std::array<Plane, 3> rgb;
  Plane luminance, red_green, blue_yellow;
};

/// What FLIP takes the eye to see along one row.
struct Seen {
  Line lightness, a, b, edges, points;

  Triple color(int x) const { return {load(lightness + x), load(a + x), load(b + x)}; }
};

void fill(Side& side, int row, int x, const Pixels& pixels) {
  const auto decode = [&](int c) {
    const Floats value = saturate(pixels.channel[c]);
    store(side.rgb[c][row] + x, value);
    return value > 0.04045F ? power((value + 0.055F) * (1 / 1.055F), splat(2.4F))
                            : value * (1 / 12.92F);
  };
  const Triple xyz = to_xyz({decode(0), decode(1), decode(2)});
  store(side.luminance[row] + x, xyz.y);
  store(side.red_green[row] + x, xyz.x - xyz.y);
  store(side.blue_yellow[row] + x, xyz.y - xyz.z);
}

/// Not inlined, so that equal pixels of the two pictures are rounded alike and differ by 0.
[[gnu::noinline]] Seen see(const Side& side, int y, const Filters& filters) {
  const Line luminance = blur(side.luminance, y, filters.luminance);
  const Line red_green = blur(side.red_green, y, filters.red_green);
  const Line blue_wide = blur(side.blue_yellow, y, filters.blue_wide);
  const Line blue_narrow = blur(side.blue_yellow, y, filters.blue_narrow);
  const Line smooth = down(side.luminance, y, filters.smooth);
  const Line edge_x = across(smooth, filters.edge);
  const Line point_x = across(smooth, filters.point);
  const Line edge_y = across(down(side.luminance, y, filters.edge), filters.smooth);
  const Line point_y = across(down(side.luminance, y, filters.point), filters.smooth);

  Seen seen;
  for (int x = 0; x < kScoreTile.width; x += kLanes) {
    const Floats narrow = load(blue_narrow + x);
    const Floats blue_yellow = narrow + filters.wide_share * (load(blue_wide + x) - narrow);
    const Floats light = load(luminance + x);
    const Triple rgb = to_rgb({light + load(red_green + x), light, light - blue_yellow});
    const Triple lab = to_hunt_lab({saturate(rgb.x), saturate(rgb.y), saturate(rgb.z)});
    store(seen.lightness + x, lab.x);
    store(seen.a + x, lab.y);
    store(seen.b + x, lab.z);
    store(seen.edges + x, length(load(edge_x + x), load(edge_y + x)));
    store(seen.points + x, length(load(point_x + x), load(point_y + x)));
  }
  return seen;
}

class Tile {
 public:
  Tile(const ImagePair& pair, int top)
      : pair_(pair),
        size_(pair.expected->size()),
        top_(top),
        rows_(std::min(kScoreTile.height, size_.height - top)) {}

  void add_scores(int left, TileScores& scores) {
    left_ = left;
    if (unchanged()) return;
    for (int row = 0; row < rows_ + 2 * kFlipRadius; ++row) {
      for (int x = -kMargin; x < kScoreTile.width + kMargin; x += kLanes) {
        const PixelPair pixels = load_pair(pair_, left + x, source_row(row));
        fill(sides_[0], row, x, pixels.expected);
        fill(sides_[1], row, x, pixels.actual);
      }
    }
    for (int y = 0; y < rows_; ++y) add_flip(y, scores);
    for (int c = 0; c < 3; ++c) scores.dissimilarity += dissimilarity(c);
  }

 private:
  int source_row(int row) const {
    return std::clamp(top_ + row - kFlipRadius, 0, size_.height - 1);
  }

  bool unchanged() const {
    const int left = std::max(left_ - kFlipRadius, 0);
    const int right = std::min(left_ + kScoreTile.width + kFlipRadius, size_.width);
    for (int row = 0; row < rows_ + 2 * kFlipRadius; ++row) {
      if (!same_bytes(pair_, left, right, source_row(row))) return false;
    }
    return true;
  }

  /// The lanes from column `x` of the tile that are at least `border` from the picture's sides.
  Ints within(int x, int border) const {
    const Ints column = left_ + x + lane_indices();
    return (column >= border) & (column < size_.width - border);
  }

  void add_flip(int y, TileScores& scores) const {
    // The first 40% of the range of colour distances takes up 95% of the range of errors.
    constexpr float kKnee = 0.4F;
    constexpr float kKneeError = 0.95F;
    const Seen a = see(sides_[0], y, filters_);
    const Seen b = see(sides_[1], y, filters_);
    Floats total{};
    Floats largest{};
    for (int x = 0; x < kScoreTile.width; x += kLanes) {
      const Floats distance = color_distance(a.color(x), b.color(x)) * (1 / largest_distance_);
      const Floats color = min(distance * (kKneeError / kKnee),
                               kKneeError + (distance - kKnee) * ((1 - kKneeError) / (1 - kKnee)));
      const Floats features = max(abs(load(a.edges + x) - load(b.edges + x)),
                                  abs(load(a.points + x) - load(b.points + x)));
      const Floats error = power(color, 1 - root(features * (1 / std::numbers::sqrt2_v<float>)));
      const Floats counted = within(x, 0) ? error : Floats{};
      total += counted;
      largest = max(largest, counted);
    }
    scores.flip += sum_of<double>(total);
    for (int i = 0; i < kLanes; ++i) scores.flip_max = std::max(scores.flip_max, largest[i]);
  }

  /// In terms of the sum s and the difference d of the two pictures, each of SSIM's two factors is
  /// 1 - 2 D / (S + D + 2 C), with S and D their squared means, or else their variances. That takes
  /// four blurs in place of five, and is exactly 1 where the pictures agree.
  double dissimilarity(int channel) {
    constexpr float kC1 = 0.01F * 0.01F;
    constexpr float kC2 = 0.03F * 0.03F;
    for (int row = kFlipRadius - kSsimRadius; row < kFlipRadius + rows_ + kSsimRadius; ++row) {
      for (int x = -kMargin; x < kScoreTile.width + kMargin; x += kLanes) {
        const Floats a = load(sides_[0].rgb[channel][row] + x);
        const Floats b = load(sides_[1].rgb[channel][row] + x);
        store(moments_[0][row] + x, a + b);
        store(moments_[1][row] + x, a - b);
        store(moments_[2][row] + x, (a + b) * (a + b));
        store(moments_[3][row] + x, (a - b) * (a - b));
      }
    }
    double total = 0;
    for (int y = std::max(kSsimRadius - top_, 0);
         y < std::min(rows_, size_.height - kSsimRadius - top_); ++y) {
      const auto mean = [&](int moment) { return blur(moments_[moment], y, filters_.window); };
      const std::array means = {mean(0), mean(1), mean(2), mean(3)};
      Floats row_total{};
      for (int x = 0; x < kScoreTile.width; x += kLanes) {
        const auto factor = [](Floats s, Floats d, float c) { return 1 - 2 * d / (s + d + 2 * c); };
        const Floats s = load(means[0] + x) * load(means[0] + x);
        const Floats d = load(means[1] + x) * load(means[1] + x);
        const Floats ssim =
            factor(s, d, kC1) * factor(load(means[2] + x) - s, load(means[3] + x) - d, kC2);
        row_total += within(x, kSsimRadius) ? 1 - ssim : Floats{};
      }
      total += sum_of<double>(row_total);
    }
    return total;
  }

  ImagePair pair_;
  Size size_;
  int top_;
  int rows_;
  int left_ = 0;
  Filters filters_;
  /// That of green from blue.
  float largest_distance_ = color_distance(to_hunt_lab({splat(0), splat(1), splat(0)}),
                                           to_hunt_lab({splat(0), splat(0), splat(1)}))[0];
  std::array<Side, 2> sides_;
  std::array<Plane, 4> moments_;
};

}  // namespace

TileScores score_tiles(const ImagePair& pair, int top) {
  const auto tile = std::make_unique<Tile>(pair, top);
  TileScores scores;
  for (int left = 0; left < pair.expected->width(); left += kScoreTile.width) {
    tile->add_scores(left, scores);
  }
  return scores;
}

}  // namespace pixref::parity::PIXREF_ISA
