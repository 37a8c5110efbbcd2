#include "parity/lessons/lessons.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "core/base64.h"
#include "core/catalogue.h"
#include "core/error.h"
#include "core/text.h"
#include "io/image_file.h"
#include "parity/inputs.h"
#include "parity/lessons/markup.h"
#include "parity/lessons/studio.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref::parity::lessons {
namespace {

using test::run_pixref;

TEST(Course, EveryEffectHasALessonWithEveryElement) {
  for (const Effect& effect : catalogue()) {
    SCOPED_TRACE("parity/lessons/text/" + effect.name + ".lesson");
    const Script script = find_script(effect.name);
    for (const char* marker :
         {"", "@result", "@formula", "@passes", "@pixel", "@code", "@slider", "@mistake"}) {
      EXPECT_GT(std::ranges::count(script.blocks, marker, &Block::marker), 0) << marker;
    }
  }
}

TEST(Course, PutsTopicsBeforeWhatNeedsThem) {
  const std::vector<Script> scripts = course();
  EXPECT_EQ(scripts.front().name, "render-targets");
  EXPECT_EQ(std::ranges::find(scripts, "rasterizer", &Script::name)[1].name, "vertex-snap");
  EXPECT_EQ(scripts.back().name, "envelopes");
}

// The shaders that lessons edit may change, and a mistake must still be one.
TEST(Course, EveryLessonBuildsAndEveryMistakeShows) {
  const test::ScratchFolder folder;
  EXPECT_EQ(write_course(folder.path()), course().size());
  const std::string index = read_file(folder / "index.html");
  size_t previous = 0;
  for (const Script& script : course()) {
    SCOPED_TRACE(script.name);
    const std::string page = read_file(folder / (script.name + ".html"));
    for (const char* fault : {"does not expose", "none by more than", "class=\"missing\""}) {
      EXPECT_FALSE(page.contains(fault)) << fault;
    }
    const size_t place = index.find("href=\"" + script.name + ".html\"");
    EXPECT_NE(place, std::string::npos);
    EXPECT_GT(place, std::exchange(previous, place));
  }
}

TEST(Lesson, ShowsTheRenderersOwnPixels) {
  const test::ScratchFolder folder;
  const std::vector<std::string> settings = {"sobel", "@waves", "--size",
                                             "64x40", "-p",     "threshold=0.25"};
  for (const auto& [verb, file] : {std::pair{"render", "a.png"}, std::pair{"explain", "a.html"}}) {
    std::vector<std::string> words = {verb, "-o", file};
    words.insert(words.end(), settings.begin(), settings.end());
    ASSERT_EQ(run_pixref(folder.path(), words).status, 0);
  }
  EXPECT_TRUE(read_file(folder / "a.html").contains(base64(read_file(folder / "a.png"))));
}

TEST(Lesson, ShrinksAPictureThatDoesNotCompress) {
  const test::ScratchFolder folder;
  const std::string name = folder / "<b>bruit é.png";
  io::write_image(name, load_input("@translucent", {.size = Size{450, 280}}).color);
  const std::string page = build_lesson("contrast", {.picture = name});
  EXPECT_LE(page.size(), kMaxLessonBytes);
  EXPECT_TRUE(page.contains("&#60;b&#62;bruit é.png, reduced to 225x140"));
  EXPECT_FALSE(page.contains(folder.path().string()));
}

TEST(Lesson, TakesPicturesOfAnyShape) {
  for (const Size size : {Size{1, 1}, Size{3, 2000}}) {
    for (const char* name : {"pixelate", "dof-disc", "envelopes"}) {
      EXPECT_TRUE(build_lesson(name, {.picture = "@signed", .size = size}).contains("</html>"));
    }
  }
  EXPECT_TRUE(build_lesson("rasterizer", {.size = Size{1, 1}}).contains("</html>"));
}

TEST(Lesson, KeepsItsSlidersWhenTheUsersSettingsConflict) {
  const std::string page = build_lesson(
      "convolve", {.size = Size{32, 20}, .assignments = {"kernel=1,2,1", "separable=true"}});
  EXPECT_TRUE(page.contains("convolve kernel=1,2,1 separable=true"));
  EXPECT_TRUE(page.contains("data-label=\"sharpen\""));
}

TEST(Lesson, FailsIfAnEditNoLongerFitsTheShader) {
  gpu::Device device;
  const Inputs inputs = load_input("@noise", {.size = Size{4, 4}});
  const std::vector<Edit> edits = {{"no such text", ""}};
  EXPECT_THROW(draw_edited(device, Chain("invert").plan(inputs, Format::rgba8), inputs, edits),
               Error);
}

TEST(Markup, KeepsTextAsText) {
  EXPECT_EQ(phrase("a **b** `**<`"), "a <strong>b</strong> <code>**&#60;</code>");
  EXPECT_EQ(tag("a.b", {{"c", "\">"}}, "d"), "<a class=\"b\" c=\"&#34;&#62;\">d</a>");
  EXPECT_EQ(fill("{{a}}{{b}}", {{"a", "{{b}}"}, {"b", "!"}}), "{{b}}!");
  EXPECT_EQ(base64("f") + base64("fo") + base64("foo\xFF"), "Zg==Zm8=Zm9v/w==");
}

TEST(Explain, TracesAChainFromTheVertices) {
  const auto [status, output] = run_pixref(
      ".", {"explain", "vertex-snap+invert", "@cube", "--size", "40x30", "--pixel", "20,15"});
  EXPECT_EQ(status, 0);
  size_t at = 0;
  for (const char* step : {"object space", "snapped", "clip space", "the nearest", "sample texture",
                           "fetch input (20, 15)", "stored", "highest allowed"}) {
    at = output.find(step, at);
    EXPECT_NE(at, std::string::npos) << step << " in\n" << output;
  }
}

TEST(Explain, WritesALessonWithoutOpenGL) {
  const test::ScratchFolder folder;
  setenv("__EGL_VENDOR_LIBRARY_FILENAMES", "/dev/null", 1);
  const auto [status, output] = run_pixref(folder.path(), {"explain", "sepia", "-o", "a.html"});
  unsetenv("__EGL_VENDOR_LIBRARY_FILENAMES");
  ASSERT_EQ(status, 0) << output;
  EXPECT_TRUE(read_file(folder / "a.html").contains("no OpenGL driver"));
}

TEST(Explain, RefusesBadInputAndWritesNothing) {
  const test::ScratchFolder folder;
  io::write_image(folder / "photo.png", Image({4, 3}, Format::rgba8, {1, 0, 0, 1}));
  const std::vector<std::pair<std::string, std::string>> cases = {
      {"blom", "did you mean 'bloom'"},
      {"bloom photo.png --pixel 4,0 -o a.html", "outside the 4x3 picture"},
      {"bloom photo.png -o photo.png", "use FILE.html"},
      {"bloom missing.png -o a.html", "missing.png"},
      {"bloom -p sigma=-1 -o a.html", "sigma"},
      {"dof-disc photo.png -o a.html", "needs depth"},
      {"bloom+noir -o a.html", "one effect"},
      {"envelopes", "-o FILE.html"},
      {"blur.frag", "takes an effect"},
      {"--all", "-o DIR"},
      {"--all bloom -o course", "leave out"},
      {"--all missing.png -o course", "missing.png"},
      {"--all --mesh missing.obj -o course", "missing.obj"},
  };
  for (const auto& [words, message] : cases) {
    const auto [status, output] = run_pixref(folder.path(), split("explain " + words, ' '));
    EXPECT_EQ(status, 2) << words;
    EXPECT_TRUE(output.contains(message)) << words << ": " << output;
  }
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
}

}  // namespace
}  // namespace pixref::parity::lessons
