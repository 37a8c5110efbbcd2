// A third version of every image effect: double precision, one pixel at a time, and straight from
// the settings, so that it shares neither the passes nor the maths of the other two.
#pragma once

#include <array>
#include <vector>

#include "core/chain.h"

namespace pixref::naive {

using Pixel = std::array<double, 4>;

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  const Pixel& at(int x, int y) const { return pixels[static_cast<size_t>(y) * width + x]; }
};

/// Throws std::out_of_range for an effect that has no naive version.
Picture render(const Chain& chain, const Inputs& inputs);

}  // namespace pixref::naive
