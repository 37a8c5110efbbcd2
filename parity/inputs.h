#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/image.h"

namespace pixref::parity {

/// The values that an input may hold: 0..1, anything from 0 up, or negative ones too.
enum class Range { unit, hdr, any };

struct GeneratedInput {
  std::string_view name;  ///< With its @.
  std::string_view purpose;
  Size size;  ///< Unless another is asked for.
  Range range = Range::unit;
  bool opaque = true;
  Rgba (*pixel)(int x, int y, Size size) = nullptr;  ///< Null for @scene, which is a mesh.
};

/// Pictures that expose faults, in the order in which a check uses them.
std::vector<GeneratedInput> generated_inputs();
inline bool is_generated(std::string_view name) { return name.starts_with('@'); }

/// Which inputs the user asked for.
struct InputChoice {
  std::vector<std::string> names;  ///< Files and @names. Empty for the generated ones.
  std::string depth;               ///< A file that goes with each of them, or empty.
  std::optional<Size> size;        ///< Of those that are generated.

  /// `names`, or else the generated inputs that stay within `range`. Throws InputError for a size
  /// or a depth file that nothing would use.
  std::vector<std::string> resolve(Range range, bool opaque_only = false) const;
};

/// A file as it is stored, or a generated picture in rgba32f. Those that are generated have depth.
/// Under Range::unit the lamps of @scene are clamped to 1. Throws InputError.
Inputs load_input(const std::string& name, const InputChoice& choice = {},
                  Range range = Range::hdr);

/// The input `name` as it is fed to a target of that format. An rgba32f target gets floats, which
/// drivers filter more exactly, and an srgb8 target takes 8-bit pixels to be sRGB. A generated
/// picture gets the target's format if that can hold it.
Inputs adapted(Inputs inputs, std::string_view name, Format target);

}  // namespace pixref::parity
