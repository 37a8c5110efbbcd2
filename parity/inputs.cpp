#include "parity/inputs.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "cpu/render.h"
#include "io/image_file.h"
#include "parity/verdict.h"
#include "rasterizer/generated.h"

namespace pixref::parity {
namespace {

/// Uniform in 0..1, from SplitMix64's mixing function, so the same on every platform.
float random_at(int x, int y, int stream) {
  uint64_t bits = ((uint64_t(stream) << 40 | uint64_t(y) << 20 | x) + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return static_cast<float>(bits >> 40) * 0x1p-24F;
}

Rgba grey(float value) { return {value, value, value, 1}; }

Rgba noise(int x, int y, Size) {
  return {random_at(x, y, 0), random_at(x, y, 1), random_at(x, y, 2), 1};
}

Rgba speckle(int x, int y, Size) {
  const auto bit = [&](int stream) { return std::round(random_at(x / 2, y / 2, stream)); };
  return {bit(3), bit(4), bit(5), 1};
}

/// A fifth of the pixels are fully transparent yet coloured, and a fifth are opaque. Two blocks are
/// black: one transparent, as round a sprite, and one opaque.
Rgba translucent(int x, int y, Size size) {
  const int column = x * 5 / size.width;
  if (y * 5 / size.height == 1 && column % 2 == 1) return {0, 0, 0, column == 1 ? 0.0F : 1.0F};
  const float alpha = std::clamp((random_at(x, y, 9) - 0.2F) / 0.6F, 0.0F, 1.0F);
  return {random_at(x, y, 6), random_at(x, y, 7), random_at(x, y, 8), alpha};
}

/// A gain of 0.998 changes the 8-bit code of white, and a bias that of the values near a rounding
/// boundary. The patches are wide enough to stay flat under the default blurs.
Rgba patches(int x, int y, Size size) {
  constexpr int kColumns = 6;
  constexpr std::array<std::array<float, 3>, 24> kColours = {{
      {1, 1, 1},
      {0, 0, 0},
      {.5F, .5F, .5F},
      {.94F, .94F, .94F},
      {.498F, .498F, .498F},
      {.502F, .502F, .502F},
      {1, 0, 0},
      {0, 1, 0},
      {0, 0, 1},
      {0, 1, 1},
      {1, 0, 1},
      {1, 1, 0},
      {.002F, .002F, .002F},
      {.03F, .03F, .03F},
      {.18F, .18F, .18F},
      {.25F, .25F, .25F},
      {.75F, .75F, .75F},
      {.998F, .998F, .998F},
      {.76F, .58F, .5F},
      {.36F, .48F, .62F},
      {.34F, .42F, .26F},
      {.85F, .5F, .17F},
      {.6F, .3F, .3F},
      {.9F, .95F, .7F},
  }};
  const auto& [r, g, b] = kColours.at(y * 4 / size.height * kColumns + x * kColumns / size.width);
  return {r, g, b, 1};
}

/// Single texels, in the open and against the borders. The grey half shows negative weights.
Rgba impulses(int x, int y, Size size) {
  const auto at = [&](int eighths_x, int eighths_y) {
    return x == (size.width - 1) * eighths_x / 8 && y == (size.height - 1) * eighths_y / 8;
  };
  if (at(2, 2) || at(0, 0) || at(8, 8) || at(8, 1)) return grey(1);
  if (at(2, 6)) return {1, 0, 0, 1};
  if (at(0, 4)) return {0, 1, 0, 1};
  if (at(3, 8)) return {0, 0, 1, 1};
  if (at(6, 2)) return grey(0.6F);
  if (at(6, 6)) return grey(0);
  return grey(2 * x < size.width ? 0 : 0.5F);
}

Rgba ramps(int x, int y, Size size) {
  const float t = static_cast<float>(x) / static_cast<float>(std::max(size.width - 1, 1));
  const std::array<Rgba, 6> bands = {grey(t),          Rgba{t, 0, 0, 1},       Rgba{0, t, 0, 1},
                                     Rgba{0, 0, t, 1}, Rgba{1 - t, t, .3F, 1}, grey(t * t * t / 8)};
  return bands.at(y * 6 / size.height);
}

/// Waves that shorten from left to right above, and run downwards below. Each row has its own
/// phase, so values and slopes are spread densely: any threshold has pixels just either side of it.
Rgba waves(int x, int y, Size size) {
  const double along = static_cast<double>(x) / size.width;
  const double phase =
      3 * y < 2 * size.height ? (0.03 + 0.15 * along) * x + 0.0037 * y : 0.19 * y + 0.0043 * x;
  return grey(static_cast<float>(0.5 + 0.5 * std::sin(phase)));
}

Rgba hdr(int x, int y, Size size) {
  const auto value = [&](int stream) { return std::exp2(12 * random_at(x, y, stream) - 7); };
  const int stop = x * 6 / size.width;
  if (3 * y >= 2 * size.height) return grey(std::ldexp(1.0F, stop));
  return {value(10), value(11), value(12), 1};
}

Rgba signed_noise(int x, int y, Size) {
  const auto value = [&](int stream) { return 2.5F * random_at(x, y, stream) - 0.75F; };
  return {value(13), value(14), value(15), random_at(x, y, 16)};
}

/// A tilted floor from 0.3 to 1, with blocks that stand at random depths from 0.2. Half of them
/// face the camera, so that depths tie.
float depth_at(int x, int y, Size size) {
  const float floor = 1 - (0.5F * y / size.height + 0.2F * x / size.width);
  const float choice = random_at(x / 9, y / 7, 17);
  if (choice > 0.4F) return floor;
  return 0.2F + 0.8F * random_at(x / 9, y / 7, 18) * (choice < 0.2F ? 1 : floor);
}

GeneratedInput find_generated(std::string_view name) {
  std::vector<std::string> known;
  for (const GeneratedInput& input : generated_inputs()) {
    if (known.emplace_back(input.name) == name) return input;
  }
  throw unknown_name("input", name, known);
}

Inputs generate(const GeneratedInput& input, Size size, Range range) {
  if (input.pixel == nullptr) {
    Inputs scene = rasterizer::scene(size);
    if (range == Range::unit) clamp_to_unit(scene.color);
    return scene;
  }
  Inputs made = {Image(size, Format::rgba32f), Image(size, Format::r32f)};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      made.color.row<Rgba>(y)[x] = input.pixel(x, y, size);
      made.depth.row<float>(y)[x] = depth_at(x, y, size);
    }
  }
  return made;
}

}  // namespace

// The sizes are odd, not square and all different, to expose swapped axes and fixed resolutions.
// One is wide and one tall, since an error in uv units grows with the side.
std::vector<GeneratedInput> generated_inputs() {
  return {
      {"@scene", "a lit scene with depth", {161, 91}},
      {"@translucent", "noise with every alpha", {45, 59}, Range::unit, false, translucent},
      {"@noise", "a different colour at every pixel", {259, 47}, Range::unit, true, noise},
      {"@patches", "flat colours", {97, 65}, Range::unit, true, patches},
      {"@speckle", "blocks of full contrast", {43, 263}, Range::unit, true, speckle},
      {"@impulses", "single texels", {63, 37}, Range::unit, true, impulses},
      {"@ramps", "every level of each channel", {257, 25}, Range::unit, true, ramps},
      {"@waves", "finely graded values and slopes", {193, 81}, Range::unit, true, waves},
      {"@hdr", "values up to 32", {53, 39}, Range::hdr, true, hdr},
      {"@signed", "negative values too", {41, 27}, Range::any, false, signed_noise},
  };
}

std::vector<std::string> InputChoice::resolve(Range range, bool opaque_only) const {
  if (!names.empty()) {
    if (size && std::ranges::none_of(names, is_generated)) {
      throw InputError("--size is for generated inputs; {} has its own", names.front());
    }
    return names;
  }
  if (!depth.empty()) throw InputError("--depth needs the picture that it goes with as the input");
  std::vector<std::string> defaults;
  for (const GeneratedInput& input : generated_inputs()) {
    if (input.range <= range && (input.opaque || !opaque_only)) defaults.emplace_back(input.name);
  }
  return defaults;
}

Inputs load_input(const std::string& name, const InputChoice& choice, Range range) {
  Inputs inputs;
  if (is_generated(name)) {
    const GeneratedInput input = find_generated(name);
    inputs = generate(input, choice.size.value_or(input.size), range);
  } else {
    inputs.color = io::read_image(name);
  }
  if (choice.depth.empty()) return inputs;
  inputs.depth = io::read_depth(choice.depth);
  if (inputs.depth.size() != inputs.color.size()) {
    throw InputError("the depth {} is {} but the picture {} is {}; they must be the same size",
                     choice.depth, to_string(inputs.depth.size()), name,
                     to_string(inputs.color.size()));
  }
  return inputs;
}

Inputs adapted(Inputs inputs, std::string_view name, Format target) {
  Image& color = inputs.color;
  const bool fits =
      is_generated(name) && (is_float(target) || find_generated(name).range == Range::unit);
  if (fits || target == Format::rgba32f) {
    const Format stored = target == Format::srgb8 ? Format::rgba8 : target;
    if (color.format() != stored) color = cpu::convert(color, stored);
  }
  if (target == Format::srgb8 && color.format() == Format::rgba8) color.reinterpret(target);
  return inputs;
}

}  // namespace pixref::parity
