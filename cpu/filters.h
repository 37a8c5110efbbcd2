// The linear primitives. An effect fills one in; each evaluator has its own way to apply it.
#pragma once

#include <functional>
#include <vector>

#include "cpu/pipeline.h"

namespace pixref::cpu {

/// An offset in texels from the pixel being made, with y down.
struct Tap {
  double dx;
  double dy;
  double weight;
};

/// The sum of weight · texel over the taps, plus a bias.
struct Convolution {
  std::vector<Tap> taps;
  float bias = 0;
  bool bilinear = false;  ///< The taps are filtered samples, and may fall between texels.

  /// The furthest whole texel that any tap touches, across and down.
  Size reach() const;
  /// The radius, if this is a box along one axis that is too long to add up tap by tap; else 0.
  int long_box_radius() const;
  /// If the taps are whole texels in one symmetric line, the weights from its centre outwards.
  std::vector<float> half_line() const;
  /// The same sum over whole texels, each listed once, column by column.
  std::vector<Tap> whole_taps() const;
};

/// 2·radius + 1 taps along the pass's `direction`, with weights that sum to 1.
Convolution normalised_line(const Pass& pass, const std::function<double(int)>& weight);

/// The texels along one axis that make an output pixel.
struct Footprint {
  int first;
  int count;
  float fraction;  ///< Of a point sample: how far it is from the centre of `first` to the next.
};

/// A filter whose place in the input depends on x alone across, and on y alone down. It reads the
/// pass's last input.
struct Resample {
  enum class Filter { nearest, linear, mean, mean_inside };

  Filter filter;
  /// For pixel i: where to sample, in input texels. For the means, where the block starts.
  std::function<double(int)> position;
  int side = 1;              ///< Of a block. `mean_inside` leaves out what is past the border.
  bool from_bottom = false;  ///< Rows are counted from the bottom, in both images.

  bool is_mean() const { return filter == Filter::mean || filter == Filter::mean_inside; }
};

/// A Resample worked out for given sizes.
struct ResampleTable {
  ResampleTable(const Resample& resample, Size input, Size output);
  /// Reads an input of another size with a bilinear sample at the same uv.
  static ResampleTable stretch(Size input, Size output);

  Resample::Filter filter;
  std::vector<Footprint> columns;
  std::vector<Footprint> rows;

  /// The weight of texel `first + k`.
  float weight(const Footprint& footprint, int k) const;
  /// What the pixels in `range` read, given `columns` or `rows`.
  static Range read(const std::vector<Footprint>& axis, Range range);
};

}  // namespace pixref::cpu
