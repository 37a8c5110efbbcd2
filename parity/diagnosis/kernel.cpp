#include "parity/diagnosis/kernel.h"

#include <cmath>
#include <numeric>

#include "core/formatted.h"
#include "core/text.h"
#include "parity/diagnosis/inquiry.h"
#include "parity/inputs.h"

namespace pixref::parity {
namespace {

/// Below this a weight is taken for the leak of an inexact coordinate.
constexpr float kLeastWeight = 2e-5F;
constexpr float kGround = 0.25F;

float weight_at(const Kernel& kernel, int dx, int dy) {
  const auto [width, height] = kernel.size;
  if (std::abs(dx) > width / 2 || std::abs(dy) > height / 2) return 0;
  return kernel.weights[(dy + height / 2) * width + dx + width / 2];
}

/// The kernel of that size whose weight at (dx, dy) from the centre is `weight(dx, dy)`.
template <class Weight>
Kernel tabulated(Size size, Weight weight) {
  Kernel kernel{size};
  for (int dy = -size.height / 2; dy <= size.height / 2; ++dy) {
    for (int dx = -size.width / 2; dx <= size.width / 2; ++dx)
      kernel.weights.push_back(weight(dx, dy));
  }
  return kernel;
}

Kernel resized(const Kernel& kernel, Size size) {
  return tabulated(size, [&](int dx, int dy) { return weight_at(kernel, dx, dy); });
}

/// The first and last offsets that have a weight.
struct Extent {
  int left = 0;
  int right = 0;
  int top = 0;
  int bottom = 0;

  bool operator==(const Extent&) const = default;
};

Extent extent_of(const Kernel& kernel) {
  float largest = 0;
  for (const float weight : kernel.weights) largest = std::max(largest, std::abs(weight));
  const auto [width, height] = kernel.size;
  Extent extent;
  for (int i = 0; i < width * height; ++i) {
    if (std::abs(kernel.weights[i]) <= std::max(kLeastWeight, 1e-3F * largest)) continue;
    const int dx = i % width - width / 2;
    const int dy = i / width - height / 2;
    extent = {std::min(extent.left, dx), std::max(extent.right, dx), std::min(extent.top, dy),
              std::max(extent.bottom, dy)};
  }
  return extent;
}

Kernel trimmed(const Kernel& kernel) {
  const Extent extent = extent_of(kernel);
  return resized(kernel, {2 * std::max(-extent.left, extent.right) + 1,
                          2 * std::max(-extent.top, extent.bottom) + 1});
}

double sum_of(const Kernel& kernel) {
  return std::accumulate(kernel.weights.begin(), kernel.weights.end(), 0.0);
}

/// Whether `output` is `input` convolved, along its middle row and column. `level` is what a flat
/// input of kGround gives. A value that the shader has saturated says nothing either way.
bool predicts(const Kernel& kernel, float level, const Image& input, const Image& output) {
  const int reach_x = kernel.size.width / 2;
  const int reach_y = kernel.size.height / 2;
  const auto matches = [&](int x, int y) {
    for (int c = 0; c < 3; ++c) {
      double sum = level;
      double magnitude = 1;
      for (int dy = -reach_y; dy <= reach_y; ++dy) {
        for (int dx = -reach_x; dx <= reach_x; ++dx) {
          sum += weight_at(kernel, dx, dy) * (texel(input, x + dx, y + dy)[c] - kGround);
          magnitude += std::abs(weight_at(kernel, dx, dy));
        }
      }
      const float got = texel(output, x, y)[c];
      if (got == 0 || got == 1) sum = std::clamp(sum, 0.0, 1.0);
      if (!(std::abs(got - sum) <= magnitude / 255)) return false;
    }
    return true;
  };
  for (int x = reach_x; x < input.width() - reach_x; ++x) {
    if (!matches(x, input.height() / 2)) return false;
  }
  for (int y = reach_y; y < input.height() - reach_y; ++y) {
    if (!matches(input.width() / 2, y)) return false;
  }
  return true;
}

bool differ(const Kernel& a, const Kernel& b) {
  if (a.size != b.size) return true;
  double total = 0;
  for (size_t i = 0; i < a.weights.size(); ++i) total += std::abs(a.weights[i] - b.weights[i]);
  return total > 1e-3;
}

std::string reach_of(const Kernel& kernel) {
  const Extent extent = extent_of(kernel);
  return formatted("x {}..{}, y {}..{}", extent.left, extent.right, extent.top, extent.bottom);
}

std::string difference_of(const Kernel& expected, const Kernel& actual) {
  std::vector<std::string> facts;
  if (extent_of(actual) != extent_of(expected)) {
    facts.push_back(formatted("reaches {} in place of {}", reach_of(actual), reach_of(expected)));
  }
  if (std::abs(sum_of(actual) - sum_of(expected)) > 1e-3) {
    facts.push_back(
        formatted("sums to {:.3f} in place of {:.3f}", sum_of(actual), sum_of(expected)));
  }
  return "the kernel " + (facts.empty() ? "has other weights" : join(facts, ", and "));
}

}  // namespace

std::optional<Kernel> recover_kernel(const Draw& draw, Size size) {
  const Inputs noise = load_input("@noise", {.size = size});
  const Image on_noise = draw(noise);
  if (on_noise.size() != size) return std::nullopt;
  const int x = size.width / 2;
  const int y = size.height / 2;
  // The weak impulse is for a shader that saturates its output.
  for (const float height : {0.5F, 0.0625F}) {
    Inputs impulse = {Image(size, Format::rgba32f, {kGround, kGround, kGround, 1}), noise.depth};
    impulse.color.set(x, y, {kGround + height, kGround + height, kGround + height, 1});
    const Image response = draw(impulse);
    // Nothing from the impulse or from beyond the border is taken to reach this far.
    const float level = texel(response, x / 3, y / 3)[1];
    Kernel kernel = trimmed(tabulated({x | 1, y | 1}, [&](int dx, int dy) {
      const float weight = (texel(response, x - dx, y - dy)[1] - level) / height;
      return std::abs(weight) < kLeastWeight ? 0 : weight;
    }));
    if (predicts(kernel, level, noise.color, on_noise)) return kernel;
  }
  return std::nullopt;
}

std::optional<Cause> compare_kernels(const Draw& reference, const Draw& shader, Size size,
                                     std::optional<Size> second_size) {
  const auto expected = recover_kernel(reference, size);
  const auto actual = expected ? recover_kernel(shader, size) : std::nullopt;
  if (!actual || !differ(*expected, *actual)) return std::nullopt;
  const Size both = {std::max(expected->size.width, actual->size.width),
                     std::max(expected->size.height, actual->size.height)};
  if (both.pixels() == 1) return std::nullopt;

  Cause cause = {Cause::Kind::kernel, difference_of(*expected, *actual), true,
                 resized(*expected, both), resized(*actual, both)};
  if (!second_size) return cause;
  const auto expected_again = recover_kernel(reference, *second_size);
  const auto actual_again = recover_kernel(shader, *second_size);
  if (expected_again && actual_again && !differ(*expected, *expected_again) &&
      differ(*actual, *actual_again)) {
    cause.text = formatted(
        "the kernel changes with the picture's size, as when a resolution is hard-coded; at {} {}",
        to_string(size), cause.text);
  }
  return cause;
}

}  // namespace pixref::parity
