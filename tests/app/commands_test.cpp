// The program as a user meets it: statuses, messages and files.

#include <gtest/gtest.h>

#include <cstdlib>

#include "core/formatted.h"
#include "core/text.h"
#include "io/image_file.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {
namespace {

std::string grey_shader(std::string_view weights) {
  return formatted(
      "#version 330 core\nuniform sampler2D picture;\nin vec2 where;\nout vec4 result;\n"
      "void main() {{\n  vec4 c = texture(picture, where);\n"
      "  result = vec4(vec3(dot(c.rgb, vec3({}))), c.a);\n}}\n",
      weights);
}

class Commands : public testing::Test {
 protected:
  void SetUp() override {
    folder_.write("right.frag", grey_shader("0.299, 0.587, 0.114"));
    folder_.write("wrong.frag", grey_shader("0.3, 0.59, 0.11"));
    folder_.write("broken.frag", grey_shader("0.3, oops, 0.11"));
    ASSERT_EQ(run("render color-matrix @scene --size 64x48 -o in.png").status, 0);
  }

  Finished run(std::string_view line) const { return run_pixref(folder_.path(), split(line, ' ')); }

  /// Runs the command, and expects that status and each of `phrases`.
  Finished expect(std::string_view line, int status,
                  const std::vector<std::string>& phrases = {}) const {
    const Finished finished = run(line);
    EXPECT_EQ(finished.status, status) << line << "\n" << finished.output;
    for (const std::string& phrase : phrases) {
      EXPECT_TRUE(finished.output.contains(phrase)) << line << ": " << phrase << "\n"
                                                    << finished.output;
    }
    return finished;
  }

  /// For what needs a shell's redirections. `$P` is the program.
  int shell(const std::string& line) const {
    const std::string command =
        formatted("cd '{}' && P='{}' && {}", folder_.path().string(), PIXREF_PROGRAM, line);
    // NOLINTNEXTLINE(bugprone-command-processor): the test wrote the line.
    const int status = std::system(command.c_str());
    return WEXITSTATUS(status);
  }

  Image image(const char* name) const { return io::read_image(folder_ / name); }

  ScratchFolder folder_;
};

TEST_F(Commands, BadInputGetsOneMessageAndLeavesTheOutputAlone) {
  folder_.write("out.png", "precious");
  folder_.write("cut.png", read_file(folder_ / "in.png").substr(0, 200));
  ASSERT_EQ(run("render invert @noise --size 8x8 -o small.png").status, 0);
  const std::vector<std::pair<const char*, const char*>> cases = {
      {"rendr bloom -o out.png", "did you mean 'render'"},
      {"render blom -o out.png", "did you mean 'bloom'"},
      {"render bloom -o out.png --setps x", "did you mean '--steps'"},
      {"render bloom -o out.png -p sigm=2", "did you mean 'sigma'"},
      {"render bloom -o out.png -p sigma=-1", "from 0.01 to 256"},
      {"render bloom -o out.png -p sigma", "name=value"},
      {"render bloom -o out.png -u sigma=2", "an effect takes -p"},
      {"render bloom missing.png -o out.png", "missing.png"},
      {"render bloom cut.png -o out.png", "cut.png"},
      {"render bloom @noize -o out.png", "did you mean '@noise'"},
      {"render bloom in.png --size 8x8 -o out.png", "--size is for generated inputs"},
      {"render bloom --size 99999x1 -o out.png", "16384"},
      {"render bloom --format rgba9 -o out.png", "did you mean 'rgba8'"},
      {"render bloom --on tpu -o out.png", "tpu"},
      {"render bloom --threads 0 -o out.png", "--threads"},
      {"render bloom -o out.gif", ".png"},
      {"render bloom -o nowhere/out.png", "nowhere"},
      {"render bloom", "-o FILE"},
      {"render dof-disc in.png -o out.png", "--depth"},
      {"render dof-disc in.png --depth small.png -o out.png",
       "8x8 but the picture in.png is 64x48"},
      {"render right.frag --on cpu -o out.png", "OpenGL"},
      {"check right.frag", "--against"},
      {"check missing.frag --against grayscale", "missing.frag"},
      {"check right.frag --against bloom.brigt", "did you mean 'bright'"},
      {"check right.frag --against grayscale --profile moblie", "did you mean 'mobile'"},
      {"check right.frag --against grayscale --pass x", "--pass"},
      {"check --input missing.png", "missing.png"},
      {"check -p sigma=2", "--against"},
      {"check --image in.png --against sepia", "--input"},
      {"check --image in.png --input small.png --against sepia", "64x48"},
      {"list blom", "did you mean 'bloom'"},
  };
  for (const auto& [line, phrase] : cases) {
    const std::string output = expect(line, 2, {phrase}).output;
    EXPECT_TRUE(output.starts_with("pixref: ")) << output;
    EXPECT_EQ(output.find('\n'), output.size() - 1) << output;
  }
  expect("render broken.frag -o out.png", 2, {"broken.frag:7"});
  EXPECT_EQ(read_file(folder_ / "out.png"), "precious");
}

TEST_F(Commands, AFullOrClosedOutputIsAnErrorAndErrorsKeepOffIt) {
  EXPECT_EQ(shell("\"$P\" list >/dev/full 2>err"), 2);
  EXPECT_EQ(shell("\"$P\" list >&- 2>err"), 2);
  EXPECT_EQ(shell("\"$P\" list blom >out 2>err"), 2);
  EXPECT_EQ(read_file(folder_ / "out"), "");
}

TEST_F(Commands, RenderKeepsTheInputsDepthAndAgreesOnBothSides) {
  expect("render color-matrix @scene --size 64x48 --format rgba16 -o deep.png", 0);
  expect("render invert deep.png -o a.png", 0);
  EXPECT_EQ(image("a.png").format(), Format::rgba16);
  expect("render invert in.png -o cpu.png", 0);
  expect("render invert in.png -o gpu.png --on gpu", 0);
  EXPECT_EQ(image("cpu.png").format(), Format::rgba8);
  EXPECT_TRUE(image("cpu.png") == image("gpu.png"));
  EXPECT_NEAR(image("cpu.png").at(5, 7)[1], 1 - image("in.png").at(5, 7)[1], 1e-6);
}

TEST_F(Commands, RenderWritesEachStep) {
  expect("render bloom in.png -o out.png --steps a/b", 0);
  EXPECT_FALSE(image("a/b/01-bright.png") == image("a/b/02-horizontal.png"));
  EXPECT_TRUE(image("a/b/04-combine.png") == image("out.png"));
}

TEST_F(Commands, AMismatchSaysWhereAndWhyAndItsCommandReproducesIt) {
  expect("check right.frag --against grayscale", 0, {"pass", "wide on average", "alpha=keep"});
  const std::string output =
      expect("check wrong.frag --against grayscale", 1,
             {"outside their bounds on @scene", "worst at (", "allowed", "weights=0.3,0.59,0.11"})
          .output;
  const std::string marker = "reproduce: pixref ";
  const std::string rest = output.substr(output.find(marker) + marker.size());
  EXPECT_EQ(run(rest.substr(0, rest.find('\n'))).output, output);
  expect("check wrong.frag --against grayscale --allow 2", 0);
}

TEST_F(Commands, EachGoesOnAfterErrorsWithAResultForEveryFile) {
  expect("check --each broken.frag wrong.frag right.frag --against grayscale --input in.png", 2,
         {"1 pass, 1 mismatch, 1 error"});
  const Finished json =
      expect("check --each wrong.frag right.frag --against grayscale --json", 1,
             {R"("verdict": "mismatch")", R"("kind": "parameter")", R"("verdict": "pass")"});
  EXPECT_TRUE(json.output.starts_with("{") && json.output.ends_with("}\n"));
}

TEST_F(Commands, ACheckThatABlankPictureWouldPassIsInconclusive) {
  expect("render color-matrix in.png -p matrix=0,0,0,0,0,0,0,0,0 -o black.png", 0);
  expect("check wrong.frag --against grayscale --input black.png", 3, {"inconclusive"});
}

TEST_F(Commands, JudgesACapture) {
  expect("render right.frag in.png -o capture.png", 0);
  expect("check --image capture.png --input in.png --against grayscale", 0);
  expect("check --image capture.png --input in.png --against sepia", 1);
}

TEST_F(Commands, MediumpHarmIsANoteOnDesktopAndAFailureOnMobile) {
  folder_.write("phone.frag",
                "precision mediump float;\nuniform sampler2D picture;\nuniform vec2 resolution;\n"
                "void main() {\n  vec2 pixel = gl_FragCoord.xy;\n"
                "  vec4 c = texture2D(picture, pixel / resolution);\n"
                "  gl_FragColor = vec4(1.0 - c.rgb, c.a);\n}\n");
  const std::string line = "check phone.frag --against invert --device llvmpipe";
  expect(line, 0, {"visibly harms"});
  expect(line + " --profile mobile", 1, {"cause: mediump"});
}

TEST_F(Commands, HelpHasExamplesAndCompletionKnowsTheNames) {
  expect("--version", 0, {"pixref "});
  for (const std::string& command :
       split(trim(run_pixref(folder_.path(), {"completion", "--after=pixref "}).output), '\n')) {
    expect(command + " --help", 0, {"Examples:\n", "pixref " + command});
  }
  const auto completed = [&](const std::string& line) {
    return run_pixref(folder_.path(), {"completion", "--after=" + line}).output;
  };
  EXPECT_EQ(completed("pixref check a.frag --against gau"), "gaussian-blur\n");
  EXPECT_EQ(completed("pixref render bloom -p sig"), "sigma=\n");
  EXPECT_EQ(completed("pixref check --pro"), "--profile\n");
  EXPECT_EQ(
      shell(R"(bash -c 'source <("$0" completion bash); COMP_LINE="pixref rend" COMP_POINT=11; )"
            R"(_pixref "$0" rend; test "${COMPREPLY[*]}" = render' "$P")"),
      0);
}

TEST_F(Commands, TheManualsPageOnEffectsIsUpToDate) {
  EXPECT_EQ(run("list --markdown").output, read_text(PIXREF_SOURCE_DIR "/docs/effects.md"))
      << "Run: pixref list --markdown > docs/effects.md";
}

}  // namespace
}  // namespace pixref::test
