#pragma once

#include <random>
#include <string>
#include <vector>

#include "core/chain.h"

namespace pixref::gpu {

/// Seeded colour noise, and a depth that has a near block in front of a slope.
inline Inputs noise(Size size, Format format = Format::rgba8) {
  std::mt19937 random(7);  // NOLINT(bugprone-random-generator-seed): tests must repeat.
  const auto next = [&] { return static_cast<float>(random() % 1000) / 999; };
  Inputs inputs = {Image(size, format), Image(size, Format::r32f)};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      inputs.color.set(x, y, {next(), next(), next(), next()});
      inputs.depth.set(x, y, {x / 8 == 1 && y > 4 ? 0.125F : 0.3F + x / 128.0F + y / 300.0F});
    }
  }
  return inputs;
}

/// Every image effect with its defaults, then settings and chains that reach the other kernels,
/// every edge and alpha rule, and every way of fusing.
inline std::vector<Chain> cases() {
  std::vector<Chain> chains;
  for (const Effect& effect : catalogue()) {
    if (!effect.draws_mesh()) chains.emplace_back(effect.name);
  }
  const std::vector<std::vector<std::string>> more = {
      {"tonemap", "operator=exponential", "alpha=filter"},
      {"tonemap", "operator=aces", "exposure=3"},
      {"gamma", "gamma=srgb"},
      {"gamma", "gamma=srgb", "direction=decode"},
      {"noir", "red=0.7", "alpha=one"},
      {"color-matrix", "matrix=1,2,3,4,5,6,7,8,9,10,11,12,-1,-2,-3,-4,0.1,0.2,0.3,0.4"},
      {"dither", "matrix=8", "bits=1,2,3,4", "origin=bottom-left", "alpha=filter"},
      {"pixelate", "cell=5", "origin=bottom-left"},
      {"pixelate", "cell=6", "filter=linear", "anchor=corner", "origin=bottom-left"},
      {"pixelate", "anchor=mean", "origin=bottom-left"},
      {"box-blur", "radius=90", "edge=repeat"},
      {"box-blur", "radius=3", "edge=mirror", "alpha=keep"},
      {"gaussian-blur", "sigma=0.7", "edge=zero"},
      {"directional-blur", "angle=30", "strength=0.4", "edge=zero"},
      {"convolve", "kernel=1,2,3,4,5,6,7,8", "width=4", "divisor=36", "bias=0.1", "edge=repeat"},
      {"convolve", "kernel=1,2,3,4", "separable=true", "divisor=10", "edge=repeat"},
      {"sobel", "threshold=none", "magnitude=l2", "edge=zero"},
      {"bloom", "downscale=3", "threshold=0.5", "edge=mirror"},
      {"dof-disc", "depth=reversed", "near=0.5", "far=20", "blades=5"},
      {"invert+sepia+box-blur+contrast+box-blur", "edge=zero"},
  };
  for (const auto& words : more) {
    chains.emplace_back(words[0], std::vector(words.begin() + 1, words.end()));
  }
  return chains;
}

}  // namespace pixref::gpu
