// Faults that put pixels in the wrong place.

#include <cmath>

#include "core/formatted.h"
#include "core/text.h"
#include "cpu/pipeline.h"
#include "cpu/render.h"
#include "parity/diagnosis/inquiry.h"

namespace pixref::parity {
namespace {

using Kind = Cause::Kind;

/// Moves the colour and the depth alike.
std::function<Inputs(const Inputs&)> on_inputs(Recipe recipe,
                                               std::function<Size(Size)> resize = std::identity{}) {
  return [recipe = std::move(recipe), resize = std::move(resize)](const Inputs& inputs) {
    const Size size = resize(inputs.color.size());
    Inputs moved = {cook(recipe, as_floats(inputs.color), size)};
    if (inputs.depth.empty()) return moved;
    moved.depth = cpu::convert(cook(recipe, as_floats(inputs.depth), size), Format::r32f);
    return moved;
  };
}

struct Flip {
  bool in_x;
  bool in_y;
  const char* name;

  Rgba operator()(const Image& source, const Exhibit&, int x, int y) const {
    return texel(source, in_x ? source.width() - 1 - x : x, in_y ? source.height() - 1 - y : y);
  }
};

constexpr std::array<Flip, 3> kFlips = {{{false, true, "flipped vertically"},
                                         {true, false, "flipped horizontally"},
                                         {true, true, "turned by 180 degrees"}}};

/// Each pixel takes a bilinear sample (dx, dy) texels away.
Recipe sampled_at(double dx, double dy) {
  const int whole_x = static_cast<int>(std::floor(std::clamp(dx, -1e4, 1e4)));
  const int whole_y = static_cast<int>(std::floor(std::clamp(dy, -1e4, 1e4)));
  const auto fx = static_cast<float>(dx - whole_x);
  const auto fy = static_cast<float>(dy - whole_y);
  return [=](const Image& source, const Exhibit&, int x, int y) {
    Rgba sum{};
    for (int corner = 0; corner < 4; ++corner) {
      const float weight = (corner % 2 == 0 ? 1 - fx : fx) * (corner < 2 ? 1 - fy : fy);
      if (weight == 0) continue;
      const Rgba value = texel(source, x + whole_x + corner % 2, y + whole_y + corner / 2);
      for (int c = 0; c < 4; ++c) sum[c] += weight * value[c];
    }
    return sum;
  };
}

std::string shift_text(double dx, double dy) {
  std::vector<std::string> parts;
  if (dx != 0) parts.push_back(formatted("{:.5g} {}", std::abs(dx), dx > 0 ? "left" : "right"));
  if (dy != 0) parts.push_back(formatted("{:.5g} {}", std::abs(dy), dy > 0 ? "up" : "down"));
  if (parts.empty()) return "the picture is shifted by a small fraction of a texel";
  return formatted("the picture is shifted by {}, in texels", join(parts, " and "));
}

Hypothesis shifted_output(const Numbers& by) {
  return {.kind = Kind::shift,
          .text = shift_text(by[0], by[1]),
          .after = sampled_at(by[0], by[1]),
          .approximate = true};
}

Hypothesis shifted_input(const Numbers& by) {
  return {.kind = Kind::shift,
          .text = shift_text(by[0], by[1]),
          .before = on_inputs(sampled_at(by[0], by[1])),
          .approximate = true};
}

/// The best of the shifts within `reach` steps of `centre`.
Numbers best_shift(const Inquiry& inquiry, Hypothesis (*make)(const Numbers&),
                   const Numbers& centre, int reach, double step) {
  Numbers best = centre;
  double least = inquiry.residual(make(centre));
  for (int j = -reach; j <= reach; ++j) {
    for (int i = -reach; i <= reach; ++i) {
      const Numbers tried = {centre[0] + i * step, centre[1] + j * step};
      const double found = tried == centre ? least : inquiry.residual(make(tried));
      if (found < least) best = tried;
      least = std::min(least, found);
    }
  }
  return best;
}

/// The effect with another edge mode: on a padded input, cropped again.
Hypothesis with_edge(Edge edge, std::string_view name) {
  constexpr int kPadding = 32;
  const Recipe pad = [=](const Image& source, const Exhibit&, int padded_x, int padded_y) {
    const int x = cpu::wrapped(padded_x - kPadding, source.width(), edge);
    const int y = cpu::wrapped(padded_y - kPadding, source.height(), edge);
    return std::min(x, y) < 0 ? Rgba{} : texel(source, x, y);
  };
  const auto larger = [](Size size) {
    return Size{size.width + 2 * kPadding, size.height + 2 * kPadding};
  };
  return {Kind::border,
          formatted("the borders match edge={}", name),
          on_inputs(pad, larger),
          {},
          sampled_at(kPadding, kPadding)};
}

}  // namespace

bool try_flips(Inquiry& inquiry) {
  return std::ranges::any_of(kFlips, [&](const Flip& flip) {
    return inquiry.proves({Kind::flip, formatted("the picture is {}", flip.name), {}, {}, flip}) ||
           inquiry.proves({Kind::flip, formatted("the input is {}", flip.name), on_inputs(flip)});
  });
}

bool try_shift(Inquiry& inquiry) {
  // Noise gives no hint from more than a texel away, so the search starts on a grid.
  const Numbers whole = best_shift(inquiry, shifted_output, {0, 0}, 4, 1);
  for (const auto make : {shifted_output, shifted_input}) {
    const Numbers near =
        best_shift(inquiry, make, best_shift(inquiry, make, whole, 1, 0.5), 1, 0.1);
    if (!(inquiry.residual(make(near)) < 1)) continue;
    if (inquiry.proves(make(near)) || inquiry.proves_fitted(near, make)) return true;
  }
  return false;
}

bool try_reorientation(Inquiry& inquiry) {
  const auto turned = [](Size size) { return Size{size.height, size.width}; };
  std::vector<Hypothesis> list;
  for (const bool y_is_up : {false, true}) {
    const Recipe transposed = [y_is_up](const Image& source, const Exhibit&, int x, int y) {
      return y_is_up ? texel(source, source.width() - 1 - y, source.height() - 1 - x)
                     : texel(source, y, x);
    };
    list.push_back({Kind::transpose,
                    "the kernel or pattern is transposed: x and y change places",
                    on_inputs(transposed, turned),
                    {},
                    transposed});
  }
  for (const Flip& flip : kFlips) {
    list.push_back({Kind::flip,
                    formatted("the kernel or pattern is {}", flip.name),
                    on_inputs(flip),
                    {},
                    flip});
  }
  return std::ranges::any_of(list, [&](const Hypothesis& fault) { return inquiry.proves(fault); });
}

bool try_edge_modes(Inquiry& inquiry) {
  return inquiry.proves(with_edge(Edge::clamp, "clamp")) ||
         inquiry.proves(with_edge(Edge::repeat, "repeat")) ||
         inquiry.proves(with_edge(Edge::mirror, "mirror")) ||
         inquiry.proves(with_edge(Edge::zero, "zero"));
}

bool try_texel_boundary(Inquiry& inquiry) {
  for (const int dy : {-1, 1}) {
    for (const int dx : {-1, 1}) {
      const Recipe likeliest = [=](const Image& source, const Exhibit& exhibit, int x, int y) {
        const Rgba got = texel(exhibit.actual, x, y);
        const auto distance = [&](const Rgba& value) {
          return std::abs(value[0] - got[0]) + std::abs(value[1] - got[1]) +
                 std::abs(value[2] - got[2]);
        };
        return std::ranges::min({texel(source, x, y), texel(source, x + dx, y),
                                 texel(source, x, y + dy), texel(source, x + dx, y + dy)},
                                {}, distance);
      };
      // Any fault that moves an edge by a pixel looks like this too.
      inquiry.proves({.kind = Kind::texel_boundary,
                      .text = "pixels take a neighbour's value, as when nearest sampling falls on "
                              "the boundary between texels",
                      .after = likeliest,
                      .provable = false});
    }
  }
  return false;
}

}  // namespace pixref::parity
