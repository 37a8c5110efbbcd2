#include "parity/lessons/page.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/base64.h"
#include "core/formatted.h"
#include "core/text.h"
#include "cpu/render.h"
#include "io/image_file.h"

namespace pixref::parity::lessons {
namespace {

/// A narrower picture is shown magnified, with hard edges between its pixels.
constexpr int kMagnifiedBelow = 200;
/// A longer trace has its middle left out.
constexpr size_t kLongestTable = 44;

std::string trace_row(const TraceRow& row) {
  Rgba color{};
  std::string cells;
  for (size_t i = 0; i < color.size(); ++i) {
    const std::string value = i < row.values.size() ? row.values[i] : "";
    color.at(i) = static_cast<float>(parse_number(value).value_or(0));
    cells += tag("td", value);
  }
  const bool is_result = row.label == "result" || row.label == "stored";
  return tag(
      is_result ? "tr.result" : "tr",
      tag("th", (row.is_color ? chip(color) : tag("i.chip none", "")) + escape_markup(row.label)) +
          cells + tag("td.remark", escape_markup(row.remark)));
}

}  // namespace

Window Window::round(Pixel centre, Size size, Size within) {
  size = {std::min(size.width, within.width), std::min(size.height, within.height)};
  return {{std::clamp(centre.x - size.width / 2, 0, within.width - size.width),
           std::clamp(centre.y - size.height / 2, 0, within.height - size.height)},
          size};
}

Image Window::cut(const Image& image) const {
  Image part(size, image.format(), {});
  for (int y = std::max(corner.y, 0); y < std::min(corner.y + size.height, image.height()); ++y) {
    for (int x = std::max(corner.x, 0); x < std::min(corner.x + size.width, image.width()); ++x) {
      part.set(x - corner.x, y - corner.y, image.at(x, y));
    }
  }
  return part;
}

Shown::Shown(const Image& stored, bool is_signed) {
  const bool is_depth = stored.format() == Format::r32f;
  if (!is_depth && !is_signed) {
    image = stored.format() == Format::rgba8 ? stored : cpu::convert(stored, Format::rgba8);
    return;
  }
  // Depth is spread on a logarithmic scale, or a distant sky would leave the rest one shade.
  float nearest = std::numeric_limits<float>::max();
  float farthest = std::numeric_limits<float>::min();
  for (int y = 0; y < stored.height() && is_depth; ++y) {
    for (const float depth : stored.row<float>(y)) {
      if (!std::isnormal(depth) || depth < 0) continue;
      nearest = std::min(nearest, depth);
      farthest = std::max(farthest, depth);
    }
  }
  key = is_depth ? "near is white, far is black" : "mid-grey is zero, darker is negative";
  image = Image(stored.size(), Format::rgba8);
  const auto shade = [&](float value) {
    return is_depth ? std::log(farthest / value) / std::log(farthest / nearest) : 0.5F + value / 4;
  };
  for (int y = 0; y < stored.height(); ++y) {
    for (int x = 0; x < stored.width(); ++x) {
      const auto [r, g, b, a] = stored.at(x, y);
      image.set(x, y, {shade(r), shade(g), shade(b), a});
    }
  }
}

std::string Page::image(const Image& picture, const std::string& description) {
  const auto [entry, is_new] = pictures_.try_emplace(io::encode_png(picture), pictures_.size());
  const std::string id = formatted("{}-{}", name_, entry->second);
  const std::string width = std::to_string(picture.width());
  const std::string height = std::to_string(picture.height());
  const char* style = picture.width() < kMagnifiedBelow ? "img.magnified" : "img";
  if (!is_new) {
    return tag(style,
               {{"data-same", id}, {"alt", description}, {"width", width}, {"height", height}});
  }
  return tag(style, {{"id", id},
                     {"alt", description},
                     {"width", width},
                     {"height", height},
                     {"src", "data:image/png;base64," + base64(entry->first)}});
}

std::string Page::panel(const Image& picture, const std::string& caption, const std::string& svg,
                        const std::string& detail) {
  std::string html = image(picture, caption);
  if (!svg.empty()) {
    html += tag("svg",
                {{"viewBox", formatted("0 0 {} {}", picture.width(), picture.height())},
                 {"aria-hidden", "true"}},
                svg);
  }
  const std::string shape = formatted("--aspect:{:.4g}", 1.0 * picture.width() / picture.height());
  return tag("figure.panel", {{"style", shape}},
             tag("div.picture", html) +
                 tag("figcaption",
                     phrase(caption) + (detail.empty() ? "" : tag("small", phrase(detail)))));
}

std::string row(const std::vector<std::string>& panels) {
  const size_t columns = panels.size() == 4 ? 2 : std::min<size_t>(panels.size(), 3);
  return tag(formatted("div.row of-{}", columns), join(panels, ""));
}

std::string slider(const std::string& name, const std::vector<Labelled>& frames, size_t first) {
  std::string html;
  for (const Labelled& frame : frames) {
    html += tag(&frame == &frames[first] ? "div.frame current" : "div.frame",
                {{"data-label", frame.label}}, frame.html);
  }
  const std::string controls =
      tag("button", {{"type", "button"}, {"aria-label", "Play " + name}, {"aria-pressed", "false"}},
          "Play") +
      tag("input", {{"type", "range"},
                    {"aria-label", name},
                    {"autocomplete", "off"},
                    {"max", std::to_string(frames.size() - 1)},
                    {"value", std::to_string(first)}}) +
      tag("span.reading",
          escape_markup(name) + " " + tag("output", escape_markup(frames[first].label)));
  return tag("div.slider", tag("div.controls", controls) + html);
}

std::string tabs(const std::vector<Labelled>& sheets) {
  if (sheets.size() == 1) return sheets.front().html;
  std::string buttons;
  std::string html;
  for (const Labelled& sheet : sheets) {
    const bool first = html.empty();
    buttons += tag("button", {{"type", "button"}, {"aria-pressed", first ? "true" : "false"}},
                   escape_markup(sheet.label));
    html += tag(first ? "div.frame current" : "div.frame", sheet.html);
  }
  return tag("div.tabs", tag("div.controls", buttons) + html);
}

std::string table(const std::string& name, const std::string& rows_html) {
  return tag("div.scroll", {{"tabindex", "0"}, {"role", "group"}, {"aria-label", name}},
             tag("table", rows_html));
}

std::string trace_table(const TraceStage& stage) {
  const std::vector<TraceRow>& rows = stage.rows;
  std::string html = tag("caption", escape_markup(stage.title));
  for (size_t i = 0; i < rows.size(); ++i) {
    if (i == kLongestTable / 2 && rows.size() > kLongestTable) {
      html += trace_row({formatted("… {} more steps", rows.size() - kLongestTable)});
      i += rows.size() - kLongestTable;
    }
    html += trace_row(rows[i]);
  }
  return tag("div.trace", table(stage.title, html));
}

std::string chip(const Rgba& color) {
  const Image stored({1, 1}, Format::rgba8, color);
  const auto bytes = stored.row<uint8_t>(0);
  return tag(
      "i.chip",
      {{"style", formatted("background:#{:02x}{:02x}{:02x}", bytes[0], bytes[1], bytes[2])}});
}

std::string grid_lines(Size size) {
  std::string path;
  for (int x = 1; x < size.width; ++x) path += formatted("M{} 0v{}", x, size.height);
  for (int y = 1; y < size.height; ++y) path += formatted("M0 {}h{}", y, size.width);
  return tag("path.grid", {{"d", path}});
}

std::string box(std::string_view style, const Window& window) {
  return tag(formatted("rect.{}", style), {{"x", std::to_string(window.corner.x)},
                                           {"y", std::to_string(window.corner.y)},
                                           {"width", std::to_string(window.size.width)},
                                           {"height", std::to_string(window.size.height)}});
}

}  // namespace pixref::parity::lessons
