#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "parity/lessons/trace.h"

// Each function throws InputError.
namespace pixref::parity::lessons {

/// Pictures are reduced until a lesson is smaller than this.
inline constexpr size_t kMaxLessonBytes = 4'900'000;
/// Of generated pictures. A user's is reduced to about as many pixels.
inline constexpr Size kLessonSize = {400, 250};

/// What lessons are drawn from. Whatever is left empty is generated.
struct Material {
  std::string picture;  ///< A file or an @name.
  std::string depth;
  std::string mesh;
  std::string texture;
  std::optional<Size> size;              ///< Of a generated picture, or of a drawn mesh.
  std::vector<std::string> assignments;  ///< Settings of the lesson's effect.
  std::optional<Pixel> pixel;            ///< The one to magnify and trace.
  Profile profile = profiles().front();
};

/// The effect that a lesson works with: its own, or a topic's example.
std::string effect_of_lesson(std::string_view name);

/// A self-contained HTML page about an effect or a topic. Figures that edit a shader use OpenGL;
/// where there is none, they say so in place of their picture.
std::string build_lesson(std::string_view name, const Material& material = {});

/// Writes NAME.html for every lesson, and index.html, making the folder if need be. Returns how
/// many lessons. Depth of field is shown on @scene if the picture has no depth.
size_t write_course(const std::filesystem::path& folder, const Material& material = {});

}  // namespace pixref::parity::lessons
