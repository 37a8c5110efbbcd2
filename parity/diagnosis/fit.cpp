#include "parity/diagnosis/fit.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "core/formatted.h"
#include "core/text.h"

namespace pixref::parity {
namespace {

double dot(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The x for which Σ x[i]·columns[i] is nearest to `target`, from the normal equations. A slight
/// ridge keeps at 0 what the columns do not determine.
Numbers least_squares(const std::vector<std::vector<float>>& columns,
                      const std::vector<float>& target) {
  const size_t count = columns.size();
  std::vector<Numbers> rows(count, Numbers(count + 1));
  for (size_t i = 0; i < count; ++i) {
    for (size_t j = 0; j <= i; ++j) rows[i][j] = rows[j][i] = dot(columns[i], columns[j]);
    rows[i][i] += 1e-7 * rows[i][i] + 1e-9;
    rows[i][count] = dot(columns[i], target);
  }
  // The matrix is positive definite, so Gauss-Jordan elimination needs no pivoting.
  for (size_t i = 0; i < count; ++i) {
    for (size_t other = 0; other < count; ++other) {
      if (other == i) continue;
      const double factor = rows[other][i] / rows[i][i];
      for (size_t j = i; j <= count; ++j) rows[other][j] -= factor * rows[i][j];
    }
  }
  Numbers solution(count);
  for (size_t i = 0; i < count; ++i) solution[i] = rows[i][count] / rows[i][i];
  return solution;
}

}  // namespace

double sum_of_squares(const std::vector<float>& errors) {
  return errors.empty() ? std::numeric_limits<double>::infinity() : dot(errors, errors);
}

Numbers fit_smooth(Numbers start, const std::function<std::vector<float>(const Numbers&)>& errors) {
  constexpr int kMostSteps = 12;
  Numbers best = std::move(start);
  std::vector<float> left = errors(best);
  for (int step = 0; step < kMostSteps && !left.empty(); ++step) {
    std::vector<std::vector<float>> slopes;
    for (size_t i = 0; i < best.size(); ++i) {
      Numbers nudged = best;
      const double nudge = 0.002 * std::max(1.0, std::abs(best[i]));
      nudged[i] += nudge;
      std::vector<float>& slope = slopes.emplace_back(errors(nudged));
      if (slope.size() != left.size()) return best;
      for (size_t k = 0; k < left.size(); ++k) slope[k] = (slope[k] - left[k]) / nudge;
    }
    const Numbers correction = least_squares(slopes, left);

    const double before = sum_of_squares(left);
    for (const double share : {1.0, 0.3, 0.1}) {
      Numbers tried = best;
      for (size_t i = 0; i < tried.size(); ++i) tried[i] -= share * correction[i];
      std::vector<float> tried_errors = errors(tried);
      if (!(sum_of_squares(tried_errors) < before)) continue;
      best = std::move(tried);
      left = std::move(tried_errors);
      break;
    }
    if (sum_of_squares(left) >= 0.95 * before) break;
  }
  return best;
}

double fit_rough(const Numbers& starts, const std::function<double(double)>& cost) {
  double best = starts.front();
  double least = std::numeric_limits<double>::infinity();
  const auto improves = [&](double value) {
    const double found = cost(value);
    // Among equally good numbers, rounding must not decide: the earlier is kept.
    if (!(found < least - 1e-7)) return false;
    best = value;
    least = found;
    return true;
  };
  for (const double start : starts) improves(start);

  constexpr int kHalvings = 12;
  constexpr int kMostMoves = 3;
  double step = best == 0 ? 0.1 : 0.2 * std::abs(best);
  for (int halving = 0; halving < kHalvings; ++halving, step /= 2) {
    for (int move = 0; move < kMostMoves; ++move) {
      if (!improves(best + step) && !improves(best - step)) break;
    }
  }
  return best;
}

Numbers rounded(Numbers numbers, int digits) {
  double largest = 1e-6;
  for (const double number : numbers) largest = std::max(largest, std::abs(number));
  const double scale = std::pow(10, digits - 1 - std::floor(std::log10(largest)));
  // Adding zero turns -0 into 0.
  for (double& number : numbers) number = std::round(number * scale) / scale + 0.0;
  return numbers;
}

std::vector<Numbers> roundings(const Numbers& numbers) {
  std::vector<Numbers> found;
  for (int digits = 2; digits <= 5; ++digits) {
    Numbers near = rounded(numbers, digits);
    if (found.empty() || near != found.back()) found.push_back(std::move(near));
  }
  return found;
}

std::string listed(std::span<const double> numbers) {
  std::vector<std::string> texts;
  for (const double number : numbers) texts.push_back(formatted("{:.7g}", number));
  return join(texts, ",");
}

}  // namespace pixref::parity
