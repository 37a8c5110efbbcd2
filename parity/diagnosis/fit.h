#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

namespace pixref::parity {

using Numbers = std::vector<double>;

/// The numbers near `start` that make the sum of the squared `errors` least, by Gauss-Newton steps
/// with finite differences. `errors` returns an empty list for numbers that it cannot take.
Numbers fit_smooth(Numbers start, const std::function<std::vector<float>(const Numbers&)>& errors);

/// The number with the least `cost`: the best of `starts`, improved in ever smaller steps. The cost
/// need not be smooth, as that of a threshold is not.
double fit_rough(const Numbers& starts, const std::function<double(double)>& cost);

/// The numbers rounded to the place of the largest one's `digits`th significant digit.
Numbers rounded(Numbers numbers, int digits);
/// The different roundings to two digits and up to five, roundest first.
std::vector<Numbers> roundings(const Numbers& numbers);
/// "0.3,0.59,0.11".
std::string listed(std::span<const double> numbers);

double sum_of_squares(const std::vector<float>& errors);

}  // namespace pixref::parity
