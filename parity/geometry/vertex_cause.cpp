#include "parity/geometry/vertex_cause.h"

#include <algorithm>
#include <cmath>
#include <glm/matrix.hpp>
#include <utility>

#include "core/formatted.h"
#include "core/text.h"
#include "parity/geometry/vertices.h"

namespace pixref::parity {
namespace {

constexpr std::array kSpaces = {"object", "world", "view", "screen"};
constexpr std::array kRoundings = {"half-away", "half-even", "floor"};

/// The spacing that best fits values which lie near multiples of `guess`, by least squares.
double refined(const std::vector<double>& values, double guess) {
  double products = 0;
  double squares = 0;
  for (const double value : values) {
    const double cells = std::round(value / guess);
    products += cells * value;
    squares += cells * cells;
  }
  return squares > 0 ? products / squares : guess;
}

/// The smallest step between the values that is more than rounding noise.
double smallest_step(std::vector<double> values) {
  std::ranges::sort(values);
  double step = values.back() - values.front();
  const double noise = step / 8192;
  for (size_t i = 1; i < values.size(); ++i) {
    if (const double gap = values[i] - values[i - 1]; gap > noise) step = std::min(step, gap);
  }
  return step;
}

/// `shot.snap`, then the same with spacings read off the shader's own output: one near the expected
/// spacing, and one from the steps between its coordinates.
std::vector<Snap> likely_grids(const Shot& shot, std::span<const ShadedVertex> shaded) {
  const bool on_screen = shot.snap.space == Snap::Space::screen;
  const glm::dmat4 back = glm::inverse(after_snap(shot));
  std::array<std::vector<double>, 2> coordinates;
  for (const ShadedVertex& vertex : shaded) {
    const glm::dvec4 point = back * glm::dvec4(vertex.position);
    const glm::dvec2 at = glm::dvec2(point) / (on_screen ? point.w : 1);
    if (!std::isfinite(at.x + at.y)) return {shot.snap};
    coordinates[0].push_back(at.x);
    coordinates[on_screen ? 1 : 0].push_back(at.y);
  }

  std::vector<Snap> snaps(3, shot.snap);
  for (int axis = 0; axis < (on_screen ? 2 : 1); ++axis) {
    const std::vector<double>& values = coordinates[axis];
    const double expected = on_screen ? 2 / shot.snap.resolution[axis] : shot.snap.grid;
    for (int i = 1; const double guess : {expected, smallest_step(values)}) {
      Snap& snap = snaps[i++];
      if (guess <= 0) continue;
      const double spacing = refined(values, guess);
      if (on_screen) snap.resolution[axis] = std::max(std::round(2 / spacing), 1.0);
      if (!on_screen || snap.grid == 0) snap.grid = spacing;
    }
  }
  return snaps;
}

/// The settings in which `found` differs from `expected`, as -p takes them.
std::vector<std::string> differences(const Snap& found, const Snap& expected) {
  std::vector<std::string> settings;
  if (found.space != expected.space) {
    settings.push_back(formatted("space={}", kSpaces.at(std::to_underlying(found.space))));
  }
  if (found.rounding != expected.rounding) {
    settings.push_back(formatted("rounding={}", kRoundings.at(std::to_underlying(found.rounding))));
  }
  if (found.grid != expected.grid) settings.push_back(formatted("grid={:.5g}", found.grid));
  if (found.resolution != expected.resolution) {
    settings.push_back(formatted("resolution={:g},{:g}", found.resolution.x, found.resolution.y));
  }
  return settings;
}

}  // namespace

Cause explain_positions(const Mesh& mesh, const Shot& shot, std::span<const ShadedVertex> shaded) {
  const auto explains = [&](const Snap& snap, double w = 1) {
    Shot other = shot;
    other.snap = snap;
    return judge_positions(mesh, other, shaded, w).misplaced == 0;
  };
  const Snap& expected = shot.snap;
  if (explains({.grid = 0})) {
    return {Cause::Kind::parameter, "the shader does not snap: it matches grid=0", true};
  }
  if (expected.grid > 0) {
    const double cells = 1.0 / expected.grid;
    const bool floors = expected.rounding == Snap::Rounding::floor;
    const double w = (floors ? std::floor(cells) : std::round(cells)) * expected.grid;
    if (explains(expected, w)) {
      return {Cause::Kind::snapped_w,
              formatted("w is snapped along with x, y and z, from 1 to {:.4g}; snap .xyz only", w),
              true};
    }
  }

  std::vector<std::string> simplest;
  for (const auto space :
       {Snap::Space::object, Snap::Space::world, Snap::Space::view, Snap::Space::screen}) {
    Shot other = shot;
    other.snap.space = space;
    for (Snap snap : likely_grids(other, shaded)) {
      const bool floors = snap.rounding == Snap::Rounding::floor;
      for (const auto rounding :
           {floors ? Snap::Rounding::half_away : expected.rounding, Snap::Rounding::floor}) {
        snap.rounding = rounding;
        const std::vector<std::string> settings = differences(snap, expected);
        if ((simplest.empty() || settings.size() < simplest.size()) && explains(snap)) {
          simplest = settings;
        }
      }
    }
  }
  if (simplest.empty()) {
    return {Cause::Kind::unknown,
            "unknown; no other space, rounding or grid explains every vertex"};
  }
  return {Cause::Kind::parameter, "matches " + join(simplest, " "), true};
}

}  // namespace pixref::parity
