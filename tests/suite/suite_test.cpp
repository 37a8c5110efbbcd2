#include "parity/suite/suite.h"

#include <algorithm>

#include "core/embedded.h"
#include "core/error.h"
#include "io/image_file.h"
#include "parity/suite/baseline.h"
#include "tests/suite/project.h"

namespace pixref::test {

EmbeddedFiles version1_files();

namespace {

namespace fs = std::filesystem;
using enum parity::Verdict;
using parity::Case;

constexpr const char* kCase = "version = 1\n[[case]]\nshader = 'a.frag'\nbaseline = true\n";

class SuiteFile : public testing::Test {
 protected:
  std::vector<Case> read(const std::string& text) {
    return parity::read_suite(folder.write("pixref.toml", text));
  }
  std::string complaint(const std::string& text) {
    try {
      read(text);
    } catch (const InputError& error) {
      return error.what();
    }
    return "it was accepted";
  }

  ScratchFolder folder;
};

TEST_F(SuiteFile, RefusesWhatIsWrongWithItsLine) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"shadr = 'a'", ":5: unknown key 'shadr'; did you mean 'shader'?"},
      {"size = 64", ":5: this must be a string"},
      {"size = '64'", ":5: "},
      {"time = '1'", ":5: this must be a number"},
      {"time = true", ":5: this must be a number"},
      {"allow = nan", ":5: this must be a number from 0 to 255"},
      {"passes = [1.5]", ":5: this must be a whole number"},
      {"format = 'rgb8'", ":5: unknown format 'rgb8'"},
      {"inputs = [\n'a.png',\n3]", ":7: this must be a string"},
      {R"(inputs = "C:\temp\new.png")", ":5: a backslash starts an escape"},
      {"inputs = ['@noise', '@noise']", ":5: an input is named twice"},
      {"uniforms = { a = { b = 1 } }", ":5: this must be a number, a boolean"},
      {"params = { sigma = 1 }", ":5: params are those of the effect"},
      {"against = 'sepia'", ":2: a case needs one of"},
      {"mesh = '@torus'", ":5: a mesh is for"},
      {"sweep.k = []", ":5: a sweep needs at least one value"},
      {"sweep.k = [1]", ":5: nothing uses the sweep's 'k'"},
      {"[[case]]\nshader = 'a.frag'\nbaseline = true", ":5: the case on line 2 also has the name"},
      {"[[case]]\nshader = 'A.frag'\nbaseline = true",
       ":5: the case on line 2 also has the baseline"},
      {"[[case]]\nshader = 'b'\nagainst = 'sepia'\nparams.amont = 1", ":8: unknown"},
      {"[defaults]\nname = 'a'", ":6: unknown key 'name'"},
      {"name = ", ":5: "},
  };
  for (const auto& [line, words] : faults)
    EXPECT_TRUE(says(complaint(std::string(kCase) + line), words)) << line;
  EXPECT_TRUE(says(complaint(std::string(kCase).substr(12)), "starts with 'version = 1'"));
  EXPECT_TRUE(says(complaint("version = 2\nnovelty = 1"), ":1: this pixref reads suites up to"));
  EXPECT_TRUE(says(complaint("version = 1"), "has no [[case]]"));
}

TEST_F(SuiteFile, ExpandsSweepsAndDefaults) {
  const std::vector<Case> cases = read(R"(version = 1
    [defaults]
    size = "8x4"
    allow = 1
    [[case]]
    name = "blur"
    shader = "dir/blur.frag"
    against = "gaussian-blur+sepia"
    allow = 2
    defines = ["{quality}"]
    uniforms = { sigma = "{sigma}", lut = "luts/warm.PNG" }
    params = { gaussian-blur.sigma = "{sigma}" }
    sweep = { sigma = [1, 2.5], quality = ["", "HIGH"] })");
  ASSERT_EQ(cases.size(), 4);
  EXPECT_EQ(cases[0].name, "blur quality= sigma=1");
  EXPECT_TRUE(cases[0].shader.options.read.defines.empty());
  const Case& last = cases[3];
  EXPECT_EQ(last.name, "blur quality=HIGH sigma=2.5");
  EXPECT_EQ(last.shader.files.at(0), folder / "dir/blur.frag");
  EXPECT_EQ(join(last.drawing.uniforms, " "),
            "lut=" + (folder / "luts/warm.PNG").string() + " sigma=2.5");
  EXPECT_EQ(std::get<parity::Against>(last.reference).setting("sigma"), "2.5");
  EXPECT_EQ(last.options.inputs.size, (Size{8, 4}));
  EXPECT_EQ(last.options.allowance, 2);
}

TEST_F(SuiteFile, RefusesSweepsBeyondItsLimits) {
  std::string sweeps;
  for (int i = 0; i < 70; ++i) sweeps += formatted("sweep.k{} = [1, 2]\n", i);
  EXPECT_TRUE(says(complaint(kCase + sweeps), "more than 10000 cases"));
  std::string echoes;
  for (int i = 0; i < 1000; ++i) echoes += "{k}";
  EXPECT_TRUE(says(complaint(formatted("{}entry = '{}'\nsweep.k = ['{}']", kCase, echoes,
                                       std::string(100000, 'x'))),
                   "more than 64 MiB"));
}

TEST_F(SuiteFile, KeepsEveryBaselineInItsFolder) {
  for (const std::string& name :
       std::vector<std::string>{"../../x", "/etc/x", "a/../../..", "..", "a//b/", R"(..\x)", "C:x",
                                ".git/config", std::string(999, '/')}) {
    const fs::path file = std::get<parity::BaselinePlace>(
                              read(formatted("{}name = '{}'", kCase, name)).at(0).reference)
                              .file;
    EXPECT_EQ(file, file.lexically_normal());
    const std::string inside = file.lexically_relative(folder / "baselines");
    EXPECT_FALSE(("/" + inside).contains("/.")) << inside;
    EXPECT_LT(inside.size(), 200);
  }
}

class Suite : public SuiteFile {
 protected:
  parity::Result run(const std::string& color, bool update = false, const std::string& more = "") {
    folder.write("a.frag", shader_with(color));
    return parity::SuiteRunner(device, {.update = update})
        .run(read(std::string(kCase) + more).at(0));
  }
  void expect_all_to_pass(const std::vector<Case>& cases, bool update) {
    parity::SuiteRunner runner(device, {.update = update});
    for (const Case& test : cases) EXPECT_TRUE(is(pass, runner.run(test))) << test.name;
  }

  gpu::Device device;
  fs::path baseline = folder / "baselines/a.frag.exr";
};

TEST_F(Suite, FailsWithoutABaselineAndWritesOnlyWhatChanged) {
  const std::string blur = "(tap(-1,0) + 2*c + tap(1,0)) / 4";
  const std::string paired = "(tap(-.5,0) + tap(.5,0)) / 2";
  EXPECT_TRUE(is(mismatch, run(blur), "is missing"));
  EXPECT_FALSE(fs::exists(baseline.parent_path()));
  EXPECT_TRUE(is(pass, run(blur, true), "wrote"));
  const std::string first = read_file(baseline);

  EXPECT_TRUE(is(pass, run(paired)));
  EXPECT_TRUE(is(pass, run(paired, true)));
  EXPECT_TRUE(is(mismatch, run(blur + " * vec4(vec3(.998), 1)"), "gain of 0.998"));
  EXPECT_TRUE(is(mismatch, run("min(" + blur + ", 1)"), "clamped"));
  EXPECT_TRUE(is(error, run("typo", true)));
  EXPECT_EQ(read_file(baseline), first);

  EXPECT_TRUE(is(pass, run("c", true), "updated"));
  EXPECT_TRUE(is(pass, run("c")));
  EXPECT_TRUE(is(mismatch, run("c", false, "format = 'rgba8'"), "was made with rgba32f"));
  EXPECT_TRUE(
      is(mismatch, run("c", false, "inputs = '@waves'\nsize = '81x45'"), "lacks the input @waves"));
}

TEST_F(Suite, SaysWhenAMismatchIsOnAnotherDeviceOrInput) {
  const std::string photo = "inputs = 'photo.png'";
  io::write_image(folder / "photo.png", Image({5, 3}, Format::rgba8, {1, .5, .5, 1}));
  run("c", true, photo);
  parity::Baseline stored = parity::read_baseline(baseline).value();
  EXPECT_EQ(stored.device, device.info().name);
  EXPECT_FALSE(is(mismatch, run("c * .5", false, photo), "another device"));
  stored.device = "Voodoo 2";
  write_baseline(baseline, stored);
  EXPECT_TRUE(is(pass, run("c", false, photo)));
  EXPECT_TRUE(is(mismatch, run("c * .5", false, photo), "another device, Voodoo 2"));

  io::write_image(folder / "photo.png", Image({5, 3}, Format::rgba8, {0, .5, .5, 1}));
  EXPECT_TRUE(is(mismatch, run("c", false, photo), "photo.png has changed"));
  io::write_image(folder / "photo.png", Image({3, 5}, Format::rgba8, {1, .5, .5, 1}));
  EXPECT_TRUE(is(mismatch, run("c", false, photo), "is 3x5, but 5x3 was expected"));
}

TEST_F(Suite, ReplacesADamagedBaselineButNotANewerOne) {
  const std::string small = "size = '9x7'";
  run("c", true, small);
  std::string bytes = read_file(baseline);
  for (size_t length = 0; length < bytes.size(); length += 499) {
    folder.write(baseline, bytes.substr(0, length));
    EXPECT_THROW(parity::read_baseline(baseline), InputError) << length;
  }
  EXPECT_TRUE(is(error, run("c", false, small), "damaged"));
  EXPECT_TRUE(is(pass, run("c", true, small)));
  EXPECT_EQ(read_file(baseline), bytes);

  // The name, the type "int" and a length of four bytes come before the value.
  bytes.at(bytes.find("pixref:version") + sizeof "pixref:version" + sizeof "int" + 4) = 2;
  folder.write(baseline, bytes);
  EXPECT_TRUE(is(unsupported, run("c", true, small), "is of version 2"));
  EXPECT_EQ(read_file(baseline), bytes);
}

TEST_F(Suite, PassesTheStoredSuiteOfVersion1) {
  for (const EmbeddedFile& file : version1_files().files) folder.write(file.name, file.text);
  const std::vector<Case> cases = parity::read_suite(folder / "pixref.toml");
  EXPECT_EQ(cases.size(), 6);
  expect_all_to_pass(cases, false);

  const std::string tint = read_file(folder / "tint.frag");
  folder.write("tint.frag", tint.substr(0, tint.find("1.0 + time")) + "0.99 + time);\n}\n");
  parity::SuiteRunner runner(device, {});
  for (const Case& test : std::span(cases).first(5)) EXPECT_TRUE(is(mismatch, runner.run(test)));
}

TEST_F(Suite, ReadsFilesAsWindowsSavesThem) {
  folder.write("mes effets/été.frag", shader_with("vec4(1 - c.rgb, c.a)"));
  expect_all_to_pass(
      read("\xEF\xBB\xBFversion = 1\r\n[[case]]\r\nshader = 'mes effets/été.frag'\r\n"
           "against = 'invert'\r\n"),
      false);
}

TEST_F(Suite, StartsWithCasesThatCoverEachVariant) {
  const auto write = [&](const std::string& gain) {
    folder.write("fx/it's \"é\".frag",
                 shader_with("c * tint + warp[1].x * weights[2] + texture(lut, uv);\n"
                             "#ifdef GLOW\nif (on) o += sin(time * " +
                                 gain + ");\n#endif\n",
                             "#include \"common.glsl\"\nuniform bool on; uniform float time;"));
  };
  write("1");
  folder.write(
      "fx/common.glsl",
      "uniform vec4 tint; uniform mat3 warp; uniform float weights[3]; uniform sampler2D lut;");
  folder.write("broken.frag", shader_with("typo"));
  folder.write("build.js", "console.log(1)");
  folder.write("node_modules/other.frag", shader_with("c"));
  const parity::StarterSuite starter = parity::starter_suite(
      device, folder.path(),
      {.load_image = [](const auto& name) { return parity::load_input(name).color; }});
  EXPECT_EQ(starter.shaders, 1);
  ASSERT_EQ(starter.left_out.size(), 1) << starter.text;
  EXPECT_TRUE(says(starter.left_out[0], "broken.frag"));

  const std::vector<Case> cases = read(starter.text + "[defaults]\nsize = '9x7'");
  EXPECT_EQ(cases.size(), 1 + 2 * 3) << starter.text;
  expect_all_to_pass(cases, true);
  write("2");
  parity::SuiteRunner runner(device, {});
  const auto fails = [&](const Case& test) { return runner.run(test).verdict == mismatch; };
  EXPECT_EQ(std::ranges::count_if(cases, fails), 2);
}

}  // namespace
}  // namespace pixref::test
