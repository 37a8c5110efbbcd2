// Runs a Kernel on plain values. Its first input may be an image as it is stored, and so may its
// output, so that a lone per-pixel effect goes from memory to memory through registers.
#pragma once

#include "cpu/simd/kernel_stage.h"

namespace pixref::cpu::PIXREF_ISA {

/// How a loop reaches pixels. Knowing it when compiling keeps branches and calls out of the loop.
enum class Access { planes, rgba8, any };

struct PlaneRow {
  PlaneRow() = default;
  PlaneRow(const Window& window, int y)
      : r(window.at(y, 0)), g(window.at(y, 1)), b(window.at(y, 2)), a(window.at(y, 3)) {}

  Pixels read(int x) const { return {load(r + x), load(g + x), load(b + x), load(a + x)}; }
  void write(int x, const Pixels& color) const {
    store(r + x, color.r), store(g + x, color.g), store(b + x, color.b), store(a + x, color.a);
  }

  float *r = nullptr, *g = nullptr, *b = nullptr, *a = nullptr;
};

/// The evaluation context that gives plain values, for kLanes pixels from (x, y).
struct FastContext {
  Pixels read(int input) const {
    return input == 0 ? first : (input == 1 ? second : third).read(x);
  }

  Pixels fetch(int input, int dx, int dy) const {
    return PlaneRow(windows[input], y + dy).read(x + dx);
  }

  Pixels sample(int input, Vec dx, Vec dy) const {
    dx = clamp(dx, -reach.width, reach.width - 1);
    dy = clamp(dy, -reach.height, reach.height - 1);
    const Vec fx = dx - floor(dx);
    const Vec fy = dy - floor(dy);
    // This form gives a flat area back exactly, so that equal depths stay equal.
    const auto lerp = [](const Pixels& a, const Pixels& b, Vec t) {
      return each_channel([&](Vec from, Vec to) { return fma(to - from, t, from); }, a, b);
    };
    Pixels result = first;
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
  Vec pattern(const Pattern& values) const { return load(&values[x & 7]); }
  Vec u() const { return (lane_numbers() + (x + 0.5F)) / number(size.width); }
  Vec v() const { return number((y + 0.5) / size.height); }

  Pixels first;
  int x;
  int y;
  PlaneRow second;
  PlaneRow third;
  const Window* windows;
  Size size;
  Size reach;
};

/// Where a kernel's result goes, and what its alpha is.
struct KernelOutput {
  Alpha alpha = Alpha::filter;
  Image* target = nullptr;  ///< Null to leave it in the stage's planes.
};

template <class Maths>
class FastStage final : public ReachingStage {
 public:
  FastStage(StageShape stage_shape, Kernel<Maths> kernel, KernelOutput output, bool interleaved)
      : ReachingStage(std::move(stage_shape), kernel.reach),
        maths_(std::move(kernel.maths)),
        output_(output),
        interleaved_(interleaved) {}

  void run(const Job& job) const override {
    using enum Access;
    Range columns = {job.columns.first, job.wanted.end};
    // Narrow vectors are a fallback, and not worth four more copies of every kernel.
    if constexpr (kLanes >= 8 && std::is_trivially_copyable_v<Maths>) {
      const Access from = interleaved_ ? any : access(shape.feeds[0].image);
      const Access to = access(output_.target);
      if (from != any && to != any && reach_ == Size{}) {
        const Range whole = {columns.first, to == planes ? columns.end : columns.end & -kLanes};
        if (from == rgba8) {
          to == rgba8 ? loop<rgba8, rgba8>(job, whole) : loop<rgba8, planes>(job, whole);
        } else {
          to == rgba8 ? loop<planes, rgba8>(job, whole) : loop<planes, planes>(job, whole);
        }
        columns.first = whole.end;
      }
    }
    if (columns.count() > 0) loop<any, any>(job, columns);
  }

 private:
  static Access access(const Image* image) {
    if (image == nullptr) return Access::planes;
    return image->format() == Format::rgba8 ? Access::rgba8 : Access::any;
  }

  template <Access kFrom, Access kTo>
  [[gnu::flatten, gnu::noinline]] void loop(const Job& job, Range columns) const {
    // Local copies can live in registers, as no store can change them.
    using Local = std::conditional_t<sizeof(Maths) <= 128 && std::is_trivially_copyable_v<Maths>,
                                     const Maths, const Maths&>;
    Local maths = maths_;
    const Alpha alpha = output_.alpha;
    const Image* source = shape.feeds[0].image;
    const bool decodes =
        kFrom == Access::any ? source != nullptr || interleaved_ : kFrom == Access::rgba8;
    const bool encodes = kTo == Access::any ? output_.target != nullptr : kTo == Access::rgba8;

    for (int y = job.rows.first; y < job.rows.end; ++y) {
      const auto planes = [&](size_t feed) {
        return feed < shape.feeds.size() ? PlaneRow(job.inputs[feed], y) : PlaneRow();
      };
      const RowReader reader = !decodes            ? RowReader()
                               : source != nullptr ? RowReader(*source, y, kBand)
                                                   : RowReader(job.inputs[0].at(y, 0));
      const RowWriter writer = encodes ? RowWriter(*output_.target, y, kBand) : RowWriter();
      const PlaneRow in = decodes ? PlaneRow() : planes(0);
      const PlaneRow out = encodes ? PlaneRow() : PlaneRow(job.output, y);
      FastContext at = {{}, 0, y, planes(1), planes(2), job.inputs.data(), shape.size, reach_};

      for (at.x = columns.first; at.x < columns.end; at.x += kLanes) {
        at.first = !decodes                 ? in.read(at.x)
                   : kFrom == Access::rgba8 ? reader.read(at.x, Format::rgba8)
                                            : reader.read(at.x);
        Pixels color = maths(at);
        if (alpha != Alpha::filter) color.a = alpha == Alpha::keep ? at.first.a : Vec(1);
        if (!encodes) {
          out.write(at.x, color);
        } else if (kTo == Access::rgba8) {
          writer.write_whole(at.x, color, Format::rgba8);
        } else {
          writer.write(at.x, color);
        }
      }
    }
  }

  Maths maths_;
  KernelOutput output_;
  bool interleaved_;  ///< The first feed is a stage that makes whole pixels.
};

}  // namespace pixref::cpu::PIXREF_ISA
