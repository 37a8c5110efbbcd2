#include "parity/lessons/studio.h"

#include <algorithm>
#include <cmath>

#include "core/text.h"
#include "cpu/render.h"
#include "gpu/assembly.h"
#include "gpu/kernel.h"
#include "gpu/program.h"
#include "gpu/texture.h"
#include "parity/geometry/drawing.h"
#include "parity/inputs.h"

namespace pixref::parity::lessons {
namespace {

constexpr int kLongestSide = 800;

Size divided(Size size, int factor) {
  return {(size.width + factor - 1) / factor, (size.height + factor - 1) / factor};
}

/// The middle texel of each block.
Image middles(const Image& image, int side) {
  Image small(divided(image.size(), side), image.format());
  const auto middle = [&](int i, int end) { return std::min(i * side + side / 2, end - 1); };
  for (int y = 0; y < small.height(); ++y) {
    for (int x = 0; x < small.width(); ++x) {
      small.set(x, y, image.at(middle(x, image.width()), middle(y, image.height())));
    }
  }
  return small;
}

/// Means of whole blocks. Depth takes a block's middle texel, since a mean of two surfaces' depths
/// is that of neither.
Inputs reduced(const Inputs& full, size_t max_pixels) {
  int factor = 1;
  const auto too_large = [&](Size size) {
    return size.pixels() > max_pixels || std::max(size.width, size.height) > kLongestSide;
  };
  while (too_large(divided(full.color.size(), factor))) ++factor;
  if (factor == 1) return full;

  const Chain means("pixelate", {"anchor=mean", formatted("cell={}", factor)});
  return {middles(cpu::render(means.plan(full, full.color.format()), full), factor),
          full.depth.empty() ? Image() : middles(full.depth, factor)};
}

/// The pixel near the middle where most is going on: the one that differs most from those to its
/// right and below. That of a mesh must also be covered.
Pixel liveliest_pixel(const Inputs& inputs, float farthest) {
  const auto [width, height] = inputs.color.size();
  Pixel best = {width / 2, height / 2};
  float most = 0;
  for (int y = height / 4; y + 2 < height - height / 4; ++y) {
    for (int x = width / 4; x + 2 < width - width / 4; ++x) {
      const Rgba here = inputs.color.at(x, y);
      const Rgba there = inputs.color.at(x + 2, y + 2);
      float change = 0;
      for (int c = 0; c < 3; ++c) {
        change += std::min(std::abs(here.at(c) - there.at(c)), 1.0F) * here[3];
      }
      if (farthest > 0 && inputs.depth.at(x, y)[0] >= farthest) continue;
      if (change > most) best = {x, y};
      most = std::max(most, change);
    }
  }
  return best;
}

bool is_effects(std::string_view word) {
  return word != "hdr" && word.find_first_of("=@:") == word.npos && word.front() > '9';
}

}  // namespace

Stock::Stock(Material given) : material(std::move(given)) {
  InputChoice choice = {.depth = material.depth};
  if (!material.picture.empty()) choice = {{material.picture}, material.depth, material.size};
  choice.resolve(Range::any);
  if (material.picture.empty()) return;
  choice.size = material.size.value_or(kLessonSize);
  picture = load_input(material.picture, choice);
  if (is_generated(material.picture) && material.picture != "@scene") {
    picture = adapted(std::move(picture), material.picture, Format::rgba8);
  }
  if (material.picture == "@scene" && material.depth.empty()) picture = {};
}

std::vector<gpu::Device>& Stock::devices() {
  try {
    if (!devices_) devices_ = gpu::Device::all();
  } catch (const CannotJudge&) {
    devices_.emplace();
  }
  return *devices_;
}

const Mesh& Stock::mesh(const std::string& name) {
  if (!meshes_.contains(name)) {
    meshes_[name] =
        load_mesh(name.empty() ? MeshChoice{material.mesh, material.texture} : MeshChoice{name})
            .mesh;
  }
  return meshes_.at(name);
}

struct Studio::Recipe {
  std::string effects;
  std::vector<std::string> assignments;
  std::string input;
  std::optional<Size> size;
  bool hdr = false;
  Format intermediate = Format::rgba32f;
  std::string pass;

  void add(std::string_view words) {
    for (const std::string& word : split(words, ' ')) {
      if (word.empty()) continue;
      if (is_effects(word)) {
        switch_to(word);
      } else if (word.contains('=')) {
        assignments.push_back(word);
      } else if (word.starts_with('@')) {
        input = word;
      } else if (word.starts_with("pass:")) {
        pass = split(word, ':').back();
      } else if (word.starts_with("between:")) {
        intermediate = parse_format(split(word, ':').back());
      } else if (word == "hdr") {
        hdr = true;
      } else {
        size = parse_size(word);
      }
    }
  }

  /// The settings so far stay with their effect, if the new chain still has it.
  void switch_to(const std::string& chain) {
    if (std::ranges::count(split(chain, '+'), effects) == 0) assignments.clear();
    for (std::string& assignment : assignments) {
      if (!assignment.starts_with(effects + ".")) assignment.insert(0, effects + ".");
    }
    effects = chain;
  }
};

std::string effects_of(const Script& script) {
  const std::string first = split(script.header.field("start"), ' ').front();
  return !first.empty() && is_effects(first) ? first : script.name;
}

Studio::Studio(Stock& stock, const Script& script, size_t max_pixels)
    : stock_(stock), script_(script), max_pixels_(max_pixels) {}

Studio::Recipe Studio::compose(std::string_view words, bool with_users_settings) const {
  Recipe recipe = {.effects = effects_of(script_)};
  recipe.add(script_.header.field("start"));
  if (with_users_settings) {
    const std::vector<std::string>& given = stock_.material.assignments;
    recipe.assignments.insert(recipe.assignments.end(), given.begin(), given.end());
  }
  recipe.add(words);
  return recipe;
}

bool Studio::uses_picture(const Chain& chain) const {
  return !chain.draws_mesh() && !stock_.picture.color.empty() &&
         !(chain.needs_depth() && stock_.picture.depth.empty());
}

Size Studio::generated_size() const {
  const Size size = stock_.material.size.value_or(kLessonSize);
  const double scale =
      std::min({1.0, std::sqrt(static_cast<double>(max_pixels_) / size.pixels()),
                static_cast<double>(kLongestSide) / std::max(size.width, size.height)});
  return {std::max(static_cast<int>(size.width * scale), 1),
          std::max(static_cast<int>(size.height * scale), 1)};
}

const Inputs& Studio::inputs_for(const Recipe& recipe) {
  const bool own = recipe.input.empty() && uses_picture(Chain(recipe.effects));
  const std::string name = recipe.input.empty() ? "@scene" : recipe.input;
  const Size size = recipe.size.value_or(generated_size());
  Inputs& inputs = inputs_[own ? "" : formatted("{} {} {}", name, to_string(size), recipe.hdr)];
  if (inputs.color.empty()) {
    inputs = own ? reduced(stock_.picture, max_pixels_)
                 : adapted(load_input(name, {.size = size}), name,
                           recipe.hdr ? Format::rgba32f : Format::rgba8);
  }
  return inputs;
}

Render Studio::draw(std::string_view words, const Inputs* inputs) {
  const Format format = inputs != nullptr ? Format::rgba32f : Format::rgba8;
  const auto attempt = [&](const Recipe& recipe) {
    Render render = {.chain = Chain(recipe.effects, recipe.assignments),
                     .staged = !recipe.input.empty()};
    if (render.chain.draws_mesh()) {
      render.mesh = &stock_.mesh(recipe.input);
      render.shot = plan_shot(*render.mesh, render.chain.links().front().settings,
                              recipe.size.value_or(generated_size()));
      render.image = render_mesh(*render.mesh, render.shot, format).color;
      return render;
    }
    render.inputs = inputs != nullptr ? inputs : &inputs_for(recipe);
    render.plan = render.chain.plan(*render.inputs, format, recipe.intermediate);
    const auto pass = std::ranges::find(render.plan.passes, recipe.pass, &Pass::name);
    if (recipe.pass.empty()) {
      render.image = cpu::render(render.plan, *render.inputs);
    } else if (pass != render.plan.passes.end()) {
      render.image =
          cpu::render_passes(render.plan, *render.inputs)[pass - render.plan.passes.begin()];
    } else if (recipe.pass == "input" || recipe.pass == "depth") {
      render.image = recipe.pass == "input" ? render.inputs->color : render.inputs->depth;
    } else {
      throw InputError("{} has no pass named {}", recipe.effects, recipe.pass);
    }
    return render;
  };
  // A measurement illustrates the text beside it, so it keeps the lesson's settings.
  if (inputs != nullptr || words.contains('@')) return attempt(compose(words, false));
  try {
    return attempt(compose(words, true));
  } catch (const InputError&) {
    if (words.empty()) throw;
    return attempt(compose(words, false));
  }
}

Render Studio::render(std::string_view recipe) { return draw(recipe, nullptr); }

Render Studio::measure(std::string_view recipe, const Inputs& inputs) {
  return draw(recipe, &inputs);
}

Pixel Studio::focus(const Render& render, const std::string& place) {
  const Size size = render.image.size();
  const auto scaled = [&](double x, double y) {
    return Pixel{static_cast<int>(x * size.width), static_cast<int>(y * size.height)};
  };
  const Material& material = stock_.material;
  const bool own = !render.staged && uses_picture(render.chain);
  if (material.pixel && !render.staged && (own || place.empty())) {
    const Size full = own ? stock_.picture.color.size() : material.size.value_or(kLessonSize);
    require_inside(*material.pixel, full);
    return scaled((material.pixel->x + 0.5) / full.width, (material.pixel->y + 0.5) / full.height);
  }
  const std::string given = place.empty() ? script_.header.field("at") : place;
  if (!own && !given.empty()) {
    const std::vector<std::string> fractions = split(given, ',');
    return scaled(parse_number(fractions.front()).value(), parse_number(fractions.back()).value());
  }
  if (render.mesh != nullptr) {
    return liveliest_pixel(render_mesh(*render.mesh, render.shot, Format::rgba8),
                           render.shot.view_depth(1));
  }
  if (render.staged) return liveliest_pixel(*render.inputs, 0);
  if (!liveliest_) liveliest_ = liveliest_pixel(*render.inputs, 0);
  return *liveliest_;
}

std::string Studio::provenance() {
  const Render main = render();
  const Material& material = stock_.material;
  const auto short_name = [](const std::string& name) {
    return std::filesystem::path(name).filename().string();
  };
  const std::string size = to_string(main.image.size());
  if (main.mesh != nullptr) {
    return formatted("{} at {}", material.mesh.empty() ? kDefaultMesh : short_name(material.mesh),
                     size);
  }
  if (!uses_picture(main.chain)) return "@scene at " + size;
  const bool whole = main.image.size() == stock_.picture.color.size();
  return short_name(material.picture) + (whole ? " at " : ", reduced to ") + size;
}

Image draw_edited(gpu::Device& device, const Plan& plan, const Inputs& inputs,
                  std::span<const Edit> edits) {
  std::vector<gpu::Assembly> shaders(plan.passes.size());
  std::ranges::transform(plan.passes, shaders.begin(), gpu::assemble_fragment);
  for (const auto& [from, to] : edits) {
    bool found = false;
    for (gpu::Assembly& shader : shaders) {
      const size_t at = shader.text.rfind(from);
      if (at != std::string::npos) shader.text.replace(at, from.size(), to);
      found |= at != std::string::npos;
    }
    if (!found) throw Error(formatted("a lesson edits '{}', which its shaders lack", from));
  }

  gpu::Context& context = device.context();
  const gpu::Texture color(context, inputs.color);
  std::optional<gpu::Texture> depth;
  if (!inputs.depth.empty()) depth.emplace(context, inputs.depth);
  std::vector<gpu::Target> targets;
  targets.reserve(shaders.size());
  for (const Pass& pass : plan.passes) {
    const gpu::Assembly& shader = shaders[targets.size()];
    const gpu::Program& program =
        context.program({{GL_VERTEX_SHADER, std::string(gpu::shader_files().at("fullscreen.vert"))},
                         {GL_FRAGMENT_SHADER, shader.text}});
    targets.emplace_back(context, pass.size, pass.format).begin();
    for (int unit = 0; const auto& [name, source] : shader.samplers) {
      const gpu::Texture& given = source == kDepthInput ? depth.value() : color;
      (source < 0 ? given : targets[source].texture()).bind(unit, {.edge = pass.edge});
      program.set(name, {static_cast<double>(unit++)});
    }
    for (const auto& [name, value] : shader.uniforms) program.set(name, value.numbers);
    program.set("target_size", {1.0 * pass.size.width, 1.0 * pass.size.height});
    context.draw_triangle();
  }
  return targets.back().texture().read();
}

}  // namespace pixref::parity::lessons
