// Runs each file of examples/ that has a comment "pixref check OPTIONS" in its first lines. It must
// pass, or be a mismatch if its name ends in _wrong.

#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/text.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {
namespace {

namespace fs = std::filesystem;

fs::path root() { return fs::path(PIXREF_SOURCE_DIR) / "examples"; }
bool is_wrong(const fs::path& file) { return file.stem().string().ends_with("_wrong"); }

/// Empty if the file has no such comment.
std::vector<std::string> arguments_in(const fs::path& file) {
  std::vector<std::string> lines = split(read_text(root() / file), '\n');
  lines.resize(5);
  for (const std::string& line : lines) {
    const size_t start = line.find("pixref check ");
    if (start == std::string::npos) continue;
    std::vector<std::string> words = split(trim(line.substr(start)), ' ');
    words[0] = "check";
    words[1] = file.filename();
    return words;
  }
  return {};
}

std::vector<std::string> examples() {
  std::set<std::string> files;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(root())) {
    const fs::path file = entry.path().lexically_relative(root());
    if (entry.is_regular_file() && !arguments_in(file).empty()) files.insert(file);
  }
  return {files.begin(), files.end()};
}

using Example = testing::TestWithParam<std::string>;

TEST_P(Example, GetsItsVerdict) {
  const fs::path file = GetParam();
  const Finished run = run_pixref(root() / file.parent_path(), arguments_in(file));
  EXPECT_EQ(run.status, is_wrong(file) ? 1 : 0) << run.output;
}

INSTANTIATE_TEST_SUITE_P(Examples, Example, testing::ValuesIn(examples()), [](const auto& example) {
  std::string name = example.param;
  std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name;
});

TEST(Examples, EachDialectHasARightOneAndAWrongOne) {
  std::map<std::string, std::set<bool>> kinds;
  for (const fs::path file : examples()) kinds[file.parent_path()].insert(is_wrong(file));
  EXPECT_GE(kinds.size(), 8U);
  for (const auto& [folder, found] : kinds) EXPECT_EQ(found.size(), 2U) << folder;
}

TEST(Examples, TheFiveLevelBloomAddsNothingButItsGlow) {
  const ScratchFolder folder;
  const std::string pipeline = root() / "pipelines/five_level_bloom.toml";
  ASSERT_EQ(run_pixref(folder.path(), {"render", pipeline, "@scene", "-o", "glow.png"}).status, 0);
  ASSERT_EQ(run_pixref(folder.path(),
                       {"render", pipeline, "@scene", "-o", "none.png", "-u", "threshold=1e6"})
                .status,
            0);
  EXPECT_EQ(run_pixref(folder.path(), {"diff", "glow.png", "none.png"}).status, 1);
  const Finished copy = run_pixref(
      folder.path(), {"check", pipeline, "--against", "color-matrix", "-u", "threshold=1e6"});
  EXPECT_EQ(copy.status, 0) << copy.output;
}

TEST(Inspect, ShowsBindingsAndSuggestsAnEffect) {
  const Finished run = run_pixref(root() / "raylib", {"inspect", "contrast.fs", "-u", "amount=2"});
  EXPECT_EQ(run.status, 0);
  for (const char* words :
       {"raylib (GLSL 330)", "bottom-left", "texture0", "the input, linear, clamp",
        "supplied by raylib", "--against contrast -p amount=2"}) {
    EXPECT_TRUE(run.output.contains(words)) << words << " is not in\n" << run.output;
  }
  const Finished unbound = run_pixref(root() / "pipelines", {"inspect", "bright.frag", "--json"});
  EXPECT_TRUE(unbound.output.contains("\"from\": \"nowhere\"")) << unbound.output;
}

}  // namespace
}  // namespace pixref::test
