#pragma once

#include <array>
#include <limits>
#include <optional>

#include "core/profile.h"
#include "core/shot.h"

namespace pixref::parity {

/// The numbers from `lo` to `hi`. It starts empty.
struct Interval {
  double lo = std::numeric_limits<double>::infinity();
  double hi = -std::numeric_limits<double>::infinity();

  static Interval everything() { return {Interval{}.hi, Interval{}.lo}; }
  bool is_finite() const { return hi - lo < Interval{}.lo; }
  void include(double value) { *this = {value < lo ? value : lo, value > hi ? value : hi}; }
  Interval widened(double by) const { return {lo - by, hi + by}; }
};

using ColorBounds = std::array<Interval, 3>;

/// What a correct rasterizer may do with one triangle. Pixels are counted as an Image counts them.
///
/// A rasterizer moves each corner a little, by at most `slack` pixels in x and in y. The point of
/// the moved triangle at a pixel's centre is then the image of a point of the true triangle within
/// `slack` of that centre. So all follows from the square of that radius round the centre: the
/// triangle must cover the pixel if it contains the square, may if it touches it, and gives it a
/// depth and attributes from their ranges over the square.
class TriangleBounds {
 public:
  struct Coverage {
    bool may = false;
    /// How many edges cross the square. With none the pixel must be covered.
    int open_edges = 0;
    int open_edge = 0;  ///< One of them, named by the corner that it faces.
  };
  struct Attributes {
    ColorBounds color;
    Interval u;
    Interval v;
  };

  /// Nothing if it is sure to draw no pixel.
  static std::optional<TriangleBounds> of(const std::array<ShadedVertex, 3>& corners,
                                          const Shot& shot, const Profile& profile);

  /// The pixels that it may cover lie in this box, bounds included.
  int left, right, top, bottom;

  const glm::vec4& position(int corner) const { return corners_[corner].position; }
  bool is_anticlockwise() const { return anticlockwise_; }
  /// It is so thin that moving the corners may turn it over.
  bool may_flip() const { return may_flip_; }

  Coverage coverage(int x, int y) const;
  Interval depth(int x, int y) const;
  Attributes attributes(int x, int y) const;

 private:
  /// a·x + b·y + c.
  using Line = glm::dvec3;

  static double at(const Line& line, double x, double y) {
    return line.x * x + line.y * y + line.z;
  }
  /// How much a line's value changes from a square's centre to its farthest corner.
  static double reach(const Line& line, double radius);

  std::array<ShadedVertex, 3> corners_;
  /// Each is in proportion to the perspective-correct weight of a corner, and 0 on the edge that
  /// the corner faces.
  std::array<Line, 3> weights_;
  Line depth_;
  bool anticlockwise_;
  bool may_flip_;
  bool has_area_;
  bool affine_;
  double slack_;
  double float_slack_;  ///< The part of the slack that is rounding error, in pixels.
  double value_error_;  ///< Of an interpolated value, relative to the largest at a corner.
};

}  // namespace pixref::parity
