// The pieces that figures are made of. Each function returns HTML.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "parity/lessons/markup.h"
#include "parity/lessons/studio.h"

namespace pixref::parity::lessons {

/// A rectangle of pixels, which may reach past a picture's border.
struct Window {
  Pixel corner;
  Size size;

  /// One with `centre` in its middle, moved and cut to lie inside a picture of size `within`.
  static Window round(Pixel centre, Size size, Size within);
  /// The part of `image` in it. What lies beyond the border is transparent.
  Image cut(const Image& image) const;
};

/// An image as an rgba8 one that a screen can show.
struct Shown {
  /// Depth becomes shades of grey, and with `is_signed` zero becomes mid-grey.
  explicit Shown(const Image& stored, bool is_signed = false);

  Image image;
  std::string key;  ///< How to read it, if it is not shown as stored.
};

struct Labelled {
  std::string label;
  std::string html;
};

/// One lesson as it is being made.
class Page {
 public:
  Page(Stock& stock, const Script& script, size_t max_pixels)
      : studio(stock, script, max_pixels), name_(script.name) {}

  /// An `img` of an rgba8 image. One that the page already has is not stored again.
  std::string image(const Image& picture, const std::string& description);
  /// A picture with a caption. `svg` is drawn over it, in units of its pixels.
  std::string panel(const Image& picture, const std::string& caption, const std::string& svg = "",
                    const std::string& detail = "");

  Studio studio;

 private:
  std::string name_;
  std::map<std::string, size_t> pictures_;  ///< The number of each PNG file.
};

/// Panels side by side.
std::string row(const std::vector<std::string>& panels);
/// A slider that shows one frame at a time, with a button that plays them.
std::string slider(const std::string& name, const std::vector<Labelled>& frames, size_t first = 0);
/// Buttons that each show one sheet.
std::string tabs(const std::vector<Labelled>& sheets);
/// A table that scrolls where the screen is too narrow. `name` is for screen readers.
std::string table(const std::string& name, const std::string& rows_html);
std::string trace_table(const TraceStage& stage);
/// A small square of a colour.
std::string chip(const Rgba& color);

/// SVG: the lines between pixels, and a rectangle of a class.
std::string grid_lines(Size size);
std::string box(std::string_view style, const Window& window);

}  // namespace pixref::parity::lessons
