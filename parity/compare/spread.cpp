#include "parity/compare/spread.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "cpu/render.h"
#include "parity/diagnosis/inquiry.h"

namespace pixref::parity {
namespace {

constexpr float kStep = 1.0F / 255;
/// A larger move is a comparison that tipped, not an error that was passed on.
constexpr float kJump = 16 * kStep;

/// Calls `visit(x, y)` for each pixel, rows in parallel.
template <class Visit>
void for_each_pixel(Size size, Visit visit) {
  const int grain = 1 + 32768 / size.width;
  tbb::parallel_for(tbb::blocked_range(0, size.height, grain), [&](const auto& band) {
    for (int y = band.begin(); y < band.end(); ++y) {
      for (int x = 0; x < size.width; ++x) visit(x, y);
    }
  });
}

Rgba& pixel(Image& image, int x, int y) { return image.row<Rgba>(y)[x]; }
const Rgba& pixel(const Image& image, int x, int y) { return image.row<Rgba>(y)[x]; }

/// The rgba32f image whose channels are `value(x, y, channel)`.
template <class Value>
Image tabulate(Size size, Value value) {
  Image image(size, Format::rgba32f);
  for_each_pixel(size, [&](int x, int y) {
    for (int c = 0; c < 4; ++c) pixel(image, x, y)[c] = value(x, y, c);
  });
  return image;
}

/// Beyond 1, a step is relative to the value.
float scale_of(float value) { return std::max(1.0F, std::abs(value)); }

/// The least and the greatest value among a pixel and its eight neighbours.
std::pair<float, float> range_round(const Image& image, int x, int y, int c) {
  float least = pixel(image, x, y)[c];
  float greatest = least;
  for (int ny = std::max(y - 1, 0); ny <= std::min(y + 1, image.height() - 1); ++ny) {
    for (int nx = std::max(x - 1, 0); nx <= std::min(x + 1, image.width() - 1); ++nx) {
      least = std::min(least, pixel(image, nx, ny)[c]);
      greatest = std::max(greatest, pixel(image, nx, ny)[c]);
    }
  }
  return {least, greatest};
}

/// 1 or -1, the same on every run.
float random_sign(int x, int y, int stream) {
  uint32_t bits = x * 0x9E3779B1U ^ y * 0x85EBCA77U ^ (stream + 1) * 0xC2B2AE3DU;
  bits = (bits ^ bits >> 15) * 0x2C1B3C6DU;
  bits = (bits ^ bits >> 12) * 0x297A2D39U;
  return bits >> 31 == 0 ? 1 : -1;
}

/// Measures margins round what a shader draws on a float copy of the inputs.
class Perturbation {
 public:
  Perturbation(const Rendition& shader, const Inputs& inputs, const Profile& profile)
      : shader_(shader),
        profile_(profile),
        stored_(inputs.color.format()),
        inputs_{as_floats(inputs.color), inputs.depth},
        spread_(Spread::exactly(shader.floats(inputs_))) {}

  Spread& spread() { return spread_; }

  /// How many axes the shader samples between texels along: 0, 1 or 2.
  int filtered_axes() const {
    if (!depends_on_filter(inputs_, spread_.value)) return 0;
    int axes = 0;
    for (const bool along_x : {true, false}) {
      const auto stripe = [&](int x, int y, int c) {
        return c == 3 ? 1 : 0.5F + 0.4F * random_sign(along_x ? x : y, 0, c);
      };
      const Inputs stripes = {tabulate(size(), stripe), inputs_.depth};
      axes += depends_on_filter(stripes, shader_.floats(stripes)) ? 1 : 0;
    }
    return axes == 1 ? 1 : 2;
  }

  /// Tips the comparisons that are too close to call: of coordinates, of values, and of one channel
  /// with another. The relative change also covers a constant that is cut to four digits.
  void nudge() {
    const float relative = std::max(4 * profile_.float_error, 0x1p-13F);
    constexpr std::array<Rgba, 4> kDirections = {
        {{1, 1, 1, 1}, {1, 0, -1, 0}, {-1, 0, 1, 0}, {-1, -1, -1, -1}}};
    for (size_t i = 0; i < kDirections.size(); ++i) {
      const auto scaled = [&](int x, int y, int c) {
        const float value = pixel(inputs_.color, x, y)[c];
        return c == 3 && value == 1 ? value : value * (1 + relative * kDirections.at(i)[c]);
      };
      Inputs inputs = {tabulate(size(), scaled), inputs_.depth};
      for (int y = 0; y < inputs.depth.height(); ++y) {
        for (float& z : inputs.depth.row<float>(y)) z *= 1 + relative * kDirections.at(i)[3];
      }
      Rendition moved = shader_;
      moved.options.uv_offset = {i % 2 == 0 ? uv_error() : -uv_error(),
                                 i / 2 == 0 ? uv_error() : -uv_error()};
      include(moved.floats(inputs), nullptr);
    }
  }

  /// Each fetch is off by a share of the local contrast. Moving every texel the same way bounds
  /// what that does to a positive kernel. For other kernels the signs are random, and a pixel takes
  /// the largest move among its neighbours, since its own may be small by chance.
  void shake(int filtered_axes) {
    const float weight_error = std::ldexp(profile_.weight_rounding, -profile_.subtexel_bits);
    const float share = uv_error() + static_cast<float>(filtered_axes) * weight_error +
                        (filtered_axes == 2 ? profile_.filter_error : 0);
    const bool rounds = filtered_axes > 0 && bytes_per_pixel(stored_) == 4;
    const Image error = tabulate(size(), [&](int x, int y, int c) {
      const auto [least, greatest] = range_round(inputs_.color, x, y, c);
      if (!std::isfinite(greatest - least) || least == greatest) return 0.0F;
      return share * (greatest - least) + (rounds ? profile_.filter_rounding * kStep : 0);
    });

    Image even(spread_.value.size(), Format::rgba32f, {});
    Image uneven = even;
    for (int pattern = 0; pattern < 3; ++pattern) {
      for (const float sign : {1.0F, -1.0F}) {
        const auto shaken = [&](int x, int y, int c) {
          const float value = pixel(inputs_.color, x, y)[c];
          const float way = pattern == 0 ? sign : sign * random_sign(x, y, 4 * pattern + c);
          const float moved = value + way * pixel(error, x, y)[c];
          return value >= 0 ? std::max(moved, 0.0F) : moved;
        };
        include(shader_.floats({tabulate(size(), shaken), inputs_.depth}),
                pattern == 0 ? &even : &uneven);
      }
    }
    for_each_pixel(even.size(), [&](int x, int y) {
      for (int c = 0; c < 4; ++c) {
        const float reach = std::max(pixel(even, x, y)[c], range_round(uneven, x, y, c).second);
        for (Image* margin : {&spread_.below, &spread_.above}) {
          pixel(*margin, x, y)[c] = std::max(pixel(*margin, x, y)[c], reach);
        }
      }
    });
  }

 private:
  Size size() const { return inputs_.color.size(); }
  float uv_error() const { return profile_.uv_error_at(std::max(size().width, size().height)); }

  bool depends_on_filter(const Inputs& inputs, const Image& drawn) const {
    Rendition nearest = shader_;
    nearest.options.filter = gpu::Filter::nearest;
    nearest.options.force_filter = true;
    const Image other = nearest.floats(inputs);
    size_t changed = 0;
    for (int y = 0; y < drawn.height(); ++y) {
      for (int x = 0; x < drawn.width(); ++x) {
        const auto differs = [&](int c) {
          const float value = pixel(drawn, x, y)[c];
          return std::abs(value - pixel(other, x, y)[c]) > kStep * scale_of(value);
        };
        changed += std::ranges::any_of(std::array{0, 1, 2, 3}, differs) ? 1 : 0;
      }
    }
    return changed > drawn.size().pixels() / 1000;
  }

  /// Widens the margins to hold `outcome`. `small` keeps the largest move that is no jump.
  void include(const Image& outcome, Image* small) {
    for_each_pixel(outcome.size(), [&](int x, int y) {
      const Rgba value = pixel(spread_.value, x, y);
      const Rgba got = pixel(outcome, x, y);
      if (is_finite(value) != is_finite(got)) spread_.tips.row<float>(y)[x] = 1;
      if (!is_finite(value) || !is_finite(got)) return;
      for (int c = 0; c < 4; ++c) {
        const float move = std::abs(got[c] - value[c]);
        float& margin = pixel(got[c] < value[c] ? spread_.below : spread_.above, x, y)[c];
        margin = std::max(margin, move);
        if (small == nullptr || move > kJump) continue;
        pixel(*small, x, y)[c] = std::max(pixel(*small, x, y)[c], move);
      }
    });
  }

  const Rendition& shader_;
  const Profile& profile_;
  Format stored_;
  Inputs inputs_;
  Spread spread_;
};

void widen(Spread& spread, const Image& below, const Image& above, const Image& tips) {
  for_each_pixel(tips.size(), [&](int x, int y) {
    for (int c = 0; c < 4; ++c) {
      float& down = pixel(spread.below, x, y)[c];
      float& up = pixel(spread.above, x, y)[c];
      down = std::max(down, pixel(below, x, y)[c]);
      up = std::max(up, pixel(above, x, y)[c]);
    }
    if (tips.row<float>(y)[x] != 0) spread.tips.row<float>(y)[x] = 1;
  });
}

/// Moves a bound `way` (1 or -1) by as much as a store may err beyond rounding to the nearest.
float before_store(float bound, float way, int channel, Format format, const Profile& profile) {
  if (format == Format::rgba32f) return bound;
  if (format == Format::rgba16f) return bound + way * std::abs(bound) * 0x1p-10F;
  if (format == Format::srgb8 && channel < 3) {
    const double encoded = linear_to_srgb(std::clamp(bound, 0.0F, 1.0F));
    return static_cast<float>(
        srgb_to_linear(encoded + way * (profile.srgb_encode_error - 0.5F) * kStep));
  }
  return bound + way * (profile.store_error - 0.5F) / (format == Format::rgba16 ? 65535 : 255);
}

}  // namespace

Spread Spread::exactly(Image value) {
  const Image none(value.size(), Format::rgba32f, {});
  return {std::move(value), none, none, Image(none.size(), Format::r32f, {})};
}

Image Rendition::floats(const Inputs& inputs) const {
  gpu::DrawOptions unrounded = options;
  unrounded.format = Format::rgba32f;
  return shader.draw(inputs, unrounded);
}

Spread Rendition::exact(const Inputs& inputs) const {
  Spread spread = Spread::exactly(floats(inputs));
  if (options.format == Format::rgba32f) return spread;
  // The real target may clamp before it blends, overflow, or hold poison where floats hold NaN.
  const Image stored = as_floats(draw(inputs));
  for_each_pixel(stored.size(), [&](int x, int y) {
    Rgba& value = pixel(spread.value, x, y);
    const Rgba got = pixel(stored, x, y);
    for (int c = 0; c < 4; ++c) {
      const float kept = is_float(options.format) ? value[c] : std::clamp(value[c], 0.0F, 1.0F);
      if (!(std::abs(kept - got[c]) < 2 * kStep * scale_of(kept))) value[c] = got[c];
    }
  });
  return spread;
}

Spread Rendition::perturbed(const Inputs& inputs, const Profile& profile) const {
  Perturbation perturbation(*this, inputs, profile);
  perturbation.nudge();
  perturbation.shake(perturbation.filtered_axes());
  Spread spread = std::move(perturbation.spread());
  if (options.format != Format::rgba32f || inputs.color.format() != Format::rgba32f) {
    spread.value = exact(inputs).value;
  }
  return spread;
}

void Rendition::allow_for_filter(Spread& other, const Inputs& inputs,
                                 const Profile& profile) const {
  Perturbation perturbation(*this, inputs, profile);
  const int axes = perturbation.filtered_axes();
  if (axes == 0) return;
  perturbation.shake(axes);
  // This shader's true value may lie above what it drew, so what it drew may lie below the other's.
  const Spread& own = perturbation.spread();
  widen(other, own.above, own.below, own.tips);
}

Envelope envelope_of(const Spread& spread, Format format, const CheckOptions& options) {
  const Size size = spread.value.size();
  Envelope envelope = {Image(size, Format::rgba32f), Image(size, Format::rgba32f),
                       std::vector<uint8_t>(size.pixels())};
  for_each_pixel(size, [&](int x, int y) {
    uint8_t& flags = envelope.flags[static_cast<size_t>(y) * size.width + x];
    Rgba value = pixel(spread.value, x, y);
    if (!is_finite(value)) {
      flags = Envelope::kUnbounded;
      value = {};
    }
    for (int c = 0; c < 4; ++c) {
      const float below = pixel(spread.below, x, y)[c];
      const float above = pixel(spread.above, x, y)[c];
      const float slack = (scale_of(value[c]) / 16 + options.allowance) * kStep;
      if (std::max(below, above) > kJump * scale_of(value[c])) flags |= Envelope::kUndecided;
      pixel(envelope.lo, x, y)[c] =
          before_store(value[c] - below - slack, -1, c, format, options.profile);
      pixel(envelope.hi, x, y)[c] =
          before_store(value[c] + above + slack, 1, c, format, options.profile);
    }
  });
  if (format == Format::rgba32f) return envelope;
  return {cpu::convert(envelope.lo, format), cpu::convert(envelope.hi, format),
          std::move(envelope.flags)};
}

}  // namespace pixref::parity
