// The mutation corpus again, with each family's first shader in the place of the CPU reference.

#include <map>

#include "parity/compare/compare.h"
#include "tests/mutation/corpus/corpus.h"
#include "tests/suite/project.h"

namespace pixref::test {
namespace {

class CompareMutants : public testing::TestWithParam<std::string> {
 protected:
  parity::ShaderSource write(const std::string& name, const Mutant& mutant) const {
    parity::ShaderSource source;
    for (const std::string& text : mutant.passes) {
      source.files.push_back(
          folder.write(name + std::to_string(source.files.size()) + ".frag", text));
    }
    return source;
  }

  gpu::Device device;
  ScratchFolder folder;
};

TEST_P(CompareMutants, GetTheRightVerdict) {
  using Kind = parity::Cause::Kind;
  const std::vector<Mutant> mutants = mutants_of(GetParam());
  const Mutant& original = mutants.front();
  gpu::DrawOptions drawing;
  if (original.passes.front().contains("distances;")) drawing.uniforms = {"distances=@depth"};
  if (original.passes.front().contains("blurred;")) drawing.uniforms.emplace_back("blurred=@white");
  const bool nearest = original.against.setting("filter") == "nearest";

  std::map<std::string, int> counts;
  for (const Mutant& mutant : std::span(mutants).subspan(1)) {
    // The others are right or wrong for other settings than the original's.
    if (mutant.against.title() != original.against.title() ||
        mutant.options.profile.name != original.options.profile.name) {
      continue;
    }
    // On a boundary the driver chooses the texel, so on some drivers these are real changes.
    if (mutant.is_right() && mutant.description.starts_with("nearest sampling on")) continue;
    drawing.filter = mutant.filter.value_or(nearest ? gpu::Filter::nearest : gpu::Filter::linear);
    parity::CheckOptions options = mutant.options;
    options.diagnose = mutant.is_right();
    const parity::Result result =
        compare_shaders(device, write("old", original), write("new", mutant), drawing, options);
    // An effect leaves a shader free to saturate and to choose its alpha, but either is a change.
    if (result.cause && (result.cause->kind == Kind::clamp || result.cause->kind == Kind::alpha)) {
      continue;
    }
    EXPECT_TRUE(is(mutant.is_right() ? parity::Verdict::pass : parity::Verdict::mismatch, result))
        << mutant.description;
    ++counts[mutant.is_right() ? "harmless" : "wrong"];
  }
  EXPECT_GT(counts["wrong"], 0);
  for (const auto& [kind, count] : counts) RecordProperty(kind, count);
}

INSTANTIATE_TEST_SUITE_P(Family, CompareMutants, testing::ValuesIn(mutant_families()),
                         [](const auto& family) { return family.param; });

}  // namespace
}  // namespace pixref::test
