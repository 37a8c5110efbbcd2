#define IMGUI_DEFINE_MATH_OPERATORS
#include "app/viewer/canvas.h"

#include <imgui_internal.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace pixref::app::viewer {
namespace {

constexpr float kGap = 8;
constexpr float kZoomPerNotch = 1.4F;
constexpr float kLargestPixel = 96;

float scale_to_fit(ImVec2 picture, ImVec2 room) {
  return std::min(room.x / picture.x, room.y / picture.y);
}

}  // namespace

/// Where one picture goes, under its caption.
struct Canvas::Cell {
  ImRect box;
  float scale;  ///< Screen pixels for each of the picture's.
};

void Canvas::fit() {
  zoom_ = 1;
  centre_ = {0.5F, 0.5F};
}

ImVec2 Canvas::corner(const Cell& cell) const {
  return ImFloor(cell.box.GetCenter() - centre_ * picture_ * cell.scale);
}

/// Draws the part of the pane that lies between two shares of the cell's width.
void Canvas::paint(const Pane& pane, const Cell& cell, float left, float right) const {
  ImDrawList& list = *ImGui::GetWindowDrawList();
  const ImRect& box = cell.box;
  const ImVec2 from = {std::lerp(box.Min.x, box.Max.x, left), box.Min.y};
  list.PushClipRect(from, {std::lerp(box.Min.x, box.Max.x, right), box.Max.y}, true);
  list.AddImage(pane.texture, corner(cell), corner(cell) + picture_ * cell.scale);
  list.PopClipRect();

  const float width = ImGui::CalcTextSize(pane.caption.c_str()).x;
  const ImVec2 at = {left > 0 ? box.Max.x - width : box.Min.x,
                     box.Min.y - ImGui::GetTextLineHeightWithSpacing() + 2};
  list.PushClipRect({box.Min.x, at.y}, box.Max, true);
  list.AddText(ImFloor(at), ImGui::GetColorU32(ImGuiCol_Text), pane.caption.c_str());
  list.PopClipRect();
}

void Canvas::paint_swipe(std::span<const Pane> panes, const Cell& cell) {
  paint(panes[0], cell, 0, split_);
  paint(panes[1], cell, split_, 1);
  const ImRect& box = cell.box;
  const float x = std::floor(std::lerp(box.Min.x, box.Max.x, split_));
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddLine({x, box.Min.y}, {x, box.Max.y}, IM_COL32_WHITE);
  list.AddCircleFilled({x, box.GetCenter().y}, kGap, IM_COL32_WHITE);

  ImGui::SetCursorScreenPos({x - kGap, box.Min.y});
  ImGui::InvisibleButton("split", {2 * kGap, box.GetHeight()});
  if (ImGui::IsItemHovered() || ImGui::IsItemActive())
    ImGui::SetMouseCursor(ImGuiMouseCursor_ResizeEW);
  if (ImGui::IsItemActive()) {
    split_ = std::clamp((ImGui::GetIO().MousePos.x - box.Min.x) / box.GetWidth(), 0.01F, 0.99F);
  }
}

Canvas::Input Canvas::interact(const Cell& cell, bool orbits) {
  const ImGuiIO& io = ImGui::GetIO();
  ImGui::SetCursorScreenPos(cell.box.Min);
  ImGui::InvisibleButton("picture", cell.box.GetSize(), ImGuiButtonFlags_MouseButtonMask_);
  Input input;
  if (ImGui::IsItemActive() && !ImGui::IsItemActivated()) {
    if (orbits && io.MouseDown[ImGuiMouseButton_Left]) {
      input.orbit = io.MouseDelta;
    } else {
      centre_ -= io.MouseDelta / (picture_ * cell.scale);
    }
  } else if (ImGui::IsItemHovered()) {
    const ImVec2 at = (io.MousePos - corner(cell)) / cell.scale;
    if (ImRect({0, 0}, picture_).Contains(at)) {
      input.hovered = {static_cast<int>(at.x), static_cast<int>(at.y)};
    }
    // The point under the mouse stays where it is.
    const float most = std::max(1.0F, zoom_ * kLargestPixel / cell.scale);
    const float zoom = std::clamp(zoom_ * std::pow(kZoomPerNotch, io.MouseWheel), 1.0F, most);
    centre_ += (at / picture_ - centre_) * (1 - zoom_ / zoom);
    zoom_ = zoom;
    if (ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) fit();
  }
  return input;
}

Canvas::Input Canvas::draw(std::span<const Pane> panes, Size size, Layout layout, ImVec2 area,
                           bool orbits) {
  picture_ = ImVec2(size.width, size.height);
  const int count = layout == Layout::swipe ? 1 : static_cast<int>(panes.size());
  const ImVec2 margin = {kGap, ImGui::GetTextLineHeightWithSpacing() + kGap};
  const auto grid = [&](int columns) { return ImVec2(columns, std::ceil(1.0F * count / columns)); };
  const auto room = [&](int columns) { return ImMax(area / grid(columns) - margin, {8, 8}); };
  int columns = 1;
  for (int more = 2; more <= count; ++more) {
    if (scale_to_fit(picture_, room(more)) >= scale_to_fit(picture_, room(columns))) columns = more;
  }
  const float scale = scale_to_fit(picture_, room(columns)) * zoom_;
  const ImVec2 extent =
      ImMax(ImFloor(ImMin(room(columns), picture_ * scale) + ImVec2(0.5F, 0.5F)), {1, 1});
  const ImVec2 half_seen = ImMin(extent / (picture_ * scale * 2), {0.5F, 0.5F});
  centre_ = ImClamp(centre_, half_seen, ImVec2(1, 1) - half_seen);

  const ImVec2 origin = ImGui::GetCursorScreenPos();
  const ImVec2 first =
      origin + (area - (extent + margin) * grid(columns)) / 2 + ImVec2(0, margin.y - kGap);
  std::vector<Cell> cells;
  Input input;
  for (int i = 0; i < count; ++i) {
    const ImVec2 at =
        ImFloor(first + (extent + margin) * ImVec2(i % columns, std::floor(1.0F * i / columns)));
    const Cell& cell = cells.emplace_back(ImRect(at, at + extent), scale);
    layout == Layout::swipe ? paint_swipe(panes, cell) : paint(panes[i], cell, 0, 1);
    ImGui::PushID(i);
    const Input own = interact(cell, orbits);
    ImGui::PopID();
    if (own.hovered) input.hovered = own.hovered;
    input.orbit += own.orbit;
  }
  for (const Cell& cell : cells) {
    if (!input.hovered) break;
    const ImVec2 at = corner(cell) + ImVec2(input.hovered->x, input.hovered->y) * scale;
    ImRect mark(at - ImVec2(1, 1), at + ImVec2(scale + 1, scale + 1));
    mark.ClipWithFull(cell.box);
    ImGui::GetWindowDrawList()->AddRect(mark.Min, mark.Max, IM_COL32(255, 255, 255, 220));
  }
  ImGui::SetCursorScreenPos({origin.x, origin.y + area.y});
  return input;
}

}  // namespace pixref::app::viewer
