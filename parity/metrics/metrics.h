#pragma once

#include <optional>

#include "core/image.h"
#include "core/isa.h"
#include "parity/verdict.h"

// How far apart two pictures are. Values are taken as stored, with integer formats scaled to 0..1,
// so the formats may differ. Results do not depend on the number of threads.
namespace pixref::parity {

/// Each function throws InputError unless the sizes agree.
struct ImagePair {
  const Image* expected;
  const Image* actual;
  /// Where it is light and opaque, the two count as equal. May be null.
  const Image* mask = nullptr;
};

/// Whether a mask's pixel hides the pictures' pixel.
bool hides(Rgba mask);

struct Difference {
  /// A pixel is outside if any of its four channels differs by more than the allowance. NaN equals
  /// only NaN, and an infinity only itself. Masked pixels count as unbounded.
  Judgement judgement;
  double rmse = 0;  ///< Over R, G and B, where the difference is finite.
};

/// `allowance` is in 8-bit steps.
Difference difference(const ImagePair& pair, float allowance = 0, Isa isa = best_isa());

/// In decibels, for a peak of 1. Infinite for an error of 0.
double psnr(double rmse);

/// Both take R, G and B, clamped to 0..1, for sRGB-encoded colour.
struct Perception {
  /// The mean over the three channels. None if a side is shorter than its window of 11 pixels.
  std::optional<double> ssim;
  double flip_mean = 0;  ///< Of LDR-FLIP at 67 pixels per degree: 0 is alike, 1 is most unlike.
  double flip_max = 0;
};

Perception perception(const ImagePair& pair, Isa isa = best_isa());

/// What a result reports. They inform, and never decide a verdict.
struct Scores {
  double rmse = 0;
  std::optional<Perception> perception;
};

}  // namespace pixref::parity
