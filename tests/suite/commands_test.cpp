// These run the program and git, as a user does.

#include <csignal>
#include <cstdlib>

#include "core/formatted.h"
#include "tests/suite/project.h"
#include "tests/support/program.h"

namespace pixref::test {
namespace {

namespace fs = std::filesystem;

class SuiteCommands : public testing::Test {
 protected:
  testing::AssertionResult gives(int status, const std::string& words,
                                 const std::vector<std::string>& arguments,
                                 const std::string& within = ".") {
    const Finished run = run_pixref(folder / within, arguments);
    if (run.status == status) return says(run.output, words);
    return testing::AssertionFailure() << "status " << run.status << ":\n" << run.output;
  }
  std::string in_folder(const std::string& script) const {
    return parity::shell_command({"cd", folder.path()}) + " && " + script;
  }
  void shell(const std::string& script) const {
    // NOLINTNEXTLINE(bugprone-command-processor): the scripts are the tests' own.
    ASSERT_EQ(std::system(in_folder(script).c_str()), 0) << script;
  }
  void commit(const std::string& within = ".") const {
    shell("cd " + within +
          " && git init -q && git add -A 2>/dev/null && git -c user.name=Test -c "
          "user.email=test@example.invalid "
          "-c commit.gpgsign=false commit -qm change");
  }
  void write_gain(const std::string& file, const std::string& gain) const {
    folder.write(file, "const vec4 GAIN = vec4(vec3(" + gain + "), 1);\n");
  }

  ScratchFolder folder;
};

TEST_F(SuiteCommands, ComparesWithARevisionAndItsIncludes) {
  folder.write("mes effets/é.frag", shader_with("c * GAIN", "#include \"../lib/link.glsl\""));
  write_gain("lib/gain.glsl", "0.5");
  fs::create_symlink("gain.glsl", folder / "lib/link.glsl");
  commit();
  write_gain("lib/gain.glsl", "1.0 / 2.0");
  EXPECT_TRUE(gives(0, "1 pass", {"compare", "HEAD", "mes effets/é.frag"}));
  write_gain("lib/gain.glsl", "0.25");
  EXPECT_TRUE(gives(1, "gain of 0.5", {"compare", "HEAD", "é.frag"}, "mes effets"));

  fs::rename(folder / "mes effets/é.frag", folder / "mes effets/b.frag");
  EXPECT_TRUE(gives(2, "b.frag is not in HEAD", {"compare", "HEAD", "mes effets/b.frag"}));
  EXPECT_TRUE(gives(1, "gain of 0.5", {"compare", "HEAD:é.frag", "b.frag"}, "mes effets"));
}

TEST_F(SuiteCommands, TakesSubmodulesFromTheRevisionAndIgnoredFilesFromDisk) {
  folder.write("a.frag",
               shader_with("c * GAIN", "#include \"made.glsl\"\n#include \"lib/gain.glsl\""));
  folder.write("made.glsl", "");
  folder.write(".gitignore", "made.glsl\n");
  write_gain("lib/gain.glsl", "0.5");
  commit("lib");
  commit();
  write_gain("lib/gain.glsl", "0.25");
  commit("lib");
  EXPECT_TRUE(gives(1, "gain of 0.5", {"compare", "HEAD", "a.frag"}));
}

TEST_F(SuiteCommands, NoticesAChangedFileThatOnlyDeadCodeIncludes) {
  folder.write("a.frag", shader_with("c", "#if QUALITY > 2\n#include \"gain.glsl\"\n#endif"));
  write_gain("gain.glsl", "0.5");
  commit();
  EXPECT_TRUE(gives(0, "1 pass", {"compare", "HEAD", "a.frag"}));
  write_gain("gain.glsl", "0.25");
  EXPECT_TRUE(gives(3, "gain.glsl:1", {"compare", "HEAD", "a.frag"}));
}

TEST_F(SuiteCommands, TakesARevisionAsNothingButARevision) {
  folder.write("a.frag", shader_with("c"));
  EXPECT_TRUE(gives(2, "neither a file nor a git revision", {"compare", "HEAD", "a.frag"}));
  commit();
  for (const char* name :
       {"--output=made", "--all", "HEAD; touch made", "$(touch made)", "^HEAD", ""}) {
    EXPECT_TRUE(gives(2, "neither a file nor a git revision", {"compare", "--", name, "a.frag"}));
  }
  EXPECT_FALSE(fs::exists(folder / "made"));
}

TEST_F(SuiteCommands, InitNeverOverwritesAndItsSuiteRunsFromAnyFolder) {
  EXPECT_TRUE(gives(2, "no shader", {"init"}));
  EXPECT_TRUE(gives(2, "pixref init", {"test"}));
  folder.write("fx/a.frag", shader_with("c"));
  EXPECT_TRUE(gives(0, "pixref test fx/pixref.toml --update", {"init", "fx/"}));
  EXPECT_TRUE(gives(2, "exists already", {"init", "fx"}));
  EXPECT_TRUE(gives(1, "is missing", {"test", "fx"}));
  EXPECT_TRUE(gives(0, "wrote fx/baselines/a.frag.exr", {"test", "fx/pixref.toml", "--update"}));
  EXPECT_TRUE(gives(0, "1 pass", {"test"}, "fx"));
}

constexpr const char* kSweep =
    "version = 1\n[[case]]\nname = 'a'\nshader = 'a.frag'\nagainst = 'invert'\nsize = '9x7'\n"
    "uniforms.k = '{k}'\nsweep.k = [1, 10, 2, 3, 4]\n";

TEST_F(SuiteCommands, FiltersAndShards) {
  folder.write("pixref.toml", kSweep);
  folder.write("a.frag", shader_with("vec4(k - c.rgb, c.a)", "uniform float k;"));
  EXPECT_TRUE(gives(1, "1 pass, 1 mismatch", {"test", "--filter", "k=1"}));
  EXPECT_TRUE(gives(0, "1 pass on", {"test", "--case", "a k=1"}));
  EXPECT_TRUE(gives(2, "no case's name contains 'b'", {"test", "-k", "a", "-k", "b"}));
  std::string all;
  for (const char* shard : {"1/3", "2/3", "3/3"}) {
    all += run_pixref(folder.path(), {"test", "--shard", shard, "--json"}).output;
  }
  for (const int k : {1, 10, 2, 3, 4}) {
    const std::string name = formatted(R"("name": "a k={}")", k);
    EXPECT_TRUE(says(all, name));
    EXPECT_EQ(all.find(name), all.rfind(name));
  }
  for (const char* shard : {"0/2", "3/2", "2", "1.5/2", "1/2/3"}) {
    EXPECT_TRUE(gives(2, "--shard takes", {"test", "--shard", shard}));
  }
  EXPECT_TRUE(gives(3, "nothing was judged", {"test", "--shard", "6/6"}));
}

TEST_F(SuiteCommands, WatchesIncludesThatDoNotExistYet) {
  folder.write("pixref.toml", kSweep);
  folder.write("a.frag", shader_with("vec4(k - c.rgb, c.a)", "#include \"k.glsl\""));
  const std::string command =
      in_folder("echo $$ && exec " +
                parity::shell_command({PIXREF_PROGRAM, "test", "--watch", "--case", "a k=1"}));
  std::FILE* pipe = popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor)
  const auto read_until = [&](const std::string& end) {
    std::string text;
    for (int c = 0; !text.ends_with(end) && (c = std::fgetc(pipe)) != EOF;)
      text += static_cast<char>(c);
    return text;
  };
  const int process = std::stoi(read_until("\n"));
  EXPECT_TRUE(says(read_until("waiting"), "1 error"));
  folder.write("k.glsl", "uniform float k;");
  EXPECT_TRUE(says(read_until("waiting"), "1 pass"));
  kill(process, SIGTERM);
  pclose(pipe);
}

TEST_F(SuiteCommands, LeavesAloneAPageThatIsNotItsReport) {
  folder.write("a.frag", shader_with("c"));
  folder.write("site/index.html", "mine");
  EXPECT_TRUE(gives(2, "would be lost", {"compare", "a.frag", "a.frag", "--report", "site"}));
  EXPECT_EQ(read_file(folder / "site/index.html"), "mine");
  for (int i = 0; i < 2; ++i) {
    EXPECT_TRUE(gives(0, "out/index.html", {"compare", "a.frag", "a.frag", "--report", "out"}));
  }
}

}  // namespace
}  // namespace pixref::test
