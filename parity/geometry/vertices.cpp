// Where a correct vertex shader may put a vertex. The maths is in double precision, beside a bound
// on what single precision makes of it in any order of evaluation: for a product of matrices, a few
// roundings times the same product with every entry made positive (Higham's running error bound).

#include "parity/geometry/vertices.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/matrix.hpp>
#include <limits>
#include <utility>

#include "core/profile.h"

namespace pixref::parity {
namespace {

using glm::dmat4;
using glm::dvec3;
using glm::dvec4;

constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// Roundings on the way through one matrix: a dot product of four terms.
constexpr double kPerMatrix = 4;
/// Roundings in p / grid, in units of the result: the constant, a reciprocal and a product.
constexpr double kPerDivision = 6;

dmat4 absolute(dmat4 matrix) {
  for (int i = 0; i < 4; ++i) matrix[i] = glm::abs(matrix[i]);
  return matrix;
}

/// Of model, view and projection, those from `first` up to but without `last`.
template <class Map = std::identity>
dmat4 product(const Shot& shot, int first, int last, Map map = {}) {
  const std::array<dmat4, 3> chain = {shot.model, shot.view, shot.projection};
  dmat4 result(1);
  for (int i = first; i < last; ++i) result = map(chain[i]) * result;
  return result;
}

/// What one coordinate may become: `low` or `high`, give or take `spread`.
struct Outcomes {
  double low;
  double high;
  double spread = 0;

  bool undecided() const { return low != high || spread > 0; }
};

/// The nearest right position to what a shader made, and how far off that is in units of the
/// allowed error.
struct Fit {
  dvec4 expected{};
  double miss = kInfinity;
  bool undecided = false;

  void consider(const dvec4& got, const dvec4& position, const dvec4& error) {
    double worst = 0;
    for (int i = 0; i < 4; ++i) {
      const double off = std::abs(got[i] - position[i]);
      if (off != 0) worst = std::isfinite(off) ? std::max(worst, off / error[i]) : kInfinity;
    }
    if (worst > miss) return;
    miss = worst;
    expected = position;
  }
};

class PositionJudge {
 public:
  PositionJudge(const Shot& shot, double snapped_w)
      : snap_(shot.snap),
        snapped_w_(snapped_w),
        epsilon_(vertex_float_error()),
        matrices_before_(std::to_underlying(snap_.space)),
        before_(product(shot, 0, matrices_before_)),
        before_error_(product(shot, 0, matrices_before_, absolute) *
                      (matrices_before_ * kPerMatrix * epsilon_)),
        after_(after_snap(shot)),
        // A shader may take the snapped point back to object space and transform it from there, as
        // a Unity surface shader must.
        after_error_(product(shot, 0, 3, absolute) * absolute(glm::inverse(before_)) *
                     (3 * kPerMatrix * epsilon_)) {}

  Fit fit(glm::vec3 position, const dvec4& got) const {
    const dvec4 point = before_ * dvec4(position, 1);
    const dvec4 error = before_error_ * glm::abs(dvec4(position, 1));
    return snap_.space == Snap::Space::screen ? fit_on_screen(point, error, got)
                                              : fit_in_space(point, error, got);
  }

 private:
  Outcomes snap(double value, double error, double grid) const {
    if (snap_.grid == 0) return {value, value, error};
    const auto whole = [&](double cells) {
      return snap_.rounding == Snap::Rounding::floor ? std::floor(cells) : std::floor(cells + 0.5);
    };
    // An exact tie lies within any doubt, so the two rules for ties need no telling apart.
    const double doubt = (error + kPerDivision * epsilon_ * std::abs(value)) / grid;
    const double low = whole(value / grid - doubt);
    const double high = whole(value / grid + doubt);
    if (high - low <= 1) return {low * grid, high * grid};
    const double middle = (low + high) / 2 * grid;  // The grid is finer than a float resolves.
    return {middle, middle, (high - low) / 2 * grid};
  }

  Fit fit_in_space(const dvec4& point, const dvec4& error, const dvec4& got) const {
    const Outcomes x = snap(point.x, error.x, snap_.grid);
    const Outcomes y = snap(point.y, error.y, snap_.grid);
    const Outcomes z = snap(point.z, error.z, snap_.grid);
    const dvec4 spread = absolute(after_) * dvec4(x.spread, y.spread, z.spread, 0);
    Fit fit{.undecided = x.undecided() || y.undecided() || z.undecided()};
    for (int choice = 0; choice < (fit.undecided ? 8 : 1); ++choice) {
      const dvec4 snapped(choice & 1 ? x.high : x.low, choice & 2 ? y.high : y.low,
                          choice & 4 ? z.high : z.low, snapped_w_);
      fit.consider(got, after_ * snapped, spread + after_error_ * glm::abs(snapped));
    }
    return fit;
  }

  Fit fit_on_screen(const dvec4& point, const dvec4& error, const dvec4& got) const {
    Fit fit;
    const double least_w = std::abs(point.w) - error.w;
    if (least_w <= 0) {  // In the plane of the eye, the divide may give anything.
      fit.consider(got, point, {kInfinity, kInfinity, error.z, error.w});
      fit.undecided = true;
      return fit;
    }
    dvec4 expected = point;
    dvec4 allowed = error;
    for (int i = 0; i < 2; ++i) {
      const double divided = point[i] / point.w;
      // Many shaders count cells from the corner, which rounds at the scale of the viewport.
      const double rounding = kPerDivision * epsilon_ * (1 + std::abs(divided));
      const Outcomes outcomes =
          snap(divided, (error[i] + std::abs(divided) * error.w) / least_w + rounding,
               2.0 / snap_.resolution[i]);
      const bool low = got[i] / point.w < (outcomes.low + outcomes.high) / 2;
      const double snapped = low ? outcomes.low : outcomes.high;
      expected[i] = snapped * point.w;
      allowed[i] = std::abs(snapped) * error.w + (outcomes.spread + rounding) * std::abs(point.w);
      fit.undecided |= outcomes.undecided();
    }
    fit.consider(got, expected, allowed);
    return fit;
  }

  Snap snap_;
  double snapped_w_;
  double epsilon_;
  int matrices_before_;
  dmat4 before_;
  dmat4 before_error_;
  dmat4 after_;
  dmat4 after_error_;
};

}  // namespace

double vertex_float_error() { return profiles().front().float_error; }

glm::dmat4 after_snap(const Shot& shot) {
  return product(shot, std::to_underlying(shot.snap.space), 3);
}

VertexJudgement judge_positions(const Mesh& mesh, const Shot& shot,
                                std::span<const ShadedVertex> shaded, double snapped_w) {
  const PositionJudge judge(shot, snapped_w);
  VertexJudgement result;
  double worst_miss = 1;
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    const Fit fit = judge.fit(mesh.vertices[i].position, shaded[i].position);
    result.undecided += fit.undecided && shot.snap.grid > 0 ? 1 : 0;
    result.misplaced += fit.miss > 1 ? 1 : 0;
    if (fit.miss <= worst_miss) continue;
    worst_miss = fit.miss;
    result.worst = {i, fit.expected};
  }
  return result;
}

std::optional<size_t> find_wrong_attribute(const Mesh& mesh, const Shot& shot,
                                           std::span<const ShadedVertex> shaded) {
  // An inverse, a matrix product, a normalisation and a dot product come to fewer than this.
  const double roundings = 32 * vertex_float_error();
  const glm::dmat3 normal_matrix = glm::transpose(glm::inverse(glm::dmat3(shot.model)));
  const glm::dmat3 magnitudes(absolute(dmat4(normal_matrix)));
  const Light& light = shot.light;
  for (size_t i = 0; i < mesh.vertices.size(); ++i) {
    const Vertex& vertex = mesh.vertices[i];
    const dvec3 normal = normal_matrix * dvec3(vertex.normal);
    const double cancellation =
        glm::length(magnitudes * glm::abs(dvec3(vertex.normal))) / glm::length(normal);
    const double facing = glm::dot(glm::normalize(normal), dvec3(light.direction));
    const dvec3 lit =
        dvec3(vertex.color) *
        (dvec3(light.ambient) + dvec3(facing > 0 ? light.diffuse : light.fill) * std::abs(facing));
    const double allowed = roundings * cancellation *
                           glm::length(dvec3(vertex.color * (light.ambient + light.diffuse)));
    // A GPU may flush a denormal to 0.
    const double tiny = 2 * std::numeric_limits<float>::min();
    if (!(glm::distance(lit, dvec3(shaded[i].color)) <= allowed + tiny) ||
        !(glm::distance(glm::dvec2(vertex.uv), glm::dvec2(shaded[i].uv)) <= tiny)) {
      return i;
    }
  }
  return std::nullopt;
}

}  // namespace pixref::parity
