#pragma once

#include <cstdint>
#include <optional>

#include "core/envelope.h"
#include "core/image.h"

namespace pixref::parity {

/// The pixel that lies farthest outside its bounds. Values are those a shader would read.
struct WorstPixel {
  int x = 0;
  int y = 0;
  int channel = 0;
  Rgba got{};
  Rgba lo{};
  Rgba hi{};
  float excess = 0;  ///< Beyond the nearer bound, in 8-bit steps. Infinite for a NaN.
};

/// What holding one or more pictures against their envelopes showed. Counts are of pixels.
struct Judgement {
  int64_t pixels = 0;
  int64_t outside = 0;
  int64_t non_finite = 0;  ///< Of those outside: NaN or infinite.
  int64_t undecided = 0;
  int64_t unbounded = 0;
  std::optional<WorstPixel> worst;

  /// A pixel's width is its widest channel's hi − lo in 8-bit steps, relative to the value where
  /// that is beyond 1. Undecided and unbounded pixels have none.
  float widest = 0;
  double total_width = 0;

  bool matches() const { return outside == 0; }
  double mean_width() const;
  Judgement& operator+=(const Judgement& other);
};

enum class Channels { all, color, alpha };

/// `actual` must have the envelope's size and format; throws InputError otherwise.
Judgement judge(const Image& actual, const Envelope& envelope, Channels channels = Channels::all);

/// Whether `actual` would leave the envelope if its colour were multiplied by `gain`. A check that
/// rejects neither a gain of 0 nor the profile's telling gain proves too little to be a pass.
bool rejects_gain(const Image& actual, const Envelope& envelope, float gain);

/// Clamps a float image to 0..1. NaN and infinity stay, so that they still fail.
void clamp_to_unit(Image& image);

/// How far each pixel lies outside its bounds, in 8-bit steps, as r32f: 0 inside, infinite for NaN.
Image excess_map(const Image& actual, const Envelope& envelope);

/// The middle of the bounds, as rgba32f: the expected picture where there is no other.
Image midpoint(const Envelope& envelope);

}  // namespace pixref::parity
