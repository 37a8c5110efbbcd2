#include <gtest/gtest.h>

#include "core/text.h"
#include "parity/benchmark/output.h"
#include "tests/support/program.h"
#include "tests/support/scratch_folder.h"

namespace pixref::parity::benchmark {
namespace {

class BenchCommand : public testing::Test {
 protected:
  test::Finished bench(const std::string& arguments) const {
    return test::run_pixref(folder.path(), split("bench --seconds 0 " + arguments, ' '));
  }

  /// The backends of a run, each followed by ! if it was not timed.
  static std::string backends(const std::string& json) {
    std::vector<std::string> names;
    for (const Measurement& m : from_json(json, "output"))
      names.push_back(m.label() + (m.time ? "" : "!"));
    return join(names, " ");
  }

  void write_inverter(const std::string& from) const {
    folder.write("invert.frag",
                 "#version 330\nuniform sampler2D image; in vec2 uv; out vec4 color;\n"
                 "void main() { color = texture(image, uv); color.rgb = " +
                     from + " - color.rgb; }");
  }

  test::ScratchFolder folder;
};

TEST_F(BenchCommand, TimesEachBackendThatTheDeviceHas) {
  EXPECT_EQ(backends(bench("invert+box-blur --size 20x9 --json").output),
            "scalar simd simd-tbb fragment compute");
  EXPECT_EQ(backends(bench("invert --size 20x9 --json --on gpu --device softpipe").output),
            "fragment");
  EXPECT_EQ(backends(bench("vertex-snap --size 40x30 --json").output), "simd simd-tbb fragment");
}

TEST_F(BenchCommand, WritesEveryFormatAndNamesASoftwareDriver) {
  const auto [status, output] = bench(
      "invert --size 8x8,16x16 --format rgba16f,srgb8 --device llvmpipe -o a.json -o a.CSV "
      "--report page");
  EXPECT_EQ(status, 0) << output;
  EXPECT_TRUE(output.contains("a software driver") && output.contains("readback")) << output;
  EXPECT_EQ(from_json(read_text(folder / "a.json"), "a.json").size(), 20U);
  EXPECT_EQ(split(trim(read_text(folder / "a.CSV")), '\n').size(), 21U);
  EXPECT_TRUE(read_text(folder / "page/index.html").contains("<polyline"));
}

TEST_F(BenchCommand, AShaderRacesItsEffectOnlyIfItIsRight) {
  const std::string race = "invert.frag --against invert --size 20x9 --backend simd,shader --json";
  write_inverter("1.0");
  EXPECT_EQ(backends(bench(race).output), "simd invert.frag");
  write_inverter("0.99");
  const auto [status, output] = bench(race);
  EXPECT_EQ(status, 1);
  EXPECT_EQ(backends(output), "simd invert.frag!");
  EXPECT_TRUE(bench("invert.frag --size 20x9").output.contains("unverified"));
}

TEST_F(BenchCommand, FlagsASlowerRun) {
  folder.write("old.json", R"([{"effect": "sobel", "backend": "scalar", "width": 64, "height": 64,
                                "format": "rgba8", "median_ms": 1e-6}])");
  const std::string run = "sobel --backend scalar --seconds 0.05 --baseline old.json --size ";
  const auto with = [&](const std::string& more) {
    return test::run_pixref(folder.path(), split("bench " + run + more, ' '));
  };
  EXPECT_EQ(with("64x64").status, 0);
  EXPECT_EQ(with("64x64 --fail-if-slower").status, 1);
  EXPECT_EQ(with("8x8 --fail-if-slower").status, 3);
}

TEST_F(BenchCommand, BadInputIsRefusedBeforeAnyTiming) {
  for (const char* arguments :
       {"invert -o a.txt", "invert -o missing/a.json", "invert --size 8x8,0x1",
        "invert --backend gpu", "invert --baseline missing.json", "invert a.frag",
        "invert --on cpu --backend compute", "invert --against invert"}) {
    const auto [status, output] = bench(arguments);
    EXPECT_EQ(status, 2) << arguments;
    EXPECT_TRUE(output.starts_with("pixref: ")) << output;
  }
}

}  // namespace
}  // namespace pixref::parity::benchmark
