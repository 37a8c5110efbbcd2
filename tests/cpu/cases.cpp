#include "tests/cpu/cases.h"

#include <random>

#include "core/text.h"

namespace pixref::test {

std::vector<std::string> effect_cases() {
  std::vector<std::string> cases = {
      "sepia amount=0.3",
      "contrast amount=-1",
      "color-matrix matrix=.1,.2,.3,.4,-.5,.6,.7,.8,.9",
      "color-matrix matrix=.1,.2,.3,.4,-.5,.6,.7,.8,.9,0,.1,-.2",
      "color-matrix matrix=0,1,0,.5,1,0,0,0,.2,.2,.2,.2,1,0,0,-1",
      "color-matrix matrix=0,1,0,.5,.1,1,0,0,0,.2,.2,.2,.2,.2,.3,1,0,0,-1,.4",
      "noir red=0.8 contrast=2",
      "tonemap operator=aces exposure=3",
      "gamma gamma=srgb direction=decode",
      "dither matrix=8 bits=1 origin=bottom-left",
      "dither bits=3,3,2,1 alpha=filter",
      "box-blur radius=0",
      "box-blur radius=6 edge=zero",
      "box-blur radius=15 edge=repeat alpha=keep",
      "box-blur radius=70 edge=mirror",
      "gaussian-blur sigma=0.3",
      "gaussian-blur sigma=1",
      "gaussian-blur sigma=3 radius=4",
      "gaussian-blur sigma=2.6",
      "gaussian-blur sigma=8",
      "gaussian-blur sigma=20 edge=repeat",
      "directional-blur strength=0.4 angle=30 edge=mirror",
      "directional-blur strength=1 angle=0 taps=3 edge=zero",
      "convolve kernel=1,2,3,4,5,6 width=2 divisor=21 bias=0.1 edge=zero",
      "convolve kernel=1,2,3,4,5,6,7,8,9,8,7,6,5,4,3,2,1,0,-1,-2,-3,-4,-5,-6,-7 divisor=53",
      "convolve kernel=1,-2,4,3 separable=true divisor=6 bias=0.2 edge=zero",
      "convolve kernel=1,4,6,4,1 separable=true divisor=16 axis=y",
      "convolve kernel=0",
      "convolve kernel=1,2,3,4,5,6,7,8,9,1,2,3,4,5,6,7,8,9 width=2 divisor=90 alpha=filter",
      "gaussian-blur sigma=7 alpha=keep",
      "box-blur radius=20 axis=x",
      "sobel threshold=none magnitude=l2 source=rgb",
      "sobel threshold=2",
      "bloom threshold=0.5 downscale=2 intensity=0.7",
      "bloom threshold=0.5 downscale=5 edge=repeat",
      "bloom threshold=0.5 downscale=3 edge=zero sigma=1",
      "pixelate cell=1",
      "pixelate cell=5 origin=bottom-left anchor=mean alpha=keep",
      "pixelate cell=4 origin=bottom-left filter=linear anchor=corner",
      "pixelate cell=3 filter=linear alpha=keep",
      "pixelate cell=40 anchor=mean",
      "pixelate cell=500 anchor=mean origin=bottom-left",
      "dof-blur-buffer focus=3 range=8 depth-scale=10",
      "dof-blur-buffer depth=hardware near=0.5 far=20",
      "dof-depth-check depth=reversed near=1 far=9 sigma=4",
      "dof-disc radius=11 taps=30 blades=5",
      "dof-disc offsets=1,0,-0.5,0.5,0,-2 origin=bottom-left",
      "bloom+noir+dither",
      "invert+gamma+contrast contrast.alpha=filter",
      "box-blur+box-blur+invert box-blur.radius=9 edge=zero",
      "gaussian-blur+bloom+bloom threshold=0.5 edge=repeat",
      "grayscale+box-blur+sobel box-blur.edge=zero sobel.edge=mirror",
      "invert+pixelate+convolve+dof-blur-buffer convolve.edge=repeat",
  };
  for (const Effect& effect : catalogue()) {
    if (effect.draws_mesh()) continue;
    cases.push_back(effect.name);
    for (const Parameter& parameter : effect.parameters) {
      for (const std::string& word : parameter.words) {
        // These need other settings to go with them, and are above.
        const bool alone = parameter.name != "depth" && parameter.name != "separable" &&
                           (parameter.name != "axis" || effect.name != "convolve");
        if (alone && word != parameter.default_value) {
          cases.push_back(effect.name + " " + parameter.name + "=" + word);
        }
      }
    }
  }
  return cases;
}

Chain chain_of(const std::string& effect_case) {
  const std::vector<std::string> words = split(effect_case, ' ');
  return Chain(words[0], {words.begin() + 1, words.end()});
}

Inputs random_inputs(Size size, Format format, unsigned seed, float peak) {
  std::mt19937 generator(seed);
  const auto random = [&] { return static_cast<float>(generator() >> 8) * 0x1p-24F; };
  Inputs inputs = {Image(size, format), Image(size, Format::r32f)};
  const Rgba flat = {random(), random(), random(), 1};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const int patch = (x / 9 + 2 * (y / 7) + static_cast<int>(seed)) % 5;
      const Rgba noise = {random() * peak, random() * peak, random() * peak, random()};
      inputs.color.set(x, y, patch == 3 ? flat : noise);
      const float slope = 0.013F * static_cast<float>(x % 9) + 0.007F * static_cast<float>(y % 7);
      inputs.depth.set(x, y, {0.1F + 0.17F * static_cast<float>(patch) + slope + 0.01F * random()});
    }
  }
  return inputs;
}

std::vector<cpu::Schedule> every_isa() {
  std::vector<cpu::Schedule> schedules = {{.isa = Isa::portable, .scalar = true}};
  for (const Isa isa : available_isas()) schedules.push_back({.isa = isa});
  return schedules;
}

}  // namespace pixref::test
