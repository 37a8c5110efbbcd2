// Colours over any kind of number: a vector of floats, an interval, or a plain float.
#pragma once

#include <array>
#include <vector>

#include "cpu/simd/lanes.h"

namespace pixref::cpu::PIXREF_ISA {

template <class Real>
struct Color {
  Real r, g, b, a;
};

template <class T>
inline constexpr bool kIsColor = false;
template <class Real>
inline constexpr bool kIsColor<Color<Real>> = true;

template <class... T>
concept SomeColor = (kIsColor<T> || ...);

/// Channel `c` of a colour. A number stands for itself in every channel.
template <class T>
PIXREF_INLINE const auto& channel(const T& value, int c) {
  if constexpr (kIsColor<T>) {
    return c == 0 ? value.r : c == 1 ? value.g : c == 2 ? value.b : value.a;
  } else {
    return value;
  }
}

template <class Function, class... T>
PIXREF_INLINE auto each_channel(Function f, const T&... x) {
  return Color{f(channel(x, 0)...), f(channel(x, 1)...), f(channel(x, 2)...), f(channel(x, 3)...)};
}

template <class A, class B>
  requires SomeColor<A, B>
PIXREF_INLINE auto operator+(const A& a, const B& b) {
  return each_channel([](const auto& x, const auto& y) { return x + y; }, a, b);
}

template <class A, class B>
  requires SomeColor<A, B>
PIXREF_INLINE auto operator*(const A& a, const B& b) {
  return each_channel([](const auto& x, const auto& y) { return x * y; }, a, b);
}

template <class Real>
PIXREF_INLINE Color<Real> with_alpha(const Color<Real>& color, const Real& alpha) {
  return {color.r, color.g, color.b, alpha};
}

using Weights = std::array<float, 3>;

template <class Real>
PIXREF_INLINE Real dot(const Color<Real>& color, const Weights& w) {
  return color.r * w[0] + color.g * w[1] + color.b * w[2];
}

/// The first N numbers of a uniform, as the floats that a shader would get.
template <size_t N>
std::array<float, N> floats(const std::vector<double>& numbers) {
  std::array<float, N> values{};
  for (size_t i = 0; i < N && i < numbers.size(); ++i) values[i] = static_cast<float>(numbers[i]);
  return values;
}

}  // namespace pixref::cpu::PIXREF_ISA
