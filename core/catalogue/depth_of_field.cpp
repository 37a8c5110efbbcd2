// Three ways to blur what is out of focus, from colour and view depth.

#include <cmath>
#include <numbers>

#include "core/catalogue/groups.h"
#include "core/catalogue/planner.h"
#include "core/error.h"

namespace pixref {
namespace {

constexpr int kReduction = 4;
constexpr int kMaxDiscTaps = 64;

std::vector<Parameter> with_lens_parameters(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.begin(),
      {Parameter::real("focus", "auto", 0, 1e9, "the sharp depth; auto is that of the centre pixel")
           .or_words({"auto"}),
       Parameter::real("range", "auto", 1e-9, 1e9,
                       "blur is full at range/2 from the focus; auto is the focus depth")
           .or_words({"auto"})});
  parameters.insert(
      parameters.end(),
      {Parameter::real("depth-scale", "1", 1e-9, 1e9, "multiplies the depth as stored"),
       Parameter::choice("depth", {"linear", "hardware", "reversed"},
                         "what is stored: view depth, or a depth buffer's 0..1 or 1..0"),
       Parameter::real("near", "0.1", 1e-9, 1e9, "the near plane of a depth buffer"),
       Parameter::real("far", "100", 1e-9, 1e9, "its far plane"),
       alpha_parameter({"filter", "keep", "one"})});
  return parameters;
}

/// Linear depth, and the `focus` and `range` uniforms in its units.
struct Lens {
  Source depth = kDepthInput;
  decltype(Pass::uniforms) uniforms;
};

Lens plan_lens(Planner& planner, const Settings& s) {
  Lens lens;
  double centre = planner.inputs().depth.at(planner.size().width / 2, planner.size().height / 2)[0];
  if (s.is("depth", "linear")) {
    if (s.given("near") || s.given("far")) {
      throw InputError(
          "near and far describe a depth buffer; add depth=hardware or depth=reversed");
    }
  } else {
    if (!s.given("near") || !s.given("far") || s.real("near") >= s.real("far")) {
      throw InputError("depth={} needs near and far, with near below far", s.text("depth"));
    }
    const bool reversed = s.is("depth", "reversed");
    const double at_zero = s.real(reversed ? "far" : "near");
    const double at_one = s.real(reversed ? "near" : "far");
    lens.depth = planner.add({.name = "linear-depth",
                              .kernel = "linear_depth",
                              .inputs = {kDepthInput},
                              .uniforms = {{"at_zero", at_zero}, {"at_one", at_one}}});
    centre = 1 / std::lerp(1 / at_zero, 1 / at_one, centre);
  }

  const double scale = s.real("depth-scale");
  const double focus = s.is("focus", "auto") ? centre : s.real("focus") / scale;
  if (!std::isfinite(focus)) {
    throw InputError("the depth at the picture's centre is not a finite number; give focus");
  }
  const double automatic_range = focus > 0 ? focus : 1;
  lens.uniforms = {{"focus", focus},
                   {"range", s.is("range", "auto") ? automatic_range : s.real("range") / scale}};
  return lens;
}

void plan_blur_buffer(Planner& planner, const Settings& s, bool check_depth) {
  const Lens lens = plan_lens(planner, s);
  Source blurred = planner.downsample("downsample", planner.input(), kReduction);
  const Source small_depth =
      check_depth ? planner.downsample("downsample-depth", lens.depth, kReduction) : 0;
  for (const bool horizontal : {true, false}) {
    blurred = planner.add(
        {.name = horizontal ? "horizontal" : "vertical",
         .kernel = check_depth ? "depth_checked_gaussian" : "gaussian",
         .inputs = check_depth ? std::vector{blurred, small_depth} : std::vector{blurred},
         .uniforms = {
             {"sigma", s.real("sigma")}, {"radius", 6}, {"direction", along(horizontal)}}});
  }
  planner.finish({.name = "combine",
                  .kernel = "dof_mix",
                  .inputs = {planner.input(), blurred, lens.depth},
                  .uniforms = lens.uniforms});
}

std::vector<Parameter> blur_buffer_parameters() {
  return with_lens_parameters(
      {Parameter::real("sigma", "2.5", 0.01, 256, "of the 13-tap Gaussian, in reduced texels")});
}

/// The taps as x,y pairs on the unit disc, with y down: Vogel's spiral, squeezed into a polygon
/// with a corner on the x axis if the aperture has blades. Engines too hand such a table to the
/// GPU.
std::vector<double> disc_offsets(const Settings& s, bool y_is_up) {
  const int blades = s.integer("blades");
  if (blades == 1 || blades == 2) throw InputError("dof-disc: blades must be 0, or 3 to 12");
  std::vector<double> offsets = s.numbers("offsets");
  if (offsets.size() % 2 != 0) throw InputError("dof-disc: offsets must be x,y pairs");
  if (!offsets.empty() && (s.given("taps") || blades != 0)) {
    throw InputError("dof-disc: offsets replaces taps and blades; give one or the other");
  }
  const int taps = offsets.empty() ? s.integer("taps") : 0;
  for (int i = 0; i < taps; ++i) {
    const double angle = i * 137.508 * std::numbers::pi / 180;
    double radius = std::sqrt((i + 0.5) / taps);
    if (blades > 0) {
      const double half = std::numbers::pi / blades;
      radius *= std::cos(half) / std::cos(std::fmod(angle, 2 * half) - half);
    }
    offsets.insert(offsets.end(), {radius * std::cos(angle), radius * std::sin(angle)});
  }
  for (size_t y = 1; y < offsets.size() && y_is_up; y += 2) offsets[y] = -offsets[y];
  return offsets;
}

void plan_disc(Planner& planner, const Settings& s) {
  Lens lens = plan_lens(planner, s);
  const std::vector<double> offsets = disc_offsets(s, planner.from_bottom());
  lens.uniforms.emplace("radius", s.real("radius"));
  lens.uniforms.emplace("taps", static_cast<double>(offsets.size()) / 2);
  lens.uniforms.emplace("offsets", offsets);
  planner.finish({.name = "gather",
                  .kernel = "dof_disc",
                  .inputs = {planner.input(), lens.depth},
                  .uniforms = lens.uniforms});
}

}  // namespace

std::vector<Effect> depth_of_field_effects() {
  return {
      {"dof-blur-buffer", Group::depth_of_field,
       "Fades to a blurred copy; leaves a halo round sharp foreground",
       "b = smoothstep(0, range/2, |focus − depth|); mix(sharp, gaussian(4×4 means), b)",
       blur_buffer_parameters(),
       [](Planner& planner, const Settings& s) { plan_blur_buffer(planner, s, false); }},
      {"dof-depth-check", Group::depth_of_field,
       "The same without the halo: nearer texels stay out of the blur",
       "as dof-blur-buffer, but a tap nearer than the centre gives its weight to the centre",
       blur_buffer_parameters(),
       [](Planner& planner, const Settings& s) { plan_blur_buffer(planner, s, true); }},
      {"dof-disc", Group::depth_of_field,
       "Gathers a disc whose size follows the blur, as a lens does",
       "weighted mean of the centre and taps on a disc of radius·b; a tap weighs 1 if it is "
       "farther than the centre, otherwise its own b",
       with_lens_parameters(
           {Parameter::real("radius", "5", 0, 64, "of the disc at full blur, in pixels"),
            Parameter::integer("taps", "12", 1, kMaxDiscTaps, "samples on the disc"),
            Parameter::integer("blades", "0", 0, 12, "0 for a round aperture, or 3 to 12 sides"),
            Parameter::real("offsets", "auto", -2, 2,
                            "x,y pairs on the unit disc, y away from origin; auto is a spiral")
                .list(2, 2 * kMaxDiscTaps)
                .or_words({"auto"}),
            origin_parameter()}),
       plan_disc},
  };
}

}  // namespace pixref
