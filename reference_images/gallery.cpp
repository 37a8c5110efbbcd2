#include "reference_images/gallery.h"

#include <algorithm>
#include <cmath>

#include "core/formatted.h"
#include "cpu/render.h"
#include "rasterizer/generated.h"
#include "rasterizer/rasterizer.h"

namespace pixref::gallery {
namespace {

constexpr Size kSize = {384, 240};
constexpr const char* kAbove = "camera=1.2,2.9,3.8";

struct Showing {
  std::string effect;
  std::vector<std::string> settings;
  std::string suffix;   ///< For a further picture of the effect.
  std::string caption;  ///< In place of the catalogue's summary.
  std::string mesh;
};

/// Where the defaults would not show an effect plainly in a small picture.
std::vector<Showing> showings() {
  return {
      {"color-matrix", {"matrix=0,1,0,0,0,1,1,0,0"}},
      {"noir", {"contrast=2.5", "weights=0.5,0.5,0.5", "red=1"}},
      {"tonemap", {"operator=aces", "exposure=1.5"}},
      {"dither", {"bits=2,2,2"}},
      {"box-blur", {"radius=4"}},
      {"directional-blur", {"strength=0.06", "taps=16"}},
      {"gaussian-blur", {"sigma=3"}},
      {"convolve", {"kernel=emboss"}},
      {"bloom", {"threshold=0.78", "sigma=6", "intensity=2.5"}},
      {"dof-disc", {"radius=5", "taps=48", "blades=6"}},
      {"vertex-snap", {"grid=0", kAbove}, "-off", "The torus as it is", "@torus"},
      {"vertex-snap", {"grid=0.2", kAbove}, "", "", "@torus"},
      {"vertex-snap",
       {"grid=0.2", "space=view", kAbove},
       "-view",
       "The grid follows the camera",
       "@torus"},
      {"vertex-snap",
       {"space=screen", "resolution=80,50"},
       "-screen",
       "Vertices jump to the cells of a coarse screen",
       "@scene"},
      {"vertex-snap", {"fov=70"}, "-perspective", "Perspective-correct mapping", "@cube"},
      {"vertex-snap",
       {"fov=70", "mapping=affine"},
       "-affine",
       "Affine mapping bends the texture at each diagonal",
       "@cube"},
  };
}

std::string cell(const std::string& file, const std::string& title, const std::string& caption) {
  return formatted("![{}](../{})<br>`{}`<br>{}", caption, file, title, caption);
}

std::string command_of(const Picture& picture) {
  std::string command = picture.chain.name();
  if (!picture.mesh.empty()) command += " --mesh " + picture.mesh;
  for (const std::string& setting : picture.chain.assignments()) command += " -p " + setting;
  return command;
}

}  // namespace

std::vector<Picture> pictures() {
  std::vector<Picture> all;
  for (const Effect& effect : catalogue()) {
    std::vector<Showing> chosen = showings();
    std::erase_if(chosen, [&](const Showing& showing) { return showing.effect != effect.name; });
    if (chosen.empty()) chosen.push_back({.mesh = effect.draws_mesh() ? "@torus" : ""});
    for (const Showing& showing : chosen) {
      all.push_back({Chain(effect.name, showing.settings),
                     formatted("reference_images/{}{}.png", effect.name, showing.suffix),
                     showing.caption.empty() ? effect.summary : showing.caption, showing.mesh});
    }
  }
  return all;
}

Inputs inputs() {
  constexpr int kSamples = 4;
  const Inputs large =
      rasterizer::scene({kSamples * kSize.width, kSamples * kSize.height}, Format::rgba8);
  Inputs small{Image(kSize, Format::rgba8), Image(kSize, Format::r32f)};
  for (int y = 0; y < kSize.height; ++y) {
    for (int x = 0; x < kSize.width; ++x) {
      Rgba mean{};
      // A pixel on an outline takes the nearer depth, or its colour would leak into the background.
      float nearest = large.depth.at(kSamples * x, kSamples * y)[0];
      for (int i = 0; i < kSamples * kSamples; ++i) {
        const int from_x = kSamples * x + i % kSamples;
        const int from_y = kSamples * y + i / kSamples;
        const Rgba sample = large.color.at(from_x, from_y);
        for (int c = 0; c < 4; ++c) mean[c] += sample[c] / (kSamples * kSamples);
        nearest = std::min(nearest, large.depth.at(from_x, from_y)[0]);
      }
      small.color.set(x, y, mean);
      small.depth.set(x, y, {std::round(nearest * 128) / 128});  // It then compresses well.
    }
  }
  return small;
}

Image render(const Picture& picture, const Inputs& inputs, Isa isa) {
  if (!picture.chain.draws_mesh()) {
    return cpu::render(picture.chain.plan(inputs, Format::rgba8), inputs, {.isa = isa});
  }
  const Mesh mesh = rasterizer::generated_mesh(picture.mesh);
  Frame frame = rasterizer::blank_frame(kSize, Format::rgba8);
  rasterizer::Rasterizer(isa).draw(
      mesh, plan_shot(mesh, picture.chain.links().front().settings, kSize), frame);
  return std::move(frame.color);
}

std::string page() {
  std::string text = formatted(
      "# Gallery\n\n"
      "The CPU's result for every effect, on this input and its [depth](../{0}):\n\n"
      "![A red ball on a plinth, in a colonnade at dusk](../{1})\n\n"
      "The words under a picture go after `pixref render`. Add `{1}` and `-o FILE`; for depth of "
      "field also `--depth {0}`. A mesh takes `--size {2}` in place of the input.\n\n"
      "This page and the pictures are generated, and a test holds them to the code. After adding "
      "or "
      "changing an effect, remake them:\n\n"
      "    cmake --build build --target reference_images\n",
      kDepthFile, kColorFile, to_string(kSize));
  const std::vector<Picture> all = pictures();
  const auto group_of = [&](size_t i) { return all[i].chain.links().front().effect->group; };
  for (size_t i = 0; i < all.size(); ++i) {
    if (i == 0 || group_of(i) != group_of(i - 1)) {
      text += formatted("\n## {}\n\n| | |\n|---|---|\n", to_string(group_of(i)));
    }
    text += "| " + cell(all[i].file, command_of(all[i]), all[i].caption) + " | ";
    if (i + 1 < all.size() && group_of(i + 1) == group_of(i)) {
      ++i;
      text += cell(all[i].file, command_of(all[i]), all[i].caption);
    }
    text += " |\n";
  }
  return text;
}

}  // namespace pixref::gallery
