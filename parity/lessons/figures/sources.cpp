// Figures that quote the catalogue and the implementation.

#include <algorithm>
#include <set>

#include "core/error.h"
#include "core/text.h"
#include "parity/lessons/figures/figures.h"

namespace pixref::parity::lessons::figures {
namespace {

/// A source file without its includes, namespaces and class declarations.
std::string quoted(const std::string& path, const std::string& language) {
  const auto text = source_files().find(path);
  if (!text) throw Error(formatted("a lesson quotes {}, which is not embedded", path));
  std::vector<std::string> lines = split(*text, '\n');
  const auto declared = std::ranges::find(lines, "};");
  if (declared != lines.end()) lines.erase(lines.begin(), declared + 1);
  std::erase_if(lines, [](const std::string& line) {
    return line.starts_with("#pragma") || line.starts_with("#include") ||
           line.starts_with("namespace") || line.starts_with("}  // namespace");
  });
  return tag("figure.listing",
             tag("figcaption", tag("strong", language) + tag("small", escape_markup(path))) +
                 listing(join(lines, "\n")));
}

std::string side_by_side(const std::string& cpu, const std::string& gpu) {
  return tag("div.listings", quoted(cpu, "C++, for the CPU") + quoted(gpu, "GLSL, for the GPU"));
}

}  // namespace

std::string formula(Page& page, const Block& block) {
  const Render render = page.studio.render(block.field("on"));
  const Effect& effect = *render.chain.links().front().effect;
  std::string lines;
  for (const std::string& part : split(effect.formula, ';')) {
    lines += tag("p", escape_markup(trim(part)));
  }
  std::string rows =
      tag("tr", tag("th", "Parameter") + tag("th", "Default") + tag("th", "Meaning"));
  for (const Parameter& parameter : effect.parameters) {
    rows += tag("tr", tag("td", tag("code", escape_markup(parameter.name))) +
                          tag("td", tag("code", escape_markup(parameter.default_value))) +
                          tag("td", escape_markup(parameter.help) +
                                        tag("small", escape_markup(parameter.accepted()))));
  }
  return tag("div.formula", lines) +
         tag("details.parameters", tag("summary", "Its parameters") + table("Parameters", rows));
}

std::string code(Page& page, const Block& block) {
  std::vector<Labelled> sheets;
  std::set<std::string> seen;
  for (const View& view : views_of(block)) {
    const Render render = page.studio.render(view.recipe);
    if (render.mesh != nullptr) {
      return tag("div.code", side_by_side("rasterizer/vertex_stage.h",
                                          "gpu/geometry/shaders/vertex_snap.vert"));
    }
    for (const Pass& pass : render.plan.passes) {
      if (!seen.insert(pass.kernel).second) continue;
      sheets.push_back({pass.kernel, side_by_side("cpu/effects/" + pass.kernel + ".h",
                                                  "gpu/shaders/" + pass.kernel + ".glsl")});
    }
  }
  return tag("div.code", tabs(sheets)) + std::string(lesson_files().at("page/code_key.html"));
}

std::string source(Page& /*page*/, const Block& block) {
  const bool is_shader = block.argument.starts_with("gpu/");
  return quoted(block.argument, is_shader ? "GLSL" : "C++");
}

}  // namespace pixref::parity::lessons::figures
