#include "parity/verdict.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "core/error.h"
#include "parity/scorecard.h"

namespace pixref::parity {
namespace {

constexpr Size kSize = {7, 5};

Image flat(float value, Format format = Format::rgba32f) {
  return {kSize, format, {value, value, value, value}};
}

Envelope between(float lo, float hi, Format format = Format::rgba32f) {
  return {flat(lo, format), flat(hi, format), std::vector<uint8_t>(kSize.pixels())};
}

TEST(Judge, CountsAsAPixelByPixelLoopDoesInEveryFormat) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  std::uniform_real_distribution<float> value(0.27F, 0.73F);
  for (const Format format : kColorFormats) {
    const Envelope envelope = between(0.3F, 0.7F, format);
    Image actual(kSize, format);
    int outside = 0;
    for (int i = 0; i < kSize.width * kSize.height; ++i) {
      const int x = i % kSize.width;
      const int y = i / kSize.width;
      actual.set(x, y, {value(random), value(random), value(random), value(random)});
      bool inside = true;
      for (int c = 0; c < 4; ++c) {
        const float got = actual.at(x, y)[c];
        inside = inside && got >= envelope.lo.at(x, y)[c] && got <= envelope.hi.at(x, y)[c];
      }
      outside += inside ? 0 : 1;
    }
    ASSERT_GT(outside, 0);
    EXPECT_EQ(judge(actual, envelope).outside, outside) << to_string(format);
    EXPECT_TRUE(judge(envelope.lo, envelope).matches());
    EXPECT_TRUE(judge(envelope.hi, envelope).matches());
  }
}

TEST(Judge, FindsTheWorstPixelAndTheWidth) {
  Image actual = flat(100 / 255.0F, Format::rgba8);
  actual.set(1, 1, {102 / 255.0F, 100 / 255.0F, 100 / 255.0F, 100 / 255.0F});
  actual.set(4, 3, {100 / 255.0F, 100 / 255.0F, 95 / 255.0F, 100 / 255.0F});
  const Envelope envelope = between(100 / 255.0F, 101 / 255.0F, Format::rgba8);
  const Judgement found = judge(actual, envelope);
  EXPECT_EQ(found.outside, 2);
  ASSERT_TRUE(found.worst);
  EXPECT_EQ(std::tuple(found.worst->x, found.worst->y, found.worst->channel), std::tuple(4, 3, 2));
  EXPECT_NEAR(found.worst->excess, 5, 1e-3);
  EXPECT_NEAR(found.mean_width(), 1, 1e-3);
  EXPECT_NEAR(excess_map(actual, envelope).at(1, 1)[0], 1, 1e-3);
  EXPECT_TRUE(judge(actual, envelope, Channels::alpha).matches());
}

TEST(Judge, FailsNanAndInfinityEvenWhenClampedUnlessThePixelIsUnbounded) {
  for (const float bad : {std::nanf(""), std::numeric_limits<float>::infinity()}) {
    Image actual = flat(2);
    actual.set(0, 0, {1, bad, 1, 1});
    clamp_to_unit(actual);
    Envelope envelope = between(0, 1);
    EXPECT_EQ(judge(actual, envelope).outside, 1);
    EXPECT_EQ(judge(actual, envelope).non_finite, 1);
    envelope.flags[0] = Envelope::kUnbounded;
    EXPECT_TRUE(judge(actual, envelope).matches());
  }
}

TEST(Judge, RefusesAPictureOfAnotherShape) {
  EXPECT_THROW(judge(flat(0, Format::rgba8), between(0, 1)), InputError);
}

Verdict verdict_of(float value, float lo, float hi, const Profile& profile = profiles().front()) {
  Scorecard scorecard(profile);
  scorecard.add("flat", {}, flat(value), between(lo, hi));
  return scorecard.result().verdict;
}

TEST(Scorecard, IsInconclusiveWhenABlankOrDimmedPictureWouldPassToo) {
  EXPECT_EQ(verdict_of(0.5F, 0.495F, 0.505F), Verdict::pass);
  EXPECT_EQ(verdict_of(0.6F, 0.495F, 0.505F), Verdict::mismatch);
  EXPECT_EQ(verdict_of(0, 0, 0), Verdict::inconclusive);
  EXPECT_EQ(verdict_of(0.5F, 0.48F, 0.52F), Verdict::inconclusive);
  EXPECT_EQ(verdict_of(0.5F, 0.48F, 0.52F, find_profile("lax")), Verdict::pass);
  EXPECT_EQ(Scorecard(profiles().front()).result().verdict, Verdict::inconclusive);
}

TEST(Scorecard, AnIntermediatePassCanFailACheckButNotSettleIt) {
  Scorecard scorecard(profiles().front());
  scorecard.add("a", "first", flat(0.5F), between(0.5F, 0.5F), Scorecard::Picture::intermediate);
  EXPECT_EQ(scorecard.result().verdict, Verdict::inconclusive);
  scorecard.add("b", "second", flat(0.4F), between(0.5F, 0.5F), Scorecard::Picture::intermediate);
  EXPECT_EQ(scorecard.result().verdict, Verdict::mismatch);
  EXPECT_EQ(scorecard.result().shown->stage, "second");
}

TEST(Results, NothingUnjudgedExitsWithZero) {
  const auto status = [](const std::vector<Verdict>& verdicts) {
    std::vector<Result> results;
    results.reserve(verdicts.size());
    for (const Verdict verdict : verdicts) results.push_back({.verdict = verdict});
    return exit_status(results);
  };
  EXPECT_EQ(status({}), 3);
  EXPECT_EQ(status({Verdict::pass}), 0);
  EXPECT_EQ(status({Verdict::pass, Verdict::inconclusive}), 3);
  EXPECT_EQ(status({Verdict::unsupported, Verdict::mismatch}), 1);
  EXPECT_EQ(status({Verdict::error, Verdict::mismatch}), 2);
}

TEST(Results, NamesStayTextInCommandsAndJson) {
  EXPECT_EQ(shell_command({"pixref", "a=1,2", "it's $(x).frag", ""}),
            R"(pixref a=1,2 'it'\''s $(x).frag' '')");
  const std::vector<Result> results = {{.name = "\"\n\xFF"}};
  EXPECT_TRUE(to_json(results).contains(R"("name": "\"\n)"));
}

}  // namespace
}  // namespace pixref::parity
