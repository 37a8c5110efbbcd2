#pragma once

#include "cpu/maths/texture_bounds.h"
#include "cpu/simd/kernel_stage.h"

namespace pixref::cpu::PIXREF_ISA {

/// The evaluation context that gives intervals, for kLanes pixels from (x, y).
///
/// In a stage's planes, 0 to 3 are lower bounds, 4 to 7 upper bounds, and 8 is above zero where an
/// undecided comparison reaches. An unbounded pixel holds NaN.
class BoundsContext {
 public:
  static constexpr int kUpper = 4;
  static constexpr int kFlag = 8;

  struct Settings {
    Profile profile;
    float constant_error = 0;
    std::array<FilterErrors, kMaxFeeds> filters;
  };

  BoundsContext(const StageShape& shape, const Job& job, Size reach, int column, int row,
                const Settings& settings)
      : x(column),
        y(row),
        arithmetic{settings.profile, settings.constant_error},
        shape_(shape),
        job_(job),
        reach_(reach),
        settings_(settings) {}

  /// The texels that `plane(p)` loads.
  Bounds texels(auto plane) {
    arithmetic.undecided = arithmetic.undecided | (plane(kFlag) > 0.0F);
    const auto pair = [&](int c) { return Interval{plane(c), plane(kUpper + c), &arithmetic}; };
    return checked({pair(0), pair(1), pair(2), pair(3)});
  }

  Bounds read(int input) { return fetch(input, 0, 0); }

  /// An image's values as they are stored, with sRGB still encoded.
  Bounds read_stored(int input) {
    const Image& image = *shape_.feeds[input].image;
    const Pixels stored = RowReader(image, y, kBand).read(x, as_raw(image.format()));
    return checked(each_channel([&](Vec v) { return exactly(v); }, stored));
  }
  static Format as_raw(Format format) { return format == Format::srgb8 ? Format::rgba8 : format; }

  Bounds fetch(int input, int dx, int dy) {
    const Window& window = job_.inputs[input];
    return texels([&](int p) { return load(window.at(y + dy, p) + x + dx); });
  }

  [[gnu::noinline, gnu::flatten]] Bounds sample(int input, const Interval& dx, const Interval& dy) {
    const Window& window = job_.inputs[input];
    return sample_bounds(dx, dy, settings_.filters[input], reach_, [&](Vec left, Vec top) {
      std::array<std::array<Vec, kBoundsPlanes>, 4> corners;
      bool first = true;
      for_each_offset(left, top, [&](Mask lanes, int column, int line) {
#pragma GCC unroll 4
        for (int i = 0; i < 4; ++i) {
#pragma GCC unroll 9
          for (int p = 0; p < kBoundsPlanes; ++p) {
            const Vec value = load(window.at(y + line + i / 2, p) + x + column + i % 2);
            corners[i][p] = first ? value : select(lanes, value, corners[i][p]);
          }
        }
        first = false;
      });
      const auto corner = [&](int i) { return texels([&](int p) { return corners[i][p]; }); };
      return Cell{corner(0), corner(1), corner(2), corner(3)};
    });
  }

  static auto note(const char*, const auto& value) { return value; }
  /// A weight that a shader works out for itself, with exp and a division.
  Interval weight(double value) {
    const Profile& profile = settings_.profile;
    return number(value).widened(2 * profile.exp_error + profile.division_error).rounded(8);
  }
  Interval number(double value) { return exactly(static_cast<float>(value)); }
  Interval pattern(const Pattern& values) { return exactly(load(&values[x % 8])); }
  Interval u() { return coordinate(lane_numbers() + (x + 0.5F), shape_.size.width); }
  Interval v() { return coordinate(y + 0.5F, shape_.size.height); }

  void finish(Bounds color, Alpha alpha) {
    // The last stage has written its result elsewhere.
    if (job_.output.rows == nullptr) return;
    if (alpha != Alpha::filter) color.a = alpha == Alpha::keep ? read(0).a : number(1);
    color = checked(color);
    const Vec spoilt = select(arithmetic.unbounded, std::numeric_limits<float>::quiet_NaN(), 0);
    float* row = job_.output.rows[y - job_.output.first_row] + x;
    const auto put = [&](int c, const Interval& value) {
      store(row + job_.output.offsets[c], value.lo + spoilt);
      store(row + job_.output.offsets[kUpper + c], value.hi + spoilt);
    };
    put(0, color.r), put(1, color.g), put(2, color.b), put(3, color.a);
    store(row + job_.output.offsets[kFlag], select(arithmetic.undecided, Vec(1), 0));
  }

  const Window& window(int input) const { return job_.inputs[input]; }

  const int x;
  const int y;
  Arithmetic arithmetic;

 private:
  Interval exactly(Vec value) { return {value, value, &arithmetic}; }

  Interval coordinate(Vec centre, int pixels) {
    const float error = settings_.profile.uv_error_at(pixels);
    return Interval{centre - error, centre + error, &arithmetic} / static_cast<float>(pixels);
  }

  Bounds checked(const Bounds& color) {
    const auto size = [](const Interval& v) { return abs(v.lo) + abs(v.hi); };
    const Vec total = size(color.r) + size(color.g) + size(color.b) + size(color.a);
    arithmetic.unbounded = arithmetic.unbounded | !(total < kHuge);
    return color;
  }

  const StageShape& shape_;
  const Job& job_;
  Size reach_;
  const Settings& settings_;
};

template <class Maths>
class BoundsStage final : public ReachingStage {
 public:
  BoundsStage(StageShape stage_shape, Kernel<Maths> kernel, Alpha alpha,
              const BoundsContext::Settings& settings)
      : ReachingStage(std::move(stage_shape), kernel.reach),
        maths_(std::move(kernel.maths)),
        alpha_(alpha),
        settings_(settings) {}

  [[gnu::flatten]] void run(const Job& job) const override {
    for (int y = job.rows.first; y < job.rows.end; ++y) {
      for (int x = job.columns.first; x < job.wanted.end; x += kLanes) {
        BoundsContext at(shape, job, reach_, x, y, settings_);
        at.finish(maths_(at), alpha_);
      }
    }
  }

 private:
  Maths maths_;
  Alpha alpha_;
  BoundsContext::Settings settings_;
};

}  // namespace pixref::cpu::PIXREF_ISA
