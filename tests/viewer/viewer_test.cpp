// The viewer under Xvfb, driven by real input events and watched through its title and its pixels.

#include <gtest/gtest.h>

#include "core/text.h"
#include "io/image_file.h"
#include "tests/support/scratch_folder.h"
#include "tests/viewer/screen.h"

namespace pixref::test {
namespace {

// Places in the 1280x720 window. A square picture's three panes lie in a row.
constexpr int kPaneY = 310;
constexpr int kCpuX = 480;
constexpr int kGpuX = 790;
constexpr int kErrorX = 1100;

constexpr Rgba kOrange = {1, 0.4F, 0, 1};
constexpr Rgba kAzure = {0, 0.6F, 1, 1};  // Its inverse.
constexpr Rgba kBlack = {0, 0, 0, 1};
constexpr Rgba kOutside = {1, 48.0F / 255, 64.0F / 255, 1};

class Viewer : public testing::Test {
 protected:
  void open(const std::string& arguments) {
    std::vector<std::string> words = split("view " + arguments, ' ');
    words.insert(words.begin(),
                 {"env", "-C", folder.path(), "DISPLAY=" + screen.name(), PIXREF_PROGRAM});

    program = std::make_unique<Child>(words);
  }

  testing::AssertionResult says(const std::string& words) const {
    if (eventually([&] { return screen.title().contains(words); }))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << "the title is " << screen.title();
  }

  testing::AssertionResult shows(int x, Rgba color) const {
    if (eventually([&] { return screen.capture().at(x, kPaneY) == color; }))
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(screen.capture().at(x, kPaneY));
  }

  /// Holds the button until `done`, since a loaded machine may draw few frames.
  void drag(const std::string& from, const std::string& to,
            const std::function<bool()>& done) const {
    EXPECT_TRUE(eventually([&] {
      screen.input("mouseup 1 mousemove " + from + " sleep 0.2 mousedown 1 sleep 0.2 mousemove " +
                   to + " sleep 0.2");
      return done();
    })) << screen.title();
    screen.input("mouseup 1");
  }

  void write_shader(const std::string& expression) const {
    folder.write("a.frag",
                 "#version 330\nuniform sampler2D image; uniform float gain = 1.0;\n"
                 "in vec2 uv; out vec4 color;\nvoid main() { vec3 c = texture(image, uv).rgb;\n"
                 "color = vec4(gain * (" +
                     expression + "), 1.0); }");
  }

  void SetUp() override {
    Image picture({32, 32}, Format::rgba8, kOrange);
    for (const int y : {15, 16}) picture.set(2, y, kAzure);
    io::write_image(folder / "orange.png", picture);
  }

  ScratchFolder folder;
  Screen screen;
  std::unique_ptr<Child> program;
};

TEST_F(Viewer, SlidersAndPassesChangeThePictures) {
  open("bloom orange.png");
  ASSERT_TRUE(says("bloom on orange.png: pass"));
  EXPECT_TRUE(shows(kCpuX, kOrange) && shows(kGpuX, kOrange) && shows(kErrorX, kBlack));

  screen.input("key bracketleft");
  EXPECT_TRUE(says("pass vertical"));
  EXPECT_TRUE(shows(kGpuX, kBlack));  // Orange is below the threshold.
  screen.input("key bracketright");

  drag("170 49", "20 49", [&] { return screen.title().contains("threshold=0 "); });
  EXPECT_TRUE(shows(kCpuX, {1, 0.8F, 0, 1}) && shows(kGpuX, {1, 0.8F, 0, 1}));
  screen.input("key q");
  EXPECT_EQ(program->wait(), 0);
}

TEST_F(Viewer, ReloadsOnSaveAndKeepsTheLastGoodPicture) {
  write_shader("1.0 - c");
  open("a.frag --against invert orange.png");
  ASSERT_TRUE(says(": pass"));
  write_shader("1.0 - oops");
  EXPECT_TRUE(says(": error"));
  EXPECT_TRUE(shows(kGpuX, kAzure));
  write_shader("c");
  EXPECT_TRUE(says(": mismatch"));
  EXPECT_TRUE(shows(kCpuX, kAzure) && shows(kGpuX, kOrange) && shows(kErrorX, kOutside));

  screen.input("key s");  // The GPU's picture is now right of the middle.
  EXPECT_TRUE(shows(700, kAzure) && shows(900, kOrange));
  drag("800 200", "600 200", [&] { return screen.capture().at(700, kPaneY) == kOrange; });
}

TEST_F(Viewer, AUniformHasASlider) {
  write_shader("c");
  open("a.frag orange.png");
  ASSERT_TRUE(says("a.frag on orange.png"));
  drag("170 93", "20 93", [&] { return screen.title().contains("gain=0 "); });
  EXPECT_TRUE(shows(1030, kBlack));
}

TEST_F(Viewer, HoversZoomsAndTakesADroppedPicture) {
  open("invert --size 32x32");
  ASSERT_TRUE(says("@scene: pass"));
  screen.drop(folder / "orange.png");
  ASSERT_TRUE(says("orange.png: pass"));
  EXPECT_TRUE(shows(kGpuX, kAzure));

  // Over an odd pixel. Its values appear beside the pointer, and it grows with the wheel.
  screen.input("mousemove 360 " + std::to_string(kPaneY));
  EXPECT_TRUE(eventually([&] { return screen.capture().at(420, kPaneY + 60) != kAzure; }));
  EXPECT_TRUE(shows(650, kAzure));
  screen.input("click --repeat 8 --delay 20 4");
  EXPECT_TRUE(shows(650, kOrange));
  screen.input("key f");
  EXPECT_TRUE(shows(650, kAzure));
}

TEST_F(Viewer, OrbitsAndAnimatesAMesh) {
  open("vertex-snap @cube --size 48x48");
  ASSERT_TRUE(says("vertex-snap on @cube: pass"));
  drag("400 300", "450 300", [&] { return screen.title().contains("rotation=0,"); });
  ASSERT_TRUE(says(": pass"));
  const std::string resting = screen.title().substr(0, screen.title().find(" on "));
  screen.input("key space");
  EXPECT_TRUE(eventually([&] { return !screen.title().starts_with(resting + " "); }));
}

TEST(NoDisplay, PointsToExplain) {
  const ScratchFolder folder;
  EXPECT_EQ(
      Child({"sh", "-c", R"(env -u DISPLAY "$0" view 2>"$1")", PIXREF_PROGRAM, folder / "log"})
          .wait(),
      3);
  EXPECT_TRUE(read_text(folder / "log").contains("pixref explain"));
}

}  // namespace
}  // namespace pixref::test
