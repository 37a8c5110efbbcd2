// What a file in cpu/effects/ includes. Its function turns a Pass into one of three primitives: a
// Convolution or a Resample (cpu/filters.h), or a Kernel.
//
// A Kernel's maths is a function of `at`, the evaluation context, which offers:
//   at.read(i)            input i at this pixel (a bilinear sample, if its size is another)
//   at.fetch(i, dx, dy)   a texel nearby       } within the reach given to `gather`
//   at.sample(i, dx, dy)  a bilinear sample    }
//   at.note(label, v)     v itself; a trace shows it
//   at.weight(w)          w itself; a trace shows it beside the last read
//   at.number(c)          a constant;  at.pattern(table)  one for each column, repeating every 8
//   at.x, at.y            the pixel;  at.u(), at.v()  its centre in 0..1
// The same text is run on vectors of floats, on intervals, and on one float for a trace.
#pragma once

#include <algorithm>

#include "core/plan.h"
#include "cpu/filters.h"
#include "cpu/maths/functions.h"

namespace pixref::cpu::PIXREF_ISA {

template <class Maths>
struct Kernel {
  Maths maths;
  Size reach;          ///< How many texels across and down it reads from the pixel.
  bool grey = false;   ///< Its R, G and B are always equal.
  bool curve = false;  ///< It does the same to each channel, wherever the pixel is.

  bool gathers() const { return reach != Size{}; }
};

template <class Maths>
Kernel<Maths> per_pixel(Maths maths) {
  return {maths};
}

template <class Maths>
Kernel<Maths> grey_per_pixel(Maths maths) {
  return {maths, {}, true};
}

/// `maths(at, value, c)` is applied to each channel c of the first input.
template <class Maths>
auto per_channel(const Pass& pass, Maths maths) {
  return per_pixel([maths, alpha = pass.alpha == Alpha::filter](auto& at) {
    const auto in = at.read(0);
    return Color{maths(at, in.r, 0), maths(at, in.g, 1), maths(at, in.b, 2),
                 alpha ? maths(at, in.a, 3) : in.a};
  });
}

/// `maths(at, value)` is applied to each channel, and depends on nothing but the value.
template <class Maths>
auto curve(const Pass& pass, Maths maths) {
  auto kernel =
      per_channel(pass, [maths](auto& at, const auto& value, int) { return maths(at, value); });
  kernel.curve = true;
  return kernel;
}

template <class Maths>
Kernel<Maths> gather(Size reach, Maths maths) {
  return {std::move(maths), reach};
}

/// Eight numbers that repeat along a row, laid out so that any vector of them is one load.
using Pattern = std::array<float, 8 + kWidestVector>;

inline Pattern pattern(auto value_at) {
  Pattern values{};
  for (size_t x = 0; x < values.size(); ++x) values[x] = value_at(static_cast<int>(x % 8));
  return values;
}

/// A Convolution as a kernel, for the evaluators that follow its taps one by one.
inline auto tap_by_tap(const Convolution& convolution) {
  const Size reach = convolution.reach();
  return gather({reach.width + 2, reach.height + 2}, [convolution](auto& at) {
    const auto bias = at.number(convolution.bias);
    auto sum = Color{bias, bias, bias, bias};
    for (const Tap& tap : convolution.taps) {
      const auto texel = convolution.bilinear
                             ? at.sample(0, at.number(tap.dx), at.number(tap.dy))
                             : at.fetch(0, static_cast<int>(tap.dx), static_cast<int>(tap.dy));
      sum = sum + texel * at.weight(tap.weight);
    }
    return sum;
  });
}

}  // namespace pixref::cpu::PIXREF_ISA
