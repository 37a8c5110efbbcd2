// Runs an effect's maths on one pixel, and writes down each step.

#include "cpu/trace.h"

#include "cpu/evaluators.h"
#include "kernel_table.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

using Kind = TraceStep::Kind;
using Value = Color<float>;

class TraceContext {
 public:
  TraceContext(const Task& task, int column, int row)
      : x(column), y(row), task_(task), pass_(task.passes.back()) {}

  Value read(int input) {
    const Size size = image(input).size();
    if (size == pass_.size) return fetch(input, 0, 0);
    return sample_at(input, (x + 0.5) * size.width / pass_.size.width,
                     (y + 0.5) * size.height / pass_.size.height);
  }
  Value fetch(int input, int dx, int dy) { return fetch_at(input, x + dx, y + dy); }
  Value sample(int input, float dx, float dy) {
    return sample_at(input, x + 0.5 + dx, y + 0.5 + dy);
  }

  float note(const char* label, float value) {
    trace_.steps.push_back({.label = label, .values = {value}});
    return value;
  }
  Value note(const char* label, const Value& v) {
    trace_.steps.push_back({.label = label, .values = {v.r, v.g, v.b, v.a}});
    return v;
  }
  float weight(double value) { return trace_.steps.back().weight = number(value); }
  static float number(double value) { return static_cast<float>(value); }
  float pattern(const Pattern& values) const { return values[x % 8]; }
  float u() const { return number((x + 0.5) / pass_.size.width); }
  float v() const { return number((y + 0.5) / pass_.size.height); }

  template <class Maths>
  Value run(const Kernel<Maths>& kernel) {
    return kernel.maths(*this);
  }

  Value run(const Convolution& convolution) { return run(tap_by_tap(convolution)); }

  Value run(const Resample& resample) {
    const int input = static_cast<int>(pass_.inputs.size()) - 1;
    const ResampleTable table(resample, image(input).size(), pass_.size);
    const Footprint across = table.columns[x];
    const Footprint down = table.rows[y];
    Value sum{};
    for (int j = 0; j < down.count; ++j) {
      for (int i = 0; i < across.count; ++i) {
        const Value value = fetch_at(input, across.first + i, down.first + j);
        sum = sum + value * weight(table.weight(across, i) * table.weight(down, j));
      }
    }
    return sum;
  }

  Trace finish(Value color) {
    if (pass_.alpha != Alpha::filter) color.a = pass_.alpha == Alpha::keep ? texel(0, x, y).a : 1;
    trace_.result = {color.r, color.g, color.b, color.a};
    return std::move(trace_);
  }

  const int x;
  const int y;

 private:
  const Image& image(int input) const { return *task_.image(pass_.inputs[input]); }

  Value texel(int input, int column, int row) const {
    column = wrapped(column, image(input).width(), pass_.edge);
    row = wrapped(row, image(input).height(), pass_.edge);
    if (column < 0 || row < 0) return {};
    const auto [r, g, b, a] = image(input).at(column, row);
    return {r, g, b, a};
  }

  Value record(Kind kind, int input, double at_x, double at_y, const Value& v) {
    trace_.steps.push_back({kind, "", {v.r, v.g, v.b, v.a}, input, at_x, at_y});
    return v;
  }

  Value fetch_at(int input, int column, int row) {
    return record(Kind::fetch, input, column + 0.5, row + 0.5, texel(input, column, row));
  }

  Value sample_at(int input, double at_x, double at_y) {
    const int left = static_cast<int>(std::floor(at_x - 0.5));
    const int top = static_cast<int>(std::floor(at_y - 0.5));
    const auto lerp = [](const Value& a, const Value& b, double t) {
      return each_channel([&](float from, float to) { return std::lerp(from, to, number(t)); }, a,
                          b);
    };
    const auto line = [&](int row) {
      return lerp(texel(input, left, row), texel(input, left + 1, row), at_x - 0.5 - left);
    };
    return record(Kind::sample, input, at_x, at_y,
                  lerp(line(top), line(top + 1), at_y - 0.5 - top));
  }

  const Task& task_;
  const Pass& pass_;
  Trace trace_;
};

}  // namespace
}  // namespace pixref::cpu::PIXREF_ISA

namespace pixref::cpu {

Trace trace(const Plan& plan, size_t index, const Inputs& inputs, std::span<const Image> earlier,
            int x, int y) {
  const Task task = Task::one_pass(plan, index, inputs, earlier);
  const Pass& pass = task.passes.back();
  if (x < 0 || y < 0 || x >= pass.size.width || y >= pass.size.height) {
    throw InputError("pixel {},{} is outside the {} picture", x, y, to_string(pass.size));
  }
  scalar::TraceContext at(task, x, y);
  return at.finish(scalar::with_maths(pass, [&](const auto& maths) { return at.run(maths); }));
}

}  // namespace pixref::cpu
