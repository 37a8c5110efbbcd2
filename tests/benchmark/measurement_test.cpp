#include "parity/benchmark/measurement.h"

#include <gtest/gtest.h>

#include "core/error.h"
#include "core/text.h"
#include "parity/benchmark/output.h"

namespace pixref::parity::benchmark {
namespace {

Measurement timed(Backend backend, int side, double median, double total = 0) {
  Measurement m = {
      .effect = "bloom", .size = {side, side}, .backend = backend, .time = Timing{median, 0, 5}};
  if (on_gpu(backend)) m.transfers = Transfers{{0.5}, {0.25}, {total}};
  return m;
}

TEST(Timing, OneOutlierMovesNeitherMedianNorSpread) {
  const Timing timing = summarise({4, 1, 1000, 3, 2});
  EXPECT_EQ(timing.median, 3);
  EXPECT_EQ(timing.spread, 2);
}

TEST(Timing, TheWarmUpIsNotCounted) {
  double next = 100;
  const Timing timing = repeat(0, [&] { return std::vector{next++}; }).at(0);
  EXPECT_EQ(timing.samples, 3);
  EXPECT_EQ(timing.median, 102);
}

TEST(Crossover, IsInterpolatedAgainstTheFastestCpuPath) {
  const std::vector all = {
      timed(Backend::scalar, 100, 50),     timed(Backend::simd, 100, 1),
      timed(Backend::compute, 100, 4, 20), timed(Backend::simd, 400, 16),
      timed(Backend::compute, 400, 4, 20), timed(Backend::fragment, 400, 1, 2)};
  const Crossover drawing = crossover(all, all[2], false).value();
  EXPECT_EQ(drawing.kind, Crossover::Kind::from);
  EXPECT_NEAR(drawing.pixels, 200 * 200, 1e-6);
  EXPECT_EQ(crossover(all, all[2], true)->kind, Crossover::Kind::never);
  EXPECT_EQ(crossover(all, all[5], true)->kind, Crossover::Kind::always);
  EXPECT_FALSE(crossover(std::span(all).last(2), all[5], true));
  EXPECT_TRUE(remarks(all).at(0).contains("compute wins from about 200x200"));
}

TEST(Baseline, OnlyAChangeBeyondTheNoiseIsFlagged) {
  std::vector saved = {timed(Backend::simd, 64, 10), timed(Backend::simd, 32, 10)};
  saved[1].time->spread = 6;
  saved = from_json(to_json(saved), "saved");
  const auto change = [&](int side, double median) {
    Measurement m = timed(Backend::simd, side, median);
    attach_baseline(m, saved);
    return change_of(m);
  };
  EXPECT_EQ(change(64, 10.5), Change::within_noise);
  EXPECT_EQ(change(64, 15), Change::slower);
  EXPECT_EQ(change(64, 5), Change::faster);
  EXPECT_EQ(change(32, 15), Change::within_noise);
  EXPECT_EQ(change(16, 15), Change::none);
}

TEST(Baseline, OtherFilesAreRefused) {
  for (const char* text : {"", "{}", "[1]", R"([{"effect": 3}])"}) {
    EXPECT_THROW(from_json(text, "saved"), InputError) << text;
  }
}

TEST(Output, AShadersNameStaysText) {
  std::vector all = {timed(Backend::shader, 8, 1, 2)};
  all[0].effect = all[0].shader = "=<b>\"a\",\xff.frag";
  EXPECT_TRUE(split(to_csv(all), '\n').at(1).starts_with("\"'=<b>\"\"a\"\",\xff.frag\","));
  EXPECT_FALSE(to_html(all).contains("<b>"));
  EXPECT_TRUE(from_json(to_json(all), "saved").at(0).shader.starts_with("=<b>\"a\","));
}

TEST(Output, SeveralSizesMakeLinesAndOneMakesBars) {
  const std::vector all = {timed(Backend::simd, 8, 0.001), timed(Backend::simd, 64, 1)};
  EXPECT_TRUE(to_html(all).contains("<polyline points=\"64.0,290.0 400.0,81.5 \""));
  EXPECT_TRUE(to_html(std::span(all).first(1)).contains("<rect class=\"draw\""));
}

}  // namespace
}  // namespace pixref::parity::benchmark
