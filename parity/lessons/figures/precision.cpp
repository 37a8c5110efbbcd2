// Figures about how far correct GPUs may differ.

#include <algorithm>

#include "core/formatted.h"
#include "cpu/envelope.h"
#include "gpu/executor.h"
#include "parity/lessons/figures/chart.h"
#include "parity/lessons/figures/figures.h"
#include "parity/verdict.h"

namespace pixref::parity::lessons::figures {
namespace {

struct Drawing {
  std::string author;
  Image image;
};

/// The render by two devices. The CPU stands in for one that the machine lacks.
std::vector<Drawing> two_drawings(Page& page, const Render& render) {
  std::vector<Drawing> drawings;
  for (gpu::Device& device : page.studio.stock().devices()) {
    if (drawings.size() == 2) break;
    const std::string& name = device.info().name;
    drawings.push_back(
        {name.substr(0, name.find(" (")), gpu::render(device, render.plan, *render.inputs)});
  }
  if (drawings.size() < 2) drawings.push_back({"pixref on the CPU", render.image});
  return drawings;
}

Envelope bounds_of(Page& page, const Render& render) {
  return cpu::envelope(render.plan, *render.inputs,
                       {.profile = page.studio.stock().material.profile});
}

std::string verdict(const Image& image, const Envelope& bounds) {
  return formatted("{} of {} pixels outside the envelope", judge(image, bounds).outside,
                   image.size().pixels());
}

}  // namespace

std::string drivers(Page& page, const Block& block) {
  const Render render = page.studio.render(block.field("on"));
  const std::vector<Drawing> drawings = two_drawings(page, render);
  if (drawings.size() < 2) return needs_opengl();
  int count = 0;
  int largest = 0;
  const Image map = marked(render.image, [&](int x, int y) {
    int gap = 0;
    for (int i = 4 * x; i < 4 * x + 4; ++i) {
      gap = std::max(gap, std::abs(drawings[0].image.row<uint8_t>(y)[i] -
                                   drawings[1].image.row<uint8_t>(y)[i]));
    }
    largest = std::max(largest, gap);
    count += gap > 0 ? 1 : 0;
    return gap > 0;
  });
  const Envelope bounds = bounds_of(page, render);
  const auto panel = [&](const Drawing& drawing) {
    return page.panel(drawing.image, "**" + drawing.author + "**", "",
                      verdict(drawing.image, bounds));
  };
  return row({panel(drawings[0]), panel(drawings[1]),
              page.panel(map, "**Where they differ**", "",
                         formatted("{} pixels, by up to {} of 255", count, largest))});
}

std::string envelope(Page& page, const Block& block) {
  constexpr int kPixels = 17;
  const Render render = page.studio.render(block.field("on"));
  const Envelope bounds = bounds_of(page, render);
  if (block.field("show") == "undecided") {
    const auto is_undecided = [&](int x, int y) {
      return (bounds.flags[y * render.image.width() + x] & Envelope::kUndecided) != 0;
    };
    return row({page.panel(bounds.lo, "**The lowest** that a GPU may store"),
                page.panel(bounds.hi, "**The highest**"),
                page.panel(marked(render.image, is_undecided), "**Undecided** pixels", "",
                           formatted("{} of {}", judge(render.image, bounds).undecided,
                                     bounds.flags.size()))});
  }

  const Window run = Window::round(page.studio.focus(render, block.field("at")), {kPixels, 1},
                                   render.image.size());
  const auto reds = [&](const Image& image) {
    std::vector<double> codes(run.size.width);
    for (int i = 0; i < run.size.width; ++i) {
      codes[i] = image.row<uint8_t>(run.corner.y)[4 * (run.corner.x + i)];
    }
    return codes;
  };
  std::vector<Drawing> drawings = two_drawings(page, render);
  for (const auto& [caption, recipe] : views_of(block)) {
    drawings.push_back({caption, page.studio.render(recipe).image});
  }
  double lowest = std::ranges::min(reds(bounds.lo));
  double highest = std::ranges::max(reds(bounds.hi));
  for (const Drawing& drawing : drawings) {
    lowest = std::min(lowest, std::ranges::min(reds(drawing.image)));
    highest = std::max(highest, std::ranges::max(reds(drawing.image)));
  }
  const int tick = static_cast<int>(highest - lowest + 5) / 4;
  Chart chart({formatted("x, along row {}", run.corner.y), 1.0 * run.corner.x,
               run.corner.x + run.size.width - 1.0},
              {"stored red, of 255", lowest - 1, lowest - 1 + 4 * tick});
  chart.bars("the envelope", reds(bounds.lo), reds(bounds.hi));
  for (const auto& [author, image] : drawings) {
    chart.dots(formatted("**{}**: {}", author, verdict(image, bounds)), reds(image));
  }
  return chart.html();
}

std::string profile_table(Page& /*page*/, const Block& /*block*/) {
  std::string rows;
  const auto add = [&](const char* cell, const char* name, const auto& write) {
    std::string cells = tag("th", name);
    for (const Profile& profile : profiles().first(2)) cells += tag(cell, write(profile));
    rows += tag("tr", cells);
  };
  add("th", "What may be off", [](const Profile& p) { return tag("code", p.name); });
  add("td", "One addition or multiplication",
      [](const Profile& p) { return formatted("1 part in {:.0f}", 1 / p.float_error); });
  add("td", "A texture coordinate",
      [](const Profile& p) { return formatted("{:g} texel", p.uv_error); });
  add("td", "A bilinear weight is a multiple of",
      [](const Profile& p) { return formatted("1/{}", 1 << p.subtexel_bits); });
  add("td", "Storing in 8 bits",
      [](const Profile& p) { return formatted("{:g} step", p.store_error); });
  add("td", "A triangle’s corner moves to the nearest",
      [](const Profile& p) { return formatted("1/{} pixel", 1 << p.subpixel_bits); });
  return table("Precision profiles", rows);
}

}  // namespace pixref::parity::lessons::figures
