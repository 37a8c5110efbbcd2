#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "parity/diagnosis/diagnosis.h"
#include "parity/diagnosis/fit.h"

namespace pixref::parity {

/// One picture that a hypothesis must reproduce. Its images are rgba32f.
struct Exhibit {
  Inputs inputs;  ///< Empty if they are not known.
  Image actual;
  Format stored = Format::rgba32f;  ///< What `actual` was rounded to.
  bool clamped = false;
  Image expected;
  Envelope bounds;  ///< Of the expected values before they are stored.
  /// It is cut from a larger picture, so its borders say nothing.
  bool cropped = false;

  /// Whether a pixel counts. With `interior`, or if cropped, a fifth of each side does not.
  bool counts(int x, int y, bool interior = false) const {
    const auto [width, height] = actual.size();
    return !(interior || cropped) ||
           (std::min(x, width - 1 - x) >= width / 5 && std::min(y, height - 1 - y) >= height / 5);
  }
};

/// A pixel of an rgba32f image, with the edge clamped.
inline Rgba texel(const Image& image, int x, int y) {
  return image.row<Rgba>(std::clamp(y, 0, image.height() - 1))[std::clamp(x, 0, image.width() - 1)];
}

/// Pixel (x, y) of a picture that is made from `source`. It is applied to the lower and the upper
/// bounds too, so it must rise or fall with the values in `source`.
using Recipe = std::function<Rgba(const Image& source, const Exhibit& exhibit, int x, int y)>;

/// A way of being wrong: a change to the inputs, to the reference, to its result, or several.
/// Only colour is held against it, since a shader has a choice of what to do with alpha.
struct Hypothesis {
  Cause::Kind kind = Cause::Kind::unknown;
  std::string text;
  std::function<Inputs(const Inputs&)> before;
  std::optional<Reference> reference;
  Recipe after;
  /// It involves filtering that the bounds know nothing of, and says nothing of the borders.
  bool approximate = false;
  bool provable = true;
};

/// Tests hypotheses against exhibits, and keeps the best.
class Inquiry {
 public:
  /// The first `fitted` exhibits guide the search, and a proof takes them all.
  Inquiry(std::vector<Exhibit> exhibits, size_t fitted, std::optional<Reference> reference);

  const std::vector<Exhibit>& exhibits() const { return exhibits_; }
  /// Whether the inputs are known, and of the pictures' size.
  bool knows_inputs() const;
  /// How many pixels the reference itself gets wrong.
  int64_t wrong_pixels() const { return exact_.outside; }

  /// Predicted minus actual colour at a sample of the pixels. Empty if it cannot be worked out.
  std::vector<float> errors(const Hypothesis& hypothesis) const;
  /// The squared errors, as a share of those of the reference itself.
  double residual(const Hypothesis& hypothesis) const;
  /// Whether the hypothesis reproduces every pixel. It then becomes the cause.
  bool proves(const Hypothesis& hypothesis);
  /// The same after fitting its numbers, from `start`. The roundest numbers that do are kept.
  bool proves_fitted(Numbers start, const std::function<Hypothesis(const Numbers&)>& make);

  /// The proven cause, or else the best guess, if any was good.
  const std::optional<Cause>& cause() const { return cause_; }

 private:
  struct Baseline {
    double squares = 0;
    int64_t outside = 0;
  };
  struct Point {
    int x;
    int y;
  };

  static std::vector<Point> sample_of(const Exhibit& exhibit);
  const Baseline& baseline(const Hypothesis& hypothesis) const;
  /// Stops once past `limit`. The exhibits that are not fitted are slow, and are skipped
  /// if a pixel is outside already.
  int64_t count_outside(const Hypothesis& hypothesis, int64_t limit) const;

  std::vector<Exhibit> exhibits_;
  std::vector<std::vector<Point>> samples_;
  std::optional<Reference> reference_;
  Baseline exact_;
  Baseline approximate_;
  std::optional<Cause> cause_;
  double guess_residual_ = 1;
};

/// `image` as rgba32f.
Image as_floats(const Image& image);
/// An rgba32f image of that size, from `recipe` applied to `source`.
Image cook(const Recipe& recipe, const Image& source, Size size);

// Each of these tries a family of hypotheses, and returns whether it proved one.

bool try_flips(Inquiry& inquiry);
/// Swapped channels, clamping, truncation, sRGB and premultiplication.
bool try_colour_slips(Inquiry& inquiry);
bool try_gain_or_bias(Inquiry& inquiry);
/// Both at once, or a gain for each channel.
bool try_gains_and_bias(Inquiry& inquiry);
bool try_shift(Inquiry& inquiry);
/// The effect itself mirrored or transposed.
bool try_reorientation(Inquiry& inquiry);
bool try_edge_modes(Inquiry& inquiry);
/// Only ever makes a guess.
bool try_texel_boundary(Inquiry& inquiry);
bool try_transposed_matrix(Inquiry& inquiry);
bool try_other_matrix(Inquiry& inquiry);

}  // namespace pixref::parity
