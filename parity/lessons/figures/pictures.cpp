// Figures made of whole renders.

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "core/text.h"
#include "cpu/envelope.h"
#include "parity/lessons/figures/figures.h"
#include "parity/verdict.h"

namespace pixref::parity::lessons::figures {
namespace {

/// The part that a block's `zoom:` asks for: so many pixels across, or 0 for all. It may have a
/// number for each panel.
Window window_of(Page& page, const Block& block, const Render& render, size_t panel = 0) {
  const std::vector<std::string> zooms = split(block.field("zoom"), ' ');
  const int width = static_cast<int>(parse_number(zooms[panel % zooms.size()]).value_or(0));
  if (width == 0) return {{}, render.image.size()};
  return Window::round(page.studio.focus(render, block.field("at")), {width, width * 5 / 8},
                       render.image.size());
}

std::string magnification(const Window& window, Size whole) {
  return window.size == whole
             ? ""
             : formatted("{}×{} pixels, magnified", window.size.width, window.size.height);
}

std::string panels_of(Page& page, const Block& block, const std::string& extra = "") {
  std::vector<std::string> panels;
  for (const auto& [caption, recipe] : views_of(block)) {
    const Render render = page.studio.render(formatted("{} {}", recipe, extra));
    const Window window = window_of(page, block, render, panels.size());
    const Shown shown(render.image);
    const std::string detail =
        shown.key.empty() ? magnification(window, render.image.size()) : shown.key;
    panels.push_back(page.panel(window.cut(shown.image),
                                caption.empty() ? "`" + extra + "`" : caption, "", detail));
  }
  return row(panels);
}

bool has_negatives(const Image& image) {
  for (int y = 0; y < image.height() && image.format() == Format::rgba32f; ++y) {
    if (std::ranges::any_of(image.row<float>(y), [](float v) { return v < -0.01F; })) return true;
  }
  return false;
}

std::vector<Edit> edits_of(const Block& block) {
  std::vector<Edit> edits;
  const std::vector<std::string> replacements = block.all("with");
  for (const std::string& text : block.all("replace")) {
    edits.push_back({text, replacements.at(edits.size())});
  }
  return edits;
}

/// Draws a mistake that is an edit of the shader. Empty if there is no OpenGL.
Image draw_mistake(Page& page, const Block& block, const Render& start) {
  std::vector<gpu::Device>& devices = page.studio.stock().devices();
  if (devices.empty()) return {};
  Plan plan = start.plan;
  if (block.field("alpha") == "as written") plan.passes.back().alpha = Alpha::filter;
  return draw_edited(devices.front(), plan, *start.inputs, edits_of(block));
}

/// Each pixel's largest difference: black for none, through red and orange to white for the most.
Image heat_map(const Image& right, const Image& wrong) {
  using Bytes = std::array<uint8_t, 4>;
  constexpr std::array<Bytes, 7> kHeat = {{{16, 16, 20, 255},
                                           {66, 26, 84, 255},
                                           {128, 34, 100, 255},
                                           {196, 62, 72, 255},
                                           {240, 122, 36, 255},
                                           {252, 190, 60, 255},
                                           {255, 246, 190, 255}}};
  std::vector<int> gaps(right.size().pixels());
  for (size_t i = 0; i < right.bytes().size(); ++i) {
    gaps[i / 4] = std::max(gaps[i / 4], std::abs(std::to_integer<int>(right.bytes()[i]) -
                                                 std::to_integer<int>(wrong.bytes()[i])));
  }
  const int largest = std::max(std::ranges::max(gaps), 1);
  Image map(right.size(), Format::rgba8);
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const double share = std::sqrt(1.0 * gaps[y * map.width() + x] / largest);
      map.row<Bytes>(y)[x] = kHeat.at(static_cast<size_t>(std::ceil(share * (kHeat.size() - 1))));
    }
  }
  return map;
}

/// What a check would say of the wrong picture.
std::string verdict_on(const Render& right, const Image& wrong, const Profile& profile) {
  if (right.image == wrong) return "This picture does not expose it: no pixel changes.";
  if (right.mesh != nullptr) return "Brighter is more.";
  const Judgement judgement =
      judge(wrong, cpu::envelope(right.plan, *right.inputs, {.profile = profile}));
  if (judgement.matches()) return "Pixels change, but none by more than a correct GPU may.";
  return formatted(
      "Brighter is more. {:.3g}% of all pixels are off, by up to {:.0f} of 255.",
      100.0 * static_cast<double>(judgement.outside) / static_cast<double>(judgement.pixels),
      judgement.worst->excess);
}

}  // namespace

std::vector<View> views_of(const Block& block) {
  std::vector<View> views;
  for (const std::string& field : block.all("show")) {
    const std::vector<std::string> parts = split(field, '|');
    views.push_back({std::string(trim(parts.front())), block.field("on") + " " + parts.at(1)});
  }
  if (views.empty()) views.push_back({"", block.field("on")});
  return views;
}

std::vector<Shown> shown_passes(const Plan& plan, std::span<const Image> passes) {
  std::vector<Shown> shown;
  for (const Image& image : passes) {
    shown.emplace_back(image, shown.size() + 1 < plan.passes.size() && has_negatives(image));
  }
  return shown;
}

std::string needs_opengl() {
  return tag("p.missing",
             "A GPU draws this picture, and there was no OpenGL driver where this page was made.");
}

Image marked(const Image& picture, const std::function<bool(int x, int y)>& is_marked) {
  // Four shades are enough to tell where one is, and compress well.
  Image map(picture.size(), Format::rgba8);
  for (int y = 0; y < map.height(); ++y) {
    for (int x = 0; x < map.width(); ++x) {
      const auto grey = static_cast<uint8_t>(24 + picture.row<uint8_t>(y)[4 * x + 1] / 64 * 20);
      using Bytes = std::array<uint8_t, 4>;
      map.row<Bytes>(y)[x] =
          is_marked(x, y) ? Bytes{255, 176, 32, 255} : Bytes{grey, grey, grey, 255};
    }
  }
  return map;
}

std::string before_and_after(Page& page, const Block& /*block*/) {
  const Render after = page.studio.render();
  const Image before =
      after.mesh != nullptr ? page.studio.render("grid=0").image : Shown(after.inputs->color).image;
  const std::string settings = join(after.chain.assignments(), " ");
  const std::string layers = page.image(after.image, "After " + after.chain.name()) +
                             tag("div.before", page.image(before, "Before")) +
                             tag("i.divider", "") +
                             tag("input", {{"type", "range"},
                                           {"aria-label", "Divider between before and after"},
                                           {"autocomplete", "off"}});
  return tag("figure.panel swipe",
             {{"style", formatted("--aspect:{:.4g}", 1.0 * before.width() / before.height())}},
             tag("div.picture", layers) +
                 tag("figcaption",
                     tag("span", "Before") + tag("small", "Drag the divider") +
                         tag("span", "After " + tag("code", escape_markup(trim(after.chain.name() +
                                                                               " " + settings))))));
}

std::string passes(Page& page, const Block& block) {
  const Render render = page.studio.render(block.field("on"));
  if (render.mesh != nullptr) return mesh_stages(page, render);
  std::vector panels = {page.panel(Shown(render.inputs->color).image, "**input**", "",
                                   to_string(render.image.size()))};
  if (render.chain.needs_depth()) {
    const Shown depth(render.inputs->depth);
    panels.push_back(page.panel(depth.image, "**depth**", "", depth.key));
  }
  const Plan& plan = render.plan;
  for (int index = 0;
       const Shown& shown : shown_passes(plan, cpu::render_passes(plan, *render.inputs))) {
    const Pass& pass = plan.passes[index++];
    std::vector<std::string> sources(pass.inputs.size());
    std::ranges::transform(pass.inputs, sources.begin(),
                           [&](Source input) { return source_name(plan, input); });
    panels.push_back(page.panel(
        shown.image, formatted("Pass {}: **{}**", index, pass.name), "",
        formatted("reads {}; writes {} {}{}{}", join(sources, ", "), to_string(pass.size),
                  to_string(pass.format), shown.key.empty() ? "" : "; ", shown.key)));
  }
  return row(panels);
}

std::string compare(Page& page, const Block& block) { return panels_of(page, block); }

std::string parameter_slider(Page& page, const Block& block) {
  std::vector<std::string> values = split(trim(block.argument + " " + block.field("values")), ' ');
  const std::string name = values.front();
  values.erase(values.begin());
  std::vector<Labelled> frames;
  size_t first = 0;
  for (std::string& value : values) {
    if (value.starts_with('*')) {
      first = frames.size();
      value.erase(0, 1);
    }
    frames.push_back({value, panels_of(page, block, formatted("{}={}", name, value))});
  }
  return slider(name, frames, first);
}

std::string mistake(Page& page, const Block& block) {
  const std::string common = block.field("on") + " ";
  const Render right = page.studio.render(common + block.field("right"));
  Render wrong = page.studio.render(common + block.field("wrong"));

  std::string html = tag("h3", phrase(block.argument)) + prose(block.prose);
  const std::vector<Edit> edits = edits_of(block);
  for (const auto& [from, to] : edits) {
    html += tag("div.edit", tag("del", escape_markup(from)) + tag("ins", escape_markup(to)));
  }
  if (!edits.empty()) wrong.image = draw_mistake(page, block, wrong);
  if (wrong.image.empty()) return tag("section.mistake", html + needs_opengl());

  const bool is_choice = block.field("depends") == "driver";
  const std::string verdict =
      is_choice ? "Brighter is more."
                : verdict_on(right, wrong.image, page.studio.stock().material.profile);
  const Window window = window_of(page, block, right);
  const std::string made =
      edits.empty() ? "`" + block.field("wrong") + "`" : "the real shader with that edit";
  html +=
      row({page.panel(window.cut(right.image), is_choice ? "**One choice**" : "**Right**", "",
                      magnification(window, right.image.size())),
           page.panel(window.cut(wrong.image), is_choice ? "**The other**" : "**Wrong**", "", made),
           page.panel(window.cut(heat_map(right.image, wrong.image)), "**The difference**", "",
                      verdict)});
  return tag("section.mistake", html);
}

}  // namespace pixref::parity::lessons::figures
