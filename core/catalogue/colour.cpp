// Effects in which a pixel depends only on the same pixel of the input.

#include "core/catalogue/groups.h"
#include "core/catalogue/planner.h"
#include "core/error.h"

namespace pixref {
namespace {

Parameter unfiltered_alpha() { return alpha_parameter({"keep", "one"}); }
Parameter any_alpha() { return alpha_parameter({"keep", "filter", "one"}); }

Effect grayscale() {
  return {
      "grayscale",
      Group::colour,
      "Grey from a weighted sum of red, green and blue",
      "dot(rgb, weights)",
      {weights_parameter(), unfiltered_alpha()},
      [](Planner& planner, const Settings& s) {
        planner.finish({.kernel = "grayscale", .uniforms = {{"weights", s.numbers("weights")}}});
      }};
}

Effect invert() {
  return {"invert",
          Group::colour,
          "The photographic negative",
          "1 − rgb",
          {any_alpha()},
          [](Planner& planner, const Settings&) { planner.finish({.kernel = "invert"}); }};
}

Effect sepia() {
  return {
      "sepia",
      Group::colour,
      "The brown of an old photograph",
      "mix(rgb, M·rgb, amount), M = (.393 .769 .189), (.349 .686 .168), (.272 .534 .131)",
      {Parameter::real("amount", "1", 0, 1, "0 leaves the picture as it is"), unfiltered_alpha()},
      [](Planner& planner, const Settings& s) {
        planner.finish({.kernel = "sepia", .uniforms = {{"amount", s.real("amount")}}});
      }};
}

/// Any of the four accepted shapes as four rows of five: R, G, B, A and an offset.
std::vector<double> as_4x5(const std::vector<double>& given) {
  const size_t count = given.size();
  if (count != 9 && count != 12 && count != 16 && count != 20) {
    throw InputError("color-matrix: matrix has {} numbers; give 9, 12, 16 or 20", count);
  }
  const size_t rows = count < 16 ? 3 : 4;
  const size_t columns = count / rows;
  std::vector<double> matrix(20);
  matrix[18] = 1;
  for (size_t i = 0; i < count; ++i) {
    const size_t column = i % columns;
    matrix[i / columns * 5 + (column == rows ? 4 : column)] = given[i];
  }
  return matrix;
}

Effect color_matrix() {
  return {"color-matrix",
          Group::colour,
          "Any linear mix of the channels",
          "M·rgba + offsets",
          {Parameter::real("matrix", "1,0,0,0,1,0,0,0,1", -1e6, 1e6,
                           "row by row: 3×3, 3×3 with an offset ending each row, or 4×4 likewise")
               .list(9, 20),
           // A 3×3 matrix gets the identity's last row, so for it `filter` is the same as `keep`.
           alpha_parameter({"filter", "keep", "one"})},
          [](Planner& planner, const Settings& s) {
            planner.finish(
                {.kernel = "color_matrix", .uniforms = {{"matrix", as_4x5(s.numbers("matrix"))}}});
          }};
}

Effect contrast() {
  return {
      "contrast",
      Group::colour,
      "Pushes values away from mid-grey",
      "(rgb − ½)·max(amount, 0) + ½",
      {Parameter::real("amount", "1.5", -100, 100, "1 leaves the picture as it is"), any_alpha()},
      [](Planner& planner, const Settings& s) {
        planner.finish({.kernel = "contrast", .uniforms = {{"amount", s.real("amount")}}});
      }};
}

Effect noir() {
  return {"noir",
          Group::colour,
          "Hard black and white, in which red objects can keep their colour",
          "g = dot(rgb, weights); mix(g·((g − ½)·max(contrast, 0) + ½)/2, (1, 0, 0), "
          "red·smoothstep(0.2, 0.4, R − max(G, B)))",
          {Parameter::real("contrast", "4", -100, 100, "how hard the tones are"),
           weights_parameter("1/3,1/3,1/3"),
           Parameter::real("red", "0", 0, 1, "how much red objects stand out"), unfiltered_alpha()},
          [](Planner& planner, const Settings& s) {
            planner.finish({.kernel = "noir",
                            .uniforms = {{"contrast", s.real("contrast")},
                                         {"weights", s.numbers("weights")},
                                         {"red", s.real("red")}}});
          }};
}

Effect tonemap() {
  return {"tonemap",
          Group::colour,
          "Fits high dynamic range into 0..1",
          "x = rgb·exposure; x/(1 + x), 1 − exp(−x), or x(2.51x + 0.03)/(x(2.43x + 0.59) + 0.14)",
          {Parameter::choice("operator", {"reinhard", "exponential", "aces"},
                             "the curve; aces is Krzysztof Narkowicz's fit"),
           Parameter::real("exposure", "1", 0, 1e6, "gain before the curve"), any_alpha()},
          [](Planner& planner, const Settings& s) {
            planner.finish({.kernel = "tonemap_" + s.text("operator"),
                            .uniforms = {{"exposure", s.real("exposure")}}});
          }};
}

Effect gamma() {
  return {"gamma",
          Group::colour,
          "Between linear light and display values",
          "max(rgb, 0)^(1/gamma), or the sRGB curve; decode is the inverse",
          {Parameter::real("gamma", "2.2", 0.1, 10, "the exponent").or_words({"srgb"}),
           Parameter::choice("direction", {"encode", "decode"}, "encode brightens"), any_alpha()},
          [](Planner& planner, const Settings& s) {
            if (s.is("gamma", "srgb")) {
              planner.finish({.kernel = "srgb_" + s.text("direction")});
              return;
            }
            const double power =
                s.is("direction", "encode") ? 1 / s.real("gamma") : s.real("gamma");
            planner.finish({.kernel = "gamma", .uniforms = {{"exponent", power}}});
          }};
}

Effect dither() {
  return {"dither",
          Group::colour,
          "Fewer colours, with the banding broken up by a Bayer pattern",
          "L = 2^bits − 1; floor(c·L + (B + ½)/n²)/L, with B the Bayer index",
          {Parameter::choice("matrix", {"4", "2", "8"}, "the side n of the Bayer matrix"),
           Parameter::integer("bits", "5,6,5", 1, 16,
                              "one for all channels, or red, green, blue; alpha takes a fourth, "
                              "or else blue's")
               .list(1, 4),
           origin_parameter(), any_alpha()},
          [](Planner& planner, const Settings& s) {
            std::vector<double> bits = s.numbers("bits");
            if (bits.size() == 2) throw InputError("dither: bits has 2 numbers; give 1, 3 or 4");
            bits.resize(4, double{bits.back()});
            planner.finish({.kernel = "dither",
                            .uniforms = {{"side", std::stod(s.text("matrix"))},
                                         {"bits", bits},
                                         {"from_bottom", planner.from_bottom()}}});
          }};
}

Effect night_vision() {
  return {"night-vision",
          Group::colour,
          "Amplified light in phosphor green, darker towards the corners",
          "dot(rgb, weights)·gain·tint·(1 − vignette·smoothstep(0.25, 0.75, |uv − ½|))",
          {Parameter::real("gain", "2", 0, 100, "how much the light is amplified"),
           Parameter::real("tint", "0.1,1,0.2", 0, 1, "the colour of the phosphor").list(3, 3),
           Parameter::real("vignette", "1", 0, 1, "how dark the corners get"), weights_parameter(),
           unfiltered_alpha()},
          [](Planner& planner, const Settings& s) {
            planner.finish({.kernel = "night_vision",
                            .uniforms = {{"gain", s.real("gain")},
                                         {"tint", s.numbers("tint")},
                                         {"vignette", s.real("vignette")},
                                         {"weights", s.numbers("weights")}}});
          }};
}

}  // namespace

std::vector<Effect> colour_effects() {
  return {invert(), grayscale(), contrast(), sepia(),  color_matrix(),
          noir(),   gamma(),     tonemap(),  dither(), night_vision()};
}

}  // namespace pixref
