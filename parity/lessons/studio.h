// Renders what a lesson asks for. A recipe is a line of words, each changing the lesson's start:
//   bloom+noir  effects        sigma=3  a setting       @ramps  an input       64x40  its size
//   hdr  keep values above 1   between:rgba8  the format between passes
//   pass:gx  show that pass, or pass:input or pass:depth
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/chain.h"
#include "gpu/device.h"
#include "parity/lessons/lessons.h"
#include "parity/lessons/script.h"

namespace pixref::parity::lessons {

/// What all the lessons of one run share: the user's files, read once, and the OpenGL devices.
class Stock {
 public:
  explicit Stock(Material given);

  /// Empty if there is no OpenGL.
  std::vector<gpu::Device>& devices();
  /// A generated one, or for an empty name the material's.
  const Mesh& mesh(const std::string& name);

  Material material;
  Inputs picture;  ///< Empty unless the material names a file.

 private:
  std::optional<std::vector<gpu::Device>> devices_;
  std::map<std::string, Mesh> meshes_;
};

/// One recipe, drawn on the CPU.
struct Render {
  Chain chain;
  Image image;          ///< The result, or the pass that the recipe names, as stored.
  bool staged = false;  ///< The recipe names its own input.

  const Inputs* inputs = nullptr;  ///< Of an image effect, with `plan`.
  Plan plan;
  const Mesh* mesh = nullptr;  ///< Of a geometry effect, with `shot`.
  Shot shot;
};

class Studio {
 public:
  /// The lesson's own pictures get at most `max_pixels`.
  Studio(Stock& stock, const Script& script, size_t max_pixels);

  /// The user's settings apply, unless the recipe names its own input or conflicts with them.
  Render render(std::string_view recipe = "");
  /// The recipe on other pixels, into a float target.
  Render measure(std::string_view recipe, const Inputs& inputs);

  /// The pixel to magnify. `place` is "0.4,0.6", in fractions of a generated picture, or empty.
  Pixel focus(const Render& render, const std::string& place = "");
  /// What the lesson is drawn from, such as "photo.jpg, reduced to 400x300".
  std::string provenance();
  Stock& stock() { return stock_; }

 private:
  struct Recipe;

  Recipe compose(std::string_view words, bool with_users_settings) const;
  Render draw(std::string_view words, const Inputs* inputs);
  const Inputs& inputs_for(const Recipe& recipe);
  bool uses_picture(const Chain& chain) const;
  Size generated_size() const;

  Stock& stock_;
  const Script& script_;
  size_t max_pixels_;
  std::map<std::string, Inputs> inputs_;
  std::optional<Pixel> liveliest_;
};

/// The start's effects.
std::string effects_of(const Script& script);

/// A change to the text of the built-in shaders.
struct Edit {
  std::string from;
  std::string to;
};

/// Draws the plan with each edit made in every pass that has its text.
Image draw_edited(gpu::Device& device, const Plan& plan, const Inputs& inputs,
                  std::span<const Edit> edits);

}  // namespace pixref::parity::lessons
