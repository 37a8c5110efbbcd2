// The manual says nothing that is not so.

#include <gtest/gtest.h>

#include "core/text.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {
namespace {

namespace fs = std::filesystem;

/// A line "$ ./run WORDS" of the README, and the lines of output that it shows after it.
struct Example {
  std::string words;
  std::vector<std::string> shown;
};

std::vector<Example> readme_examples() {
  constexpr std::string_view kPrompt = "$ ./run ";
  std::vector<Example> examples;
  bool in_output = false;
  for (const std::string& line : split(read_text(PIXREF_SOURCE_DIR "/README.md"), '\n')) {
    if (line.starts_with(kPrompt)) {
      examples.push_back({line.substr(kPrompt.size())});
      in_output = true;
    } else if (line.starts_with("```")) {
      in_output = false;
    } else if (in_output) {
      examples.back().shown.push_back(line);
    }
  }
  return examples;
}

TEST(Manual, TheReadmesCommandsDoWhatItShows) {
  const ScratchFolder folder;
  fs::copy(PIXREF_SOURCE_DIR "/examples", folder.path() / "examples", fs::copy_options::recursive);
  const std::vector<Example> examples = readme_examples();
  ASSERT_GE(examples.size(), 5);
  for (const auto& [words, shown] : examples) {
    const Finished run = run_pixref(folder.path(), split(words, ' '));
    const bool mismatch = !shown.empty() && shown[0].starts_with("mismatch");
    EXPECT_EQ(run.status, mismatch ? 1 : 0) << words << "\n" << run.output;
    for (const std::string& line : shown) {
      EXPECT_TRUE(run.output.contains(line)) << words << "\n" << line << "\n" << run.output;
    }
  }
}

TEST(Manual, EveryLinkLeadsToAFile) {
  std::vector<fs::path> pages = {PIXREF_SOURCE_DIR "/README.md"};
  for (const auto& entry : fs::directory_iterator(PIXREF_SOURCE_DIR "/docs")) {
    if (entry.path().extension() == ".md") pages.push_back(entry.path());
  }
  int links = 0;
  for (const fs::path& page : pages) {
    const std::string text = read_text(page);
    for (size_t at = text.find("]("); at != std::string::npos; at = text.find("](", at)) {
      at += 2;
      const std::string target = text.substr(at, text.find_first_of("#)", at) - at);
      if (target.contains("://") || target.contains('&')) continue;  // Or a C++ lambda.
      ++links;
      EXPECT_TRUE(fs::exists(page.parent_path() / target)) << page << ": " << target;
    }
  }
  EXPECT_GT(links, 20);
}

}  // namespace
}  // namespace pixref::test
