#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "core/text.h"
#include "tests/mutation/corpus/corpus.h"

namespace pixref::test {
namespace {

using parity::Verdict;

TEST(Corpus, IsLargeAndWide) {
  int right = 0;
  int wrong = 0;
  std::set<const Effect*> covered;
  for (const std::string& family : mutant_families()) {
    for (const Mutant& mutant : mutants_of(family)) {
      ++(mutant.is_right() ? right : wrong);
      covered.insert(mutant.against.chain().links().front().effect);
    }
  }
  EXPECT_GE(right, 40);
  EXPECT_GE(wrong, 150);
  EXPECT_GE(covered.size(), 20U);
}

class Mutants : public testing::TestWithParam<std::string> {};

TEST_P(Mutants, GetTheRightVerdictAndNoFalseCause) {
  gpu::Device device;
  int with_cause = 0;
  std::vector<std::string> unexplained;
  for (const Mutant& mutant : mutants_of(GetParam())) {
    // Of the drivers that the tests run on, only llvmpipe lowers mediump.
    if (mutant.options.profile.honours_mediump && !device.info().name.contains("llvmpipe"))
      continue;
    gpu::Shader shader = mutant.compile(device);
    const parity::Result result =
        check_shader({shader, {}, mutant.filter}, mutant.against, mutant.options);
    const std::string story = mutant.description + "\n" + join(describe(result), "\n");
    EXPECT_EQ(to_string(result.verdict),
              to_string(mutant.is_right() ? Verdict::pass : Verdict::mismatch))
        << story;
    if (mutant.is_right() || !result.cause) continue;

    const bool is_true = std::ranges::count(mutant.causes, to_string(result.cause->kind)) > 0;
    EXPECT_TRUE(is_true || !result.cause->proven) << story;
    if (mutant.causes.back() == "unknown") continue;
    ++with_cause;
    if (!is_true) unexplained.push_back(story);
  }
  EXPECT_LE(10 * std::ssize(unexplained), with_cause) << join(unexplained, "\n\n");
}

INSTANTIATE_TEST_SUITE_P(Effects, Mutants, testing::ValuesIn(mutant_families()),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace pixref::test
