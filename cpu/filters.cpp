#include "cpu/filters.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace pixref::cpu {
namespace {

using Filter = Resample::Filter;

/// A whole texel and its share, for each texel that a bilinear sample at `offset` touches.
std::vector<std::pair<int, double>> shares(double offset) {
  // cos(90°) is not quite 0, and must not bring in a second column.
  constexpr double kNegligible = 1e-9;
  const double below = std::floor(offset + kNegligible);
  const double fraction = offset - below;
  if (fraction < kNegligible) return {{static_cast<int>(below), 1}};
  return {{static_cast<int>(below), 1 - fraction}, {static_cast<int>(below) + 1, fraction}};
}

Footprint footprint(const Resample& resample, int i, int texels) {
  const double position = resample.position(i);
  const int start = static_cast<int>(std::floor(position));
  if (resample.filter == Filter::mean) return {start, resample.side, 0};
  if (resample.filter == Filter::mean_inside) {
    return {start, std::min(resample.side, texels - start), 0};
  }
  const bool linear = resample.filter == Filter::linear;
  const int first = linear ? static_cast<int>(std::floor(position - 0.5)) : start;
  return {first, linear ? 2 : 1, static_cast<float>(position - 0.5 - first)};
}

std::vector<Footprint> axis(const Resample& resample, int texels, int pixels, bool flipped) {
  std::vector<Footprint> footprints(pixels);
  // Large cells are averaged one axis at a time.
  const bool left_alone = resample.filter == Filter::mean_inside && texels == pixels;
  for (int i = 0; i < pixels; ++i) {
    if (left_alone) {
      footprints[i] = {i, 1, 0};
      continue;
    }
    const Footprint f = footprint(resample, flipped ? pixels - 1 - i : i, texels);
    const auto last = static_cast<float>(f.count - 1);
    footprints[i] = flipped ? Footprint{texels - f.first - f.count, f.count, last - f.fraction} : f;
  }
  return footprints;
}

}  // namespace

Size Convolution::reach() const {
  Size reach;
  for (const Tap& tap : taps) {
    reach.width = std::max(reach.width, static_cast<int>(std::ceil(std::abs(tap.dx) - 1e-9)));
    reach.height = std::max(reach.height, static_cast<int>(std::ceil(std::abs(tap.dy) - 1e-9)));
  }
  return reach;
}

int Convolution::long_box_radius() const {
  constexpr int kLong = 6;
  const auto [across, down] = reach();
  const int radius = across + down;
  const auto is_share = [&](const Tap& tap) { return tap.weight == 1.0 / (2 * radius + 1); };
  const bool is_box = (across == 0 || down == 0) && !bilinear && bias == 0 &&
                      std::ssize(taps) == 2 * radius + 1 && std::ranges::all_of(taps, is_share);
  return is_box && radius >= kLong ? radius : 0;
}

std::vector<float> Convolution::half_line() const {
  const std::vector<Tap> line = whole_taps();
  const auto [across, down] = reach();
  const size_t radius = across + down;
  if ((across > 0 && down > 0) || line.size() != 2 * radius + 1) return {};
  std::vector<float> half;
  for (size_t i = 0; i <= radius; ++i) {
    const auto weight = static_cast<float>(line[radius + i].weight);
    if (weight == 0 || weight != static_cast<float>(line[radius - i].weight)) return {};
    half.push_back(weight);
  }
  return half;
}

std::vector<Tap> Convolution::whole_taps() const {
  std::map<std::pair<int, int>, double> weights;
  for (const Tap& tap : taps) {
    for (const auto& [dx, across] : shares(tap.dx)) {
      for (const auto& [dy, down] : shares(tap.dy)) weights[{dx, dy}] += tap.weight * across * down;
    }
  }
  std::vector<Tap> whole;
  whole.reserve(weights.size());
  for (const auto& [offset, weight] : weights) {
    whole.push_back(
        {static_cast<double>(offset.first), static_cast<double>(offset.second), weight});
  }
  return whole;
}

Convolution normalised_line(const Pass& pass, const std::function<double(int)>& weight) {
  const int radius = pass.integer("radius");
  const std::vector<double>& direction = pass.numbers("direction");
  Convolution line;
  double total = 0;
  for (int i = -radius; i <= radius; ++i) {
    total += line.taps.emplace_back(i * direction[0], i * direction[1], weight(i)).weight;
  }
  for (Tap& tap : line.taps) tap.weight /= total;
  return line;
}

ResampleTable::ResampleTable(const Resample& resample, Size input, Size output)
    : filter(resample.filter),
      columns(axis(resample, input.width, output.width, false)),
      rows(axis(resample, input.height, output.height, resample.from_bottom)) {}

ResampleTable ResampleTable::stretch(Size input, Size output) {
  const auto same_uv = [](int texels, int pixels) {
    return Resample{Filter::linear, [=](int i) { return (i + 0.5) * texels / pixels; }};
  };
  ResampleTable table(same_uv(input.width, output.width), input, {output.width, 0});
  table.rows = axis(same_uv(input.height, output.height), input.height, output.height, false);
  return table;
}

float ResampleTable::weight(const Footprint& footprint, int k) const {
  if (filter != Filter::linear) return 1.0F / static_cast<float>(footprint.count);
  return k == 0 ? 1 - footprint.fraction : footprint.fraction;
}

Range ResampleTable::read(const std::vector<Footprint>& axis, Range range) {
  const Footprint& last = axis[range.end - 1];
  return {axis[range.first].first, last.first + last.count};
}

}  // namespace pixref::cpu
