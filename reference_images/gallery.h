#pragma once

#include <string>
#include <vector>

#include "core/chain.h"
#include "core/isa.h"

// What reference_images/ and docs/gallery.md hold. Paths are relative to the project's root.
namespace pixref::gallery {

inline constexpr const char* kColorFile = "reference_images/inputs/scene.png";
inline constexpr const char* kDepthFile = "reference_images/inputs/scene-depth.exr";
inline constexpr const char* kPageFile = "docs/gallery.md";

struct Picture {
  Chain chain;
  std::string file;
  std::string caption;
  std::string mesh;  ///< For a chain that draws one.
};

/// At least one for each effect of the catalogue.
std::vector<Picture> pictures();

/// @scene, with its edges smoothed.
Inputs inputs();
Image render(const Picture& picture, const Inputs& inputs, Isa isa);

/// The text of kPageFile.
std::string page();

}  // namespace pixref::gallery
