// The convolutions in Halide, scheduled by hand and compiled for this processor: strips of rows in
// parallel, a sliding window of the horizontal pass, and vectors along the interleaved channels.

#include <Halide.h>
#include <tbb/parallel_for.h>

#include <cmath>

#include "bench/effects/peers.h"

namespace pixref::bench {
namespace {

using Halide::Expr;
using Halide::Func;
using Halide::Var;

/// Halide's own workers would spin beside TBB's.
int parallel_on_tbb(Halide::JITUserContext* context,
                    int (*task)(Halide::JITUserContext*, int, uint8_t*), int first, int count,
                    uint8_t* closure) {
  tbb::parallel_for(first, first + count, [&](int i) { task(context, i, closure); });
  return 0;
}

/// A row is 4·width numbers, so `x` counts channels and a texel's neighbour is 4 away.
class Builder {
 public:
  Builder(const Image& input, int tile) : width_(input.width()), tile_(tile), in_(wrap(input)) {}

  static Halide::Buffer<> wrap(const Image& image) {
    const Halide::Type type = image.format() == Format::rgba8 ? Halide::UInt(8) : Halide::Float(32);
    void* pixels = const_cast<std::byte*>(image.bytes().data());
    return Halide::Buffer<>(type, pixels, 4 * image.width(), image.height());
  }

  Func gaussian(double sigma) { return finish(blur(source(), sigma)(x, y)); }

  Func bloom(double sigma) {
    const Func color = source();
    Func luma;
    luma(x, y) =
        0.299F * color(4 * x, y) + 0.587F * color(4 * x + 1, y) + 0.114F * color(4 * x + 2, y);
    Func bright;
    bright(x, y) = select(luma(x / 4, y) > 0.8F * one(), color(x, y), 0.0F);
    rows_.insert(rows_.end(), {luma, bright});
    const Expr own = Halide::cast<float>(in_(x, y));
    return finish(select(x % 4 == 3, own, own + blur(bright, sigma)(x, y)));
  }

  Func convolve(const std::vector<double>& kernel, double divisor) {
    const Func color = source();
    const int side = static_cast<int>(std::sqrt(kernel.size()));
    Expr sum = 0.0F;
    for (int i = 0; i < side * side; ++i) {
      sum += color(x + 4 * (i % side - side / 2), y + i / side - side / 2) *
             static_cast<float>(kernel[i] / divisor);
    }
    return finish(sum);
  }

 private:
  float one() const { return in_.type().is_float() ? 1 : 255; }

  Func source() {
    const Expr column =
        select(x < 0, x % 4, x >= 4 * width_, 4 * width_ - 4 + x % 4, Halide::likely(x));
    Func color;
    color(x, y) =
        Halide::cast<float>(in_(clamp(column, 0, 4 * width_ - 1), clamp(y, 0, in_.height() - 1)));
    rows_.push_back(color);
    return color;
  }

  Func blur(const Func& color, double sigma) {
    const int radius = static_cast<int>(std::ceil(3 * sigma));
    const auto bell = [&](int i) { return std::exp(-i * i / (2 * sigma * sigma)); };
    double total = 0;
    for (int i = -radius; i <= radius; ++i) total += bell(i);
    const auto line = [&](const Func& f, int dx, int dy) {
      Expr sum = f(x, y) * static_cast<float>(1 / total);
      for (int i = 1; i <= radius; ++i) {
        sum += (f(x - i * dx, y - i * dy) + f(x + i * dx, y + i * dy)) *
               static_cast<float>(bell(i) / total);
      }
      return sum;
    };
    Func across;
    across(x, y) = line(color, 4, 0);
    rows_.push_back(across);
    Func down;
    down(x, y) = line(across, 0, 1);
    return down;
  }

  Func finish(const Expr& value) {
    Func out;
    out(x, y) =
        in_.type().is_float() ? value : Halide::cast<uint8_t>(clamp(value + 0.5F, 0.0F, 255.0F));
    const int lanes = Halide::get_host_target().natural_vector_size<float>();
    const Var xo, yo, xi, yi, tile;
    out.tile(x, y, xo, yo, xi, yi, 4 * tile_, in_.height() / 4)
        .fuse(xo, yo, tile)
        .parallel(tile)
        .vectorize(xi, 2 * lanes);
    for (Func& f : rows_) f.store_at(out, tile).compute_at(out, yi).vectorize(x, 2 * lanes);
    out.jit_handlers().custom_do_par_for = parallel_on_tbb;
    out.compile_jit();
    return out;
  }

  Var x, y;
  int width_;
  int tile_;
  Halide::Buffer<> in_;
  std::vector<Func> rows_;
};

}  // namespace

Forms halide_forms(const Chain::Link& link, const Image& input, Image& output) {
  const std::string& name = link.effect->name;
  const Settings& s = link.settings;
  const bool convolves = name == "convolve" && !s.numbers("kernel").empty();
  if (name != "gaussian-blur" && name != "bloom" && !convolves) return {};
  if (input.width() < 1024) return {};

  Forms forms;
  for (const int tile : {128, 480, input.width()}) {
    Builder builder(input, tile);
    Func out = convolves         ? builder.convolve(s.numbers("kernel"), s.real("divisor"))
               : name == "bloom" ? builder.bloom(s.real("sigma"))
                                 : builder.gaussian(s.real("sigma"));
    forms.emplace_back([out, buffer = Builder::wrap(output)] mutable { out.realize(buffer); });
  }
  return forms;
}

}  // namespace pixref::bench
