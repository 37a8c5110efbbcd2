// Effects in which a pixel depends on the texels round it.

#include <cmath>

#include "core/catalogue/groups.h"
#include "core/catalogue/planner.h"
#include "core/error.h"

namespace pixref {
namespace {

constexpr int kMaxRadius = 1024;
constexpr int kMaxKernel = 225;

Parameter axis_parameter() {
  return Parameter::choice("axis", {"both", "x", "y"}, "which way to filter");
}
Parameter sigma_parameter() {
  return Parameter::real("sigma", "2", 0.01, 256, "the bell's standard deviation, in texels");
}
Parameter radius_parameter() {
  return Parameter::integer("radius", "auto", 0, kMaxRadius,
                            "taps each side; auto is ceil(3·sigma)")
      .or_words({"auto"});
}
Parameter filtered_alpha() { return alpha_parameter({"filter", "keep", "one"}); }

/// Calls `make(horizontal)` for the pass along each axis that the settings ask for.
template <class Make>
void add_axes(Planner& planner, const Settings& s, Make make) {
  Source source = planner.input();
  for (const bool horizontal : {true, false}) {
    if (s.is("axis", horizontal ? "y" : "x")) continue;
    Pass pass = make(horizontal);
    pass.name = horizontal ? "horizontal" : "vertical";
    pass.inputs = {source};
    source = planner.finish(std::move(pass));
  }
}

Pass gaussian_pass(const Settings& s, bool horizontal) {
  const double sigma = s.real("sigma");
  return {.kernel = "gaussian",
          .uniforms = {{"sigma", sigma},
                       {"radius", s.is("radius", "auto") ? std::ceil(3 * sigma) : s.real("radius")},
                       {"direction", along(horizontal)}}};
}

Pass convolve_pass(const std::vector<double>& kernel, double columns, double divisor = 1,
                   double bias = 0) {
  return {.kernel = "convolve",
          .uniforms = {{"kernel", kernel},
                       {"columns", columns},
                       {"rows", static_cast<double>(kernel.size()) / columns},
                       {"divisor", divisor},
                       {"bias", bias}}};
}

Effect box_blur() {
  return {"box-blur",
          Group::neighbourhood,
          "The mean of a square of texels",
          "mean of the (2·radius + 1)² texels, centre included",
          {Parameter::integer("radius", "1", 0, kMaxRadius, "texels each side"), axis_parameter(),
           edge_parameter(), filtered_alpha()},
          [](Planner& planner, const Settings& s) {
            add_axes(planner, s, [&](bool horizontal) {
              return Pass{
                  .kernel = "box",
                  .uniforms = {{"radius", s.real("radius")}, {"direction", along(horizontal)}}};
            });
          }};
}

Effect directional_blur() {
  return {"directional-blur",
          Group::neighbourhood,
          "A smear along one direction: the drunk blur",
          "mean of bilinear samples at uv + (cos, sin)·(i/(taps − 1) − ½)·strength",
          {Parameter::real("strength", "0.03", -1, 1, "the smear's length, in uv units"),
           Parameter::integer("taps", "10", 2, 256, "how many samples"),
           Parameter::real("angle", "90", -360, 360, "degrees anticlockwise on screen"),
           edge_parameter(), filtered_alpha()},
          [](Planner& planner, const Settings& s) {
            // The direction is worked out here because a GPU's sine may be off by 0.0008.
            const double angle = s.real("angle") * std::acos(-1.0) / 180;
            const std::vector<double> direction = {std::cos(angle), -std::sin(angle)};
            planner.finish({.kernel = "directional_blur",
                            .uniforms = {{"strength", s.real("strength")},
                                         {"taps", s.real("taps")},
                                         {"direction", direction}}});
          }};
}

Effect gaussian_blur() {
  return {
      "gaussian-blur",
      Group::neighbourhood,
      "A smooth blur, one axis at a time",
      "weights exp(−i²/2σ²), normalised; a horizontal pass, then a vertical one",
      {sigma_parameter(), radius_parameter(), axis_parameter(), edge_parameter(), filtered_alpha()},
      [](Planner& planner, const Settings& s) {
        add_axes(planner, s, [&](bool horizontal) { return gaussian_pass(s, horizontal); });
      }};
}

std::vector<double> kernel_of(const Settings& s) {
  if (s.is("kernel", "sharpen")) return {0, -1, 0, -1, 5, -1, 0, -1, 0};
  if (s.is("kernel", "emboss")) return {-2, -1, 0, -1, 1, 1, 0, 1, 2};
  if (s.is("kernel", "laplacian")) return {0, 1, 0, 1, -4, 1, 0, 1, 0};
  return s.numbers("kernel");
}

void plan_convolve(Planner& planner, const Settings& s) {
  const std::vector<double> kernel = kernel_of(s);
  const int count = static_cast<int>(kernel.size());
  const double divisor = s.real("divisor");
  if (std::abs(divisor) < 1e-9) throw InputError("convolve: divisor must not be 0");

  if (s.is("separable", "true")) {
    if (s.numbers("kernel").empty() || !s.is("width", "auto")) {
      throw InputError("convolve: separable=true takes one row of numbers as kernel, and no width");
    }
    add_axes(planner, s, [&](bool horizontal) {
      const bool last = !horizontal || s.is("axis", "x");
      return convolve_pass(kernel, horizontal ? count : 1, divisor, last ? s.real("bias") : 0);
    });
    return;
  }
  if (!s.is("axis", "both")) throw InputError("convolve: axis needs separable=true");
  const bool square = s.is("width", "auto");
  const int width = square ? static_cast<int>(std::sqrt(count)) : s.integer("width");
  if (square && width * width != count) {
    throw InputError("convolve: {} numbers make no square; give width, or separable=true", count);
  }
  if (count % width != 0) {
    throw InputError("convolve: {} numbers do not fill rows of width {}", count, width);
  }
  planner.finish(convolve_pass(kernel, width, divisor, s.real("bias")));
}

Effect convolve() {
  return {"convolve",
          Group::neighbourhood,
          "Any weighted sum of nearby texels: sharpen, emboss, your own",
          "Σ kernel·texel / divisor + bias; the kernel is not flipped",
          {Parameter::real("kernel", "sharpen", -1e6, 1e6,
                           "row by row from the top; the centre is at index floor(size/2)")
               .list(1, kMaxKernel)
               .or_words({"sharpen", "emboss", "laplacian"}),
           Parameter::integer("width", "auto", 1, kMaxKernel, "numbers in a row; auto is square")
               .or_words({"auto"}),
           Parameter::choice("separable", {"false", "true"},
                             "a 1-D kernel along axis; each pass divides, the last adds the bias"),
           axis_parameter(), Parameter::real("divisor", "1", -1e9, 1e9, "divides the sum"),
           Parameter::real("bias", "0", -1e6, 1e6, "is added to it"), edge_parameter(),
           alpha_parameter({"keep", "filter", "one"})},
          plan_convolve};
}

void plan_sobel(Planner& planner, const Settings& s) {
  Source source = planner.input();
  if (s.is("source", "luma")) {
    source = planner.add({.name = "luma",
                          .kernel = "grayscale",
                          .uniforms = {{"weights", s.numbers("weights")}},
                          .alpha = Alpha::one});
  }
  const auto gradient = [&](const char* name, const std::vector<double>& kernel) {
    Pass pass = convolve_pass(kernel, 3);
    pass.name = name;
    pass.inputs = {source};
    pass.alpha = Alpha::one;
    return planner.add(std::move(pass));
  };
  const Source gx = gradient("gx", {-1, 0, 1, -2, 0, 2, -1, 0, 1});
  const Source gy = gradient("gy", {-1, -2, -1, 0, 0, 0, 1, 2, 1});
  const bool binary = !s.is("threshold", "none");
  planner.finish({.name = "magnitude",
                  .kernel = "sobel",
                  .inputs = {planner.input(), gx, gy},
                  .uniforms = {{"euclidean", s.is("magnitude", "l2")},
                               {"binary", binary},
                               {"threshold", binary ? s.real("threshold") : 0}}});
}

Effect sobel() {
  return {"sobel",
          Group::neighbourhood,
          "Finds edges from the gradient",
          "gx, gy with weights 1 2 1; white where the magnitude exceeds the threshold",
          {Parameter::real("threshold", "0.4", 0, 1e6, "none gives the magnitude itself")
               .or_words({"none"}),
           Parameter::choice("magnitude", {"l1", "l2"}, "|gx| + |gy|, or √(gx² + gy²)"),
           Parameter::choice("source", {"luma", "rgb"}, "rgb treats each channel apart"),
           weights_parameter(), edge_parameter(), alpha_parameter({"keep", "one"})},
          plan_sobel};
}

void plan_bloom(Planner& planner, const Settings& s) {
  Source glow = planner.add(
      {.name = "bright",
       .kernel = "bright",
       .uniforms = {{"threshold", s.real("threshold")}, {"weights", s.numbers("weights")}},
       .alpha = Alpha::one});
  if (s.integer("downscale") > 1) {
    glow = planner.downsample("downsample", glow, s.integer("downscale"));
  }
  for (const bool horizontal : {true, false}) {
    Pass pass = gaussian_pass(s, horizontal);
    pass.name = horizontal ? "horizontal" : "vertical";
    pass.inputs = {glow};
    pass.alpha = Alpha::one;
    glow = planner.add(std::move(pass));
  }
  planner.finish({.name = "combine",
                  .kernel = "add_glow",
                  .inputs = {planner.input(), glow},
                  .uniforms = {{"intensity", s.real("intensity")}}});
}

Effect bloom() {
  return {"bloom",
          Group::neighbourhood,
          "Bright areas glow",
          "bright = rgb where luma > threshold, else 0; input + intensity·gaussian(bright)",
          {Parameter::real("threshold", "0.8", 0, 1e6, "the luma above which a pixel glows"),
           sigma_parameter(), radius_parameter(),
           Parameter::real("intensity", "1", 0, 1000, "how much glow is added"),
           Parameter::integer("downscale", "1", 1, 64, "blur at this fraction of the size"),
           weights_parameter(), edge_parameter(), alpha_parameter({"keep", "one"})},
          plan_bloom};
}

void plan_pixelate(Planner& planner, const Settings& s) {
  Pass pass = {.uniforms = {{"cell", s.real("cell")}, {"from_bottom", planner.from_bottom()}}};
  if (s.is("anchor", "mean")) {
    Pass means = pass;
    means.name = "means";
    means.kernel = "cell_mean";
    means.size = planner.reduced(s.integer("cell"));
    // One pixel would loop over a whole large cell, and llvmpipe ends loops after 65,535 turns.
    if (s.integer("cell") > 128) {
      Pass rows = means;
      rows.name = "row-means";
      rows.size.height = planner.size().height;
      means.inputs = {planner.add(std::move(rows))};
    }
    pass.name = "expand";
    pass.kernel = "cell_expand";
    pass.inputs = {planner.input(), planner.add(std::move(means))};
  } else {
    pass.kernel = "pixelate";
    pass.uniforms.emplace("anchor", s.is("anchor", "center") ? 0.5 : 0);
    pass.uniforms.emplace("bilinear", s.is("filter", "linear"));
  }
  planner.finish(std::move(pass));
}

Effect pixelate() {
  return {"pixelate",
          Group::neighbourhood,
          "Large square pixels",
          "each cell takes one texel, one bilinear sample, or its mean",
          {Parameter::integer("cell", "8", 1, 1024, "the side of a cell, in pixels"),
           Parameter::choice("anchor", {"center", "corner", "mean"},
                             "the texel at floor(cell/2), the first, or the mean of those inside "
                             "the picture"),
           Parameter::choice("filter", {"nearest", "linear"},
                             "linear samples the exact centre or corner"),
           origin_parameter(), filtered_alpha()},
          plan_pixelate};
}

}  // namespace

std::vector<Effect> neighbourhood_effects() {
  return {pixelate(), box_blur(), gaussian_blur(), directional_blur(),
          convolve(), sobel(),    bloom()};
}

}  // namespace pixref
