#pragma once

#include "cpu/simd/kernel_stage.h"

namespace pixref::cpu::PIXREF_ISA {

/// The evaluation context that gives plain values, for kLanes pixels from (x, y).
class FastContext {
 public:
  struct Settings {};

  FastContext(const KernelRow& row, int column, Settings)
      : x(column), y(row.y), row_(row), first_(row.inputs[0].read(x)) {}

  Pixels read(int input) const { return input == 0 ? first_ : row_.inputs[input].read(x); }

  Pixels fetch(int input, int dx, int dy) const {
    const Window& window = row_.windows[input];
    const auto plane = [&](int p) { return load(window.at(y + dy, p) + x + dx); };
    return {plane(0), plane(1), plane(2), plane(3)};
  }

  Pixels sample(int input, Vec dx, Vec dy) const {
    dx = clamp(dx, -row_.reach.width, row_.reach.width - 1);
    dy = clamp(dy, -row_.reach.height, row_.reach.height - 1);
    const Vec fx = dx - floor(dx);
    const Vec fy = dy - floor(dy);
    // This form gives a flat area back exactly, so that equal depths stay equal.
    const auto lerp = [](const Pixels& a, const Pixels& b, Vec t) {
      return each_channel([&](Vec from, Vec to) { return fma(to - from, t, from); }, a, b);
    };
    Pixels result = first_;
    for_each_offset(floor(dx), floor(dy), [&](Mask lanes, int left, int top) {
      const Pixels upper = lerp(fetch(input, left, top), fetch(input, left + 1, top), fx);
      const Pixels lower = lerp(fetch(input, left, top + 1), fetch(input, left + 1, top + 1), fx);
      result = select(lanes, lerp(upper, lower, fy), result);
    });
    return result;
  }

  static auto note(const char*, const auto& value) { return value; }
  static float weight(double value) { return static_cast<float>(value); }
  static Vec number(double value) { return static_cast<float>(value); }
  Vec pattern(const Pattern& values) const { return load(&values[x % 8]); }
  Vec u() const { return (lane_numbers() + (x + 0.5F)) / number(row_.size.width); }
  Vec v() const { return number((y + 0.5) / row_.size.height); }

  void finish(Pixels color) const {
    if (row_.alpha != Alpha::filter) color.a = row_.alpha == Alpha::keep ? first_.a : Vec(1);
    if (row_.planes[0] == nullptr) return row_.target.write(x, color);
    store(row_.planes[0] + x, color.r);
    store(row_.planes[1] + x, color.g);
    store(row_.planes[2] + x, color.b);
    store(row_.planes[3] + x, color.a);
  }

  const int x;
  const int y;

 private:
  const KernelRow& row_;
  Pixels first_;
};

}  // namespace pixref::cpu::PIXREF_ISA
