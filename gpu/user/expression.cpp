#include "gpu/user/expression.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <numbers>

#include "core/error.h"
#include "core/text.h"

namespace pixref::gpu {
namespace {

using Numbers = std::vector<double>;

constexpr int kMaxNesting = 64;
constexpr size_t kMatrixSize = 16;

Numbers from_matrix(const glm::dmat4& matrix) {
  return {glm::value_ptr(matrix), glm::value_ptr(matrix) + kMatrixSize};
}

glm::dmat4 to_matrix(const Numbers& numbers) {
  if (numbers.size() != kMatrixSize) throw InputError("a matrix has 16 numbers");
  return glm::make_mat4(numbers.data());
}

Numbers combine(char op, const Numbers& a, const Numbers& b) {
  if (op == '*' && a.size() == kMatrixSize && b.size() == kMatrixSize) {
    return from_matrix(to_matrix(a) * to_matrix(b));
  }
  if (a.size() != b.size() && a.size() != 1 && b.size() != 1) {
    throw InputError("{} joins lists of {} and {} numbers", op, a.size(), b.size());
  }
  Numbers result(std::max(a.size(), b.size()));
  for (size_t i = 0; i < result.size(); ++i) {
    const double x = a[i % a.size()];
    const double y = b[i % b.size()];
    result[i] = op == '+'   ? x + y
                : op == '-' ? x - y
                : op == '*' ? x * y
                : op == '/' ? x / y
                            : x - y * std::floor(x / y);
  }
  return result;
}

/// A GLSL or HLSL constructor. One number fills a vector, or a matrix's diagonal.
std::optional<Numbers> construct(std::string_view type, const Numbers& arguments) {
  if (type.empty() || type.back() < '2' || type.back() > '4') return std::nullopt;
  const bool matrix = type.starts_with("mat");
  if (!matrix && !type.contains("vec") && !type.starts_with("float")) return std::nullopt;
  if (arguments.size() != 1) return arguments;
  const size_t n = type.back() - '0';
  Numbers result(matrix ? n * n : n);
  for (size_t i = 0; i < result.size(); i += matrix ? n + 1 : 1) result[i] = arguments[0];
  return result;
}

Numbers call(std::string_view name, Numbers arguments) {
  if (std::optional<Numbers> constructed = construct(name, arguments)) return *constructed;
  if (name == "inverse") return from_matrix(glm::inverse(to_matrix(arguments)));
  if (name == "transpose") return from_matrix(glm::transpose(to_matrix(arguments)));
  if (name == "min") return {std::ranges::min(arguments)};
  if (name == "max") return {std::ranges::max(arguments)};
  if (name == "pow") {
    if (arguments.size() != 2) throw InputError("pow takes two numbers");
    return {std::pow(arguments[0], arguments[1])};
  }
  using Function = std::pair<std::string_view, double (*)(double)>;
  constexpr std::array<Function, 7> kFunctions = {{
      {"sqrt", [](double x) { return std::sqrt(x); }},
      {"sin", [](double x) { return std::sin(x); }},
      {"cos", [](double x) { return std::cos(x); }},
      {"floor", [](double x) { return std::floor(x); }},
      {"ceil", [](double x) { return std::ceil(x); }},
      {"exp", [](double x) { return std::exp(x); }},
      {"radians", [](double x) { return x * std::numbers::pi / 180; }},
  }};
  const auto* function = std::ranges::find(kFunctions, name, &Function::first);
  if (function == kFunctions.end()) throw InputError("there is no function '{}'", name);
  for (double& x : arguments) x = function->second(x);
  return arguments;
}

class Parser {
 public:
  Parser(std::string_view text, const Names& names) : rest_(text), names_(names) {}

  Numbers whole() {
    Numbers numbers = list();
    if (!trim(rest_).empty()) throw InputError("unexpected '{}'", trim(rest_));
    return numbers;
  }

 private:
  /// Takes the next character if it is one of these, and gives it; otherwise 0.
  char take(std::string_view wanted) {
    rest_ = trim(rest_);
    if (rest_.empty() || !wanted.contains(rest_[0])) return 0;
    const char c = rest_[0];
    rest_.remove_prefix(1);
    return c;
  }

  Numbers list() {
    Numbers all;
    do {
      const Numbers more = sum();
      all.insert(all.end(), more.begin(), more.end());
    } while (take(",") != 0);
    return all;
  }

  Numbers sum() {
    Numbers value = product();
    while (const char op = take("+-")) value = combine(op, value, product());
    return value;
  }

  Numbers product() {
    Numbers value = factor();
    while (const char op = take("*/%")) value = combine(op, value, factor());
    return value;
  }

  Numbers factor() {
    double sign = 1;
    while (const char op = take("+-")) sign = op == '-' ? -sign : sign;
    const char bracket = take("([");
    return combine('*', {sign}, bracket != 0 ? enclosed(bracket == '(' ? ")" : "]") : atom());
  }

  Numbers enclosed(std::string_view closer) {
    if (++depth_ > kMaxNesting) throw InputError("there are too many brackets");
    Numbers value = list();
    if (take(closer) == 0) throw InputError("a {} is missing", closer);
    --depth_;
    return value;
  }

  Numbers atom() {
    if (rest_.empty()) throw InputError("a number is missing");
    if (std::isdigit(static_cast<unsigned char>(rest_[0])) != 0 || rest_[0] == '.') {
      double value = 0;
      const auto [stop, error] =
          std::from_chars(std::to_address(rest_.begin()), std::to_address(rest_.end()), value);
      if (error != std::errc{}) throw InputError("'{}' is not a number", rest_);
      rest_.remove_prefix(stop - rest_.data());
      take("fF");
      return {value};
    }
    const auto in_name = [](unsigned char c) {
      return std::isalnum(c) != 0 || c == '_' || c == '.';
    };
    const std::string_view name(rest_.begin(), std::ranges::find_if_not(rest_, in_name));
    if (name.empty()) throw InputError("unexpected '{}'", rest_);
    rest_.remove_prefix(name.size());
    if (take("(") != 0) return call(name, enclosed(")"));
    if (name == "true" || name == "false") return {name == "true" ? 1.0 : 0.0};
    if (name == "pi") return {std::numbers::pi};
    if (std::optional<Numbers> value = names_ ? names_(name) : std::nullopt) return *value;
    throw InputError("'{}' is not a number, nor a name such as width, height or time", name);
  }

  std::string_view rest_;
  const Names& names_;
  int depth_ = 0;
};

}  // namespace

std::vector<double> evaluate(std::string_view expression, const Names& names) {
  Numbers numbers = Parser(expression, names).whole();
  if (!std::ranges::all_of(numbers, [](double x) { return std::isfinite(x); })) {
    throw InputError("the value is not finite");
  }
  return numbers;
}

}  // namespace pixref::gpu
