#include "parity/lessons/lessons.h"

#include <algorithm>
#include <array>

#include "core/error.h"
#include "io/atomic_file.h"
#include "parity/lessons/figures/figures.h"

namespace pixref::parity::lessons {
namespace {

/// A user's picture may be a little larger than a generated one, since it shrinks in whole steps.
constexpr size_t kMostPixels = 130'000;

struct Figure {
  std::string_view marker;
  std::string (*draw)(Page& page, const Block& block);
};

constexpr std::array kFigures = {
    Figure{"@result", figures::before_and_after},
    Figure{"@formula", figures::formula},
    Figure{"@passes", figures::passes},
    Figure{"@pixel", figures::pixel},
    Figure{"@code", figures::code},
    Figure{"@slider", figures::parameter_slider},
    Figure{"@mistake", figures::mistake},
    Figure{"@compare", figures::compare},
    Figure{"@curve", figures::curve},
    Figure{"@swatches", figures::swatches},
    Figure{"@weights", figures::weights},
    Figure{"@cost", figures::cost},
    Figure{"@bayer", figures::bayer},
    Figure{"@coverage", figures::coverage},
    Figure{"@drivers", figures::drivers},
    Figure{"@envelope", figures::envelope},
    Figure{"@profiles", figures::profile_table},
    Figure{"@source", figures::source},
};

std::string file(std::string_view name) {
  return std::string(lesson_files().at(formatted("page/{}", name)));
}

std::string whole_page(const std::string& title, const std::string& body_html) {
  return fill(file("page.html"), {{"title", escape_markup(title)},
                                  {"style", file("lesson.css")},
                                  {"body", body_html},
                                  {"script", file("lesson.js")}});
}

std::string link(const char* selector, const Script& script, const std::string& html) {
  return tag(selector, {{"href", script.name + ".html"}}, html);
}

std::string write_lesson(Page& page, const Script& script, const std::string& navigation) {
  std::string body;
  std::string contents;
  for (int section = 0; const Block& block : script.blocks) {
    if (block.marker == "##") {
      const std::string id = formatted("part-{}", ++section);
      body += tag("h2", {{"id", id}}, phrase(block.argument));
      contents += tag("a", {{"href", "#" + id}}, phrase(block.argument));
    } else if (block.marker == "###") {
      body += tag("h3", phrase(block.argument));
    } else if (!block.marker.empty()) {
      const auto* figure = std::ranges::find(kFigures, block.marker, &Figure::marker);
      if (figure == kFigures.end()) {
        throw Error(
            formatted("the lesson {} has the unknown figure {}", script.name, block.marker));
      }
      body += figure->draw(page, block);
    }
    if (block.marker != "@mistake") body += prose(block.prose);
    body += '\n';
  }
  return whole_page(script.header.argument,
                    fill(file("lesson.html"), {{"navigation", navigation},
                                               {"chapter", escape_markup(script.chapter())},
                                               {"title", phrase(script.header.argument)},
                                               {"summary", phrase(script.summary())},
                                               {"contents", contents},
                                               {"lesson", body},
                                               {"input", escape_markup(page.studio.provenance())},
                                               {"name", escape_markup(script.name)},
                                               {"effect", escape_markup(effects_of(script))}}));
}

/// How well a picture compresses shows only by trying, so a page that is too large is made again.
std::string fitted_lesson(Stock& stock, const Script& script, const std::string& navigation) {
  for (size_t pixels = kMostPixels;;) {
    Page page(stock, script, pixels);
    std::string html = write_lesson(page, script, navigation);
    if (html.size() <= kMaxLessonBytes || pixels < 1000) return html;
    const double used = static_cast<double>(page.studio.render().image.size().pixels());
    pixels = static_cast<size_t>(0.85 * used * kMaxLessonBytes / static_cast<double>(html.size()));
  }
}

std::string navigation_of(std::span<const Script> scripts, size_t index) {
  std::string html;
  if (index > 0) {
    html +=
        link("a.previous", scripts[index - 1], "← " + phrase(scripts[index - 1].header.argument));
  }
  html += tag("a.up", {{"href", "index.html"}},
              formatted("Lesson {} of {}", index + 1, scripts.size()));
  if (index + 1 < scripts.size()) {
    html += link("a.next", scripts[index + 1], phrase(scripts[index + 1].header.argument) + " →");
  }
  return tag("nav.course", {{"aria-label", "Course"}}, html);
}

std::string index_page(Stock& stock, std::span<const Script> scripts) {
  std::string chapters;
  std::string cards;
  for (size_t i = 0; i < scripts.size(); ++i) {
    const Script& script = scripts[i];
    Page page(stock, script, kLessonSize.pixels() / 3);
    const std::string picture =
        page.image(Shown(page.studio.render(script.header.field("cover")).image).image, "");
    cards += tag(
        "li",
        link("a", script,
             picture + tag("strong", formatted("{}. ", i + 1) + phrase(script.header.argument)) +
                 tag("small", phrase(script.summary()))));
    if (i + 1 == scripts.size() || scripts[i + 1].chapter() != script.chapter()) {
      chapters += tag("h2", escape_markup(script.chapter())) + tag("ol.cards", cards) + "\n";
      cards.clear();
    }
  }
  return whole_page("How shaders make pictures",
                    fill(file("index.html"), {{"chapters", chapters}}));
}

}  // namespace

std::string effect_of_lesson(std::string_view name) { return effects_of(find_script(name)); }

std::string build_lesson(std::string_view name, const Material& material) {
  const Script script = find_script(name);
  const Chain chain(effects_of(script), material.assignments);
  Stock stock(material);
  // This says what is missing if the picture has no depth.
  if (!stock.picture.color.empty()) chain.plan(stock.picture, Format::rgba8);
  return fitted_lesson(stock, script, "");
}

size_t write_course(const std::filesystem::path& folder, const Material& material) {
  const std::vector<Script> scripts = course();
  Stock stock(material);
  const std::string index = index_page(stock, scripts);
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) throw InputError("cannot make the folder {}: {}", folder.string(), error.message());
  for (size_t i = 0; i < scripts.size(); ++i) {
    io::write_file(folder / (scripts[i].name + ".html"),
                   fitted_lesson(stock, scripts[i], navigation_of(scripts, i)));
  }
  io::write_file(folder / "index.html", index);
  return scripts.size();
}

}  // namespace pixref::parity::lessons
