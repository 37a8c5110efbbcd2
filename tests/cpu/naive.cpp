#include "tests/cpu/naive.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <numbers>

namespace pixref::naive {
namespace {

using Numbers = std::vector<double>;
constexpr double kDegree = std::numbers::pi / 180;

Pixel operator+(Pixel a, const Pixel& b) {
  for (int c = 0; c < 4; ++c) a[c] += b[c];
  return a;
}
Pixel operator*(Pixel a, double k) {
  for (double& value : a) value *= k;
  return a;
}
Pixel mix(const Pixel& a, const Pixel& b, double t) { return a + (b + a * -1) * t; }
double dot(const Pixel& p, const Numbers& w) { return p[0] * w[0] + p[1] * w[1] + p[2] * w[2]; }
double smoothstep(double from, double to, double x) {
  const double t = std::clamp((x - from) / (to - from), 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

Picture make(int width, int height, const std::function<Pixel(int, int)>& pixel) {
  Picture picture = {width, height, {}};
  for (int i = 0; i < width * height; ++i) picture.pixels.push_back(pixel(i % width, i / width));
  return picture;
}

Picture from_image(const Image& image) {
  if (image.empty()) return {};
  return make(image.width(), image.height(), [&](int x, int y) {
    const Rgba p = image.at(x, y);
    return Pixel{p[0], p[1], p[2], p[3]};
  });
}

/// One effect being applied.
struct Job {
  const Settings& s;
  const Picture& in;
  const Picture& depth;

  Picture each(const std::function<Pixel(int, int)>& pixel) const {
    return make(in.width, in.height, pixel);
  }
  Picture pixels(const std::function<Pixel(Pixel)>& f) const {
    return each([&](int x, int y) { return f(in.at(x, y)); });
  }
  Picture channels(const std::function<double(double)>& f) const {
    return pixels([&](Pixel p) { return Pixel{f(p[0]), f(p[1]), f(p[2]), f(p[3])}; });
  }
  /// Row y, counted from the origin; the same function turns it back.
  int from_origin(int y) const { return s.is("origin", "top-left") ? y : in.height - 1 - y; }

  Pixel texel(const Picture& picture, int x, int y) const {
    const std::string edge = s.has("edge") ? s.text("edge") : "clamp";
    const auto inside = [&](int i, int n) {
      while (i < 0 || i >= n) {
        if (edge == "zero") return -1;
        if (edge == "clamp") i = std::clamp(i, 0, n - 1);
        if (edge == "repeat") i += i < 0 ? n : -n;
        if (edge == "mirror") i = i < 0 ? -1 - i : 2 * n - 1 - i;
      }
      return i;
    };
    x = inside(x, picture.width);
    y = inside(y, picture.height);
    return x < 0 || y < 0 ? Pixel{} : picture.at(x, y);
  }

  Pixel sample(const Picture& picture, double x, double y) const {
    const int left = static_cast<int>(std::floor(x - 0.5));
    const int top = static_cast<int>(std::floor(y - 0.5));
    const auto row = [&](int j) {
      return mix(texel(picture, left, j), texel(picture, left + 1, j), x - 0.5 - left);
    };
    return mix(row(top), row(top + 1), y - 0.5 - top);
  }

  Pixel upsampled(const Picture& small, int x, int y) const {
    return sample(small, (x + 0.5) / in.width * small.width, (y + 0.5) / in.height * small.height);
  }

  Picture convolved(const Picture& picture, const Numbers& kernel, int columns) const {
    const int count = static_cast<int>(kernel.size());
    const int rows = count / columns;
    return make(picture.width, picture.height, [&](int x, int y) {
      Pixel sum{};
      for (int i = 0; i < count; ++i) {
        sum = sum +
              texel(picture, x + i % columns - columns / 2, y + i / columns - rows / 2) * kernel[i];
      }
      return sum;
    });
  }

  Picture separable(Picture picture, const Numbers& line) const {
    const std::string axis = s.has("axis") ? s.text("axis") : "both";
    if (axis != "y") picture = convolved(picture, line, static_cast<int>(line.size()));
    return axis == "x" ? picture : convolved(picture, line, 1);
  }

  Numbers bell() const {
    const double sigma = s.real("sigma");
    int radius = 6;
    if (s.has("radius")) radius = s.is("radius", "auto") ? std::ceil(3 * sigma) : s.real("radius");
    Numbers weights;
    double total = 0;
    for (int i = -radius; i <= radius; ++i) {
      total += weights.emplace_back(std::exp(-0.5 * std::pow(i / sigma, 2)));
    }
    for (double& weight : weights) weight /= total;
    return weights;
  }
};

Picture reduced(const Picture& picture, int n) {
  return make((picture.width + n - 1) / n, (picture.height + n - 1) / n, [&](int x, int y) {
    Pixel sum{};
    for (int i = 0; i < n * n; ++i) {
      sum = sum + picture.at(std::min(x * n + i % n, picture.width - 1),
                             std::min(y * n + i / n, picture.height - 1));
    }
    return sum * (1.0 / (n * n));
  });
}

Picture color_matrix(const Job& job) {
  const Numbers& m = job.s.numbers("matrix");
  const size_t n = m.size() < 16 ? 3 : 4;
  const size_t stride = m.size() / n;
  return job.pixels([&](Pixel p) {
    Pixel out = p;
    for (size_t row = 0; row < n; ++row) {
      out[row] = stride > n ? m[row * stride + n] : 0;
      for (size_t i = 0; i < n; ++i) out[row] += m[row * stride + i] * p[i];
    }
    return out;
  });
}

Picture noir(const Job& job) {
  return job.pixels([&](Pixel p) {
    const double g = dot(p, job.s.numbers("weights"));
    const double tone = g * ((g - 0.5) * std::max(job.s.real("contrast"), 0.0) + 0.5) / 2;
    return mix({tone, tone, tone, 1}, {1, 0, 0, 1},
               job.s.real("red") * smoothstep(0.2, 0.4, p[0] - std::max(p[1], p[2])));
  });
}

Picture tonemap(const Job& job) {
  return job.channels([&](double v) {
    const double x = v * job.s.real("exposure");
    if (job.s.is("operator", "reinhard")) return x / (1 + x);
    if (job.s.is("operator", "exponential")) return 1 - std::exp(-x);
    return x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14);
  });
}

Picture gamma(const Job& job) {
  const bool encode = job.s.is("direction", "encode");
  if (job.s.is("gamma", "srgb")) return job.channels(encode ? linear_to_srgb : srgb_to_linear);
  const double exponent = encode ? 1 / job.s.real("gamma") : job.s.real("gamma");
  return job.channels([&](double v) { return std::pow(std::max(v, 0.0), exponent); });
}

Picture dither(const Job& job) {
  const int n = std::stoi(job.s.text("matrix"));
  const Numbers& bits = job.s.numbers("bits");
  return job.each([&](int x, int y) {
    // The lowest bits of x and y choose the highest digit of the index.
    const int row = job.from_origin(y);
    int index = 0;
    for (int bit = 1; bit < n; bit *= 2) {
      index = 4 * index + ((x ^ row) & bit ? 2 : 0) + (row & bit ? 1 : 0);
    }
    Pixel p = job.in.at(x, y);
    for (size_t c = 0; c < 4; ++c) {
      const double levels = std::pow(2, bits[std::min(c, bits.size() - 1)]) - 1;
      p[c] = std::floor(p[c] * levels + (index + 0.5) / (n * n)) / levels;
    }
    return p;
  });
}

Picture night_vision(const Job& job) {
  const Numbers& tint = job.s.numbers("tint");
  return job.each([&](int x, int y) {
    const double r = std::hypot((x + 0.5) / job.in.width - 0.5, (y + 0.5) / job.in.height - 0.5);
    const double light = dot(job.in.at(x, y), job.s.numbers("weights")) * job.s.real("gain");
    return Pixel{tint[0], tint[1], tint[2]} * light *
           (1 - job.s.real("vignette") * smoothstep(0.25, 0.75, r));
  });
}

Picture directional_blur(const Job& job) {
  const int taps = job.s.integer("taps");
  const double angle = job.s.real("angle") * kDegree;
  return job.each([&](int x, int y) {
    Pixel sum{};
    for (int i = 0; i < taps; ++i) {
      const double t = (i / (taps - 1.0) - 0.5) * job.s.real("strength");
      sum = sum + job.sample(job.in, x + 0.5 + std::cos(angle) * t * job.in.width,
                             y + 0.5 - std::sin(angle) * t * job.in.height);
    }
    return sum * (1.0 / taps);
  });
}

Picture convolve(const Job& job) {
  const std::map<std::string, Numbers> named = {{"sharpen", {0, -1, 0, -1, 5, -1, 0, -1, 0}},
                                                {"emboss", {-2, -1, 0, -1, 1, 1, 0, 1, 2}},
                                                {"laplacian", {0, 1, 0, 1, -4, 1, 0, 1, 0}}};
  const Settings& s = job.s;
  Numbers kernel = s.numbers("kernel").empty() ? named.at(s.text("kernel")) : s.numbers("kernel");
  for (double& weight : kernel) weight /= s.real("divisor");
  const int columns = s.is("width", "auto") ? std::sqrt(kernel.size()) : s.real("width");
  Picture out = s.is("separable", "true") ? job.separable(job.in, kernel)
                                          : job.convolved(job.in, kernel, columns);
  for (Pixel& p : out.pixels) p = p + Pixel{1, 1, 1, 1} * s.real("bias");
  return out;
}

Picture sobel(const Job& job) {
  const Picture gx = job.convolved(job.in, {-1, 0, 1, -2, 0, 2, -1, 0, 1}, 3);
  const Picture gy = job.convolved(job.in, {1, 2, 1, 0, 0, 0, -1, -2, -1}, 3);
  return job.each([&](int x, int y) {
    Pixel out{};
    for (int c = 0; c < 3; ++c) {
      const auto source = [&](const Pixel& p) {
        return job.s.is("source", "rgb") ? p[c] : dot(p, job.s.numbers("weights"));
      };
      const double a = source(gx.at(x, y));
      const double b = source(gy.at(x, y));
      out[c] = job.s.is("magnitude", "l2") ? std::hypot(a, b) : std::abs(a) + std::abs(b);
      if (!job.s.is("threshold", "none")) out[c] = out[c] > job.s.real("threshold") ? 1 : 0;
    }
    return out;
  });
}

Picture bloom(const Job& job) {
  const Picture bright = job.pixels([&](Pixel p) {
    return dot(p, job.s.numbers("weights")) > job.s.real("threshold") ? p : Pixel{};
  });
  const Picture glow = job.separable(reduced(bright, job.s.integer("downscale")), job.bell());
  return job.each([&](int x, int y) {
    return job.in.at(x, y) + job.upsampled(glow, x, y) * job.s.real("intensity");
  });
}

Picture pixelate(const Job& job) {
  const int cell = job.s.integer("cell");
  const Picture upright = job.each([&](int x, int y) { return job.in.at(x, job.from_origin(y)); });
  return job.each([&](int x, int y) {
    const int left = x / cell * cell;
    const int top = job.from_origin(y) / cell * cell;
    const int offset = job.s.is("anchor", "center") ? cell : 0;
    if (job.s.is("anchor", "mean")) {
      const int columns = std::min(cell, upright.width - left);
      const int count = columns * std::min(cell, upright.height - top);
      Pixel sum{};
      for (int i = 0; i < count; ++i) sum = sum + upright.at(left + i % columns, top + i / columns);
      return sum * (1.0 / count);
    }
    return job.s.is("filter", "linear")
               ? job.sample(upright, left + offset / 2.0, top + offset / 2.0)
               : job.texel(upright, left + offset / 2, top + offset / 2);
  });
}

struct Lens {
  explicit Lens(const Job& job) {
    const Settings& s = job.s;
    depth = job.each([&](int x, int y) {
      double d = job.depth.at(x, y)[0];
      if (s.is("depth", "reversed")) d = 1 - d;
      if (!s.is("depth", "linear")) {
        d = s.real("near") * s.real("far") / (s.real("far") - d * (s.real("far") - s.real("near")));
      }
      return Pixel{d * s.real("depth-scale")};
    });
    focus =
        s.is("focus", "auto") ? depth.at(depth.width / 2, depth.height / 2)[0] : s.real("focus");
    range = s.is("range", "auto") ? focus : s.real("range");
  }
  double blur(double z) const { return smoothstep(0, range / 2, std::abs(focus - z)); }

  Picture depth;
  double focus;
  double range;
};

Picture blur_buffer(const Job& job, bool check_depth) {
  const Lens lens(job);
  const Picture depth = reduced(lens.depth, 4);
  const Numbers weights = job.bell();
  Picture small = reduced(job.in, 4);
  for (const int dy : {0, 1}) {
    small = make(small.width, small.height, [&](int x, int y) {
      Pixel sum{};
      for (int i = -6; i <= 6; ++i) {
        const int u = x + i * (1 - dy);
        const int v = y + i * dy;
        const bool counts = !check_depth || job.texel(depth, u, v)[0] >= depth.at(x, y)[0];
        sum = sum + (counts ? job.texel(small, u, v) : small.at(x, y)) * weights[i + 6];
      }
      return sum;
    });
  }
  return job.each([&](int x, int y) {
    return mix(job.in.at(x, y), job.upsampled(small, x, y), lens.blur(lens.depth.at(x, y)[0]));
  });
}

Picture disc(const Job& job) {
  const Lens lens(job);
  Numbers offsets = job.s.numbers("offsets");
  const int taps = offsets.empty() ? job.s.integer("taps") : 0;
  for (int i = 0; i < taps; ++i) {
    const double angle = i * 137.508 * kDegree;
    // A polygon's edge is where the farthest-reaching of its sides' normals meets the apothem.
    const int blades = job.s.integer("blades");
    double reach = blades == 0 ? 1 : 0;
    for (int side = 0; side < blades; ++side) {
      const double half = 180 * kDegree / blades;
      reach = std::max(reach, std::cos(angle - (2 * side + 1) * half) / std::cos(half));
    }
    offsets.push_back(std::sqrt((i + 0.5) / taps) / reach * std::cos(angle));
    offsets.push_back(std::sqrt((i + 0.5) / taps) / reach * std::sin(angle));
  }
  const double down = job.s.is("origin", "top-left") ? 1 : -1;
  return job.each([&](int x, int y) {
    const double z = lens.depth.at(x, y)[0];
    const double radius = job.s.real("radius") * lens.blur(z);
    Pixel sum = job.in.at(x, y);
    double total = 1;
    for (size_t i = 0; i < offsets.size(); i += 2) {
      const double u = x + 0.5 + offsets[i] * radius;
      const double v = y + 0.5 + offsets[i + 1] * radius * down;
      const double tap_z = job.sample(lens.depth, u, v)[0];
      const double weight = tap_z > z ? 1 : lens.blur(tap_z);
      sum = sum + job.sample(job.in, u, v) * weight;
      total += weight;
    }
    return sum * (1 / total);
  });
}

Picture apply(const std::string& name, const Job& job) {
  const Settings& s = job.s;
  if (name == "invert") return job.channels([](double v) { return 1 - v; });
  if (name == "grayscale") {
    return job.pixels([&](Pixel p) { return Pixel{1, 1, 1} * dot(p, s.numbers("weights")); });
  }
  if (name == "contrast") {
    return job.channels(
        [&](double v) { return (v - 0.5) * std::max(s.real("amount"), 0.0) + 0.5; });
  }
  if (name == "sepia") {
    return job.pixels([&](Pixel p) {
      return mix(
          p, {dot(p, {.393, .769, .189}), dot(p, {.349, .686, .168}), dot(p, {.272, .534, .131})},
          s.real("amount"));
    });
  }
  if (name == "box-blur") {
    const int taps = 2 * s.integer("radius") + 1;
    return job.separable(job.in, Numbers(taps, 1.0 / taps));
  }
  if (name == "gaussian-blur") return job.separable(job.in, job.bell());
  if (name == "dof-blur-buffer") return blur_buffer(job, false);
  if (name == "dof-depth-check") return blur_buffer(job, true);
  const std::map<std::string, Picture (*)(const Job&)> longer = {
      {"color-matrix", color_matrix},
      {"noir", noir},
      {"tonemap", tonemap},
      {"gamma", gamma},
      {"dither", dither},
      {"night-vision", night_vision},
      {"directional-blur", directional_blur},
      {"convolve", convolve},
      {"sobel", sobel},
      {"bloom", bloom},
      {"pixelate", pixelate},
      {"dof-disc", disc}};
  return longer.at(name)(job);
}

}  // namespace

Picture render(const Chain& chain, const Inputs& inputs) {
  Picture picture = from_image(inputs.color);
  const Picture depth = from_image(inputs.depth);
  for (const auto& [effect, settings] : chain.links()) {
    Picture result = apply(effect->name, {settings, picture, depth});
    for (size_t i = 0; i < result.pixels.size() && !settings.is("alpha", "filter"); ++i) {
      result.pixels[i][3] = settings.is("alpha", "one") ? 1 : picture.pixels[i][3];
    }
    picture = std::move(result);
  }
  return picture;
}

}  // namespace pixref::naive
