#pragma once

#include <imgui.h>

#include <optional>
#include <span>
#include <string>

#include "core/image.h"

namespace pixref::app::viewer {

struct Pane {
  std::string caption;
  ImTextureID texture;
};

struct Pixel {
  int x, y;
};

/// Shows pictures of one size, which zoom and pan together.
class Canvas {
 public:
  enum class Layout { side_by_side, swipe };

  struct Input {
    std::optional<Pixel> hovered;
    ImVec2 orbit;  ///< How far the left button dragged, if it was asked to orbit.
  };

  /// Fills `area` from the cursor. A swipe shows the first two panes. The left button pans unless
  /// it `orbits`; the other buttons always do.
  Input draw(std::span<const Pane> panes, Size size, Layout layout, ImVec2 area, bool orbits);
  /// Back to the whole picture.
  void fit();

 private:
  struct Cell;

  ImVec2 corner(const Cell& cell) const;
  void paint(const Pane& pane, const Cell& cell, float left, float right) const;
  void paint_swipe(std::span<const Pane> panes, const Cell& cell);
  Input interact(const Cell& cell, bool orbits);

  ImVec2 picture_;
  float zoom_ = 1;             ///< 1 fits the picture into its cell.
  ImVec2 centre_{0.5F, 0.5F};  ///< The uv in the middle of a cell.
  float split_ = 0.5F;         ///< Of the swipe, across the cell.
};

}  // namespace pixref::app::viewer
