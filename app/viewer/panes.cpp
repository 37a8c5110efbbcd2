#include "app/viewer/panes.h"

#include <algorithm>
#include <cmath>

#include "cpu/render.h"
#include "parity/verdict.h"

namespace pixref::app::viewer {
namespace {

using Rgba8 = std::array<uint8_t, 4>;

constexpr Rgba8 kOutside = {255, 48, 64, 255};
constexpr Rgba8 kUndecided = {255, 208, 64, 255};
constexpr float kFullSteps = 2;

template <class T>
std::span<const T> all_of(const Image& image) {
  return {image.row<T>(0).data(), image.size().pixels()};
}

/// The largest difference of any channel at each pixel, in 8-bit steps.
template <class Channel>
std::vector<float> differences(const Image& a, const Image& b, float steps_per_unit) {
  std::vector<float> steps(a.size().pixels());
  using Pixel = std::array<Channel, 4>;
  std::ranges::transform(
      all_of<Pixel>(a), all_of<Pixel>(b), steps.begin(), [=](const Pixel& p, const Pixel& q) {
        const auto apart = [&](int c) { return std::abs(p[c] - q[c]); };
        return steps_per_unit *
               std::max(std::max(apart(0), apart(1)), std::max(apart(2), apart(3)));
      });
  return steps;
}

}  // namespace

Image displayed(const Image& image) {
  if (image.format() != Format::rgba8 && image.format() != Format::srgb8 &&
      image.format() != Format::r32f) {
    return cpu::convert(image, Format::rgba8);
  }
  Image copy = image;
  if (image.format() != Format::r32f) {
    copy.reinterpret(Format::rgba8);
    return copy;
  }
  float largest = 0;
  for (const float depth : all_of<float>(image))
    largest = std::isfinite(depth) ? std::max(largest, depth) : largest;
  for (int y = 0; y < copy.height(); ++y) {
    for (float& depth : copy.row<float>(y)) depth /= largest;
  }
  return cpu::convert(copy, Format::rgba8);
}

Image error_pane(const Image& expected, const Image& actual, const Envelope* envelope) {
  const bool bytes = expected.format() == actual.format() &&
                     (actual.format() == Format::rgba8 || actual.format() == Format::srgb8);
  const std::vector<float> steps =
      bytes ? differences<uint8_t>(expected, actual, 1)
            : differences<float>(cpu::convert(expected, Format::rgba32f),
                                 cpu::convert(actual, Format::rgba32f), 255);
  Image pane(actual.size(), Format::rgba8);
  const std::span pixels(pane.row<Rgba8>(0).data(), steps.size());
  std::ranges::transform(steps, pixels.begin(), [](float step) {
    const float share = step < kFullSteps ? step / kFullSteps : 1;  // A NaN is full too.
    return Rgba8{static_cast<uint8_t>(70 * share), static_cast<uint8_t>(140 * share),
                 static_cast<uint8_t>(255 * share), 255};
  });
  if (envelope == nullptr) return pane;

  const Image excess = parity::excess_map(actual, *envelope);
  for (size_t i = 0; i < pixels.size(); ++i) {
    if (envelope->flags[i] != 0) pixels[i] = kUndecided;
    if (all_of<float>(excess)[i] > 0) pixels[i] = kOutside;
  }
  return pane;
}

}  // namespace pixref::app::viewer
