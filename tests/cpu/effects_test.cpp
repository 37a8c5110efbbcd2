// Each effect's fast path, envelope and trace against its naive version.

#include <gtest/gtest.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "cpu/envelope.h"
#include "cpu/trace.h"
#include "tests/cpu/cases.h"
#include "tests/cpu/naive.h"

namespace pixref::test {
namespace {

constexpr Size kSizes[] = {{1, 1}, {2, 1}, {1, 3}, {5, 4}, {17, 9}, {37, 22}};

/// Runs `check(x, y, c, undecided)` on every channel, and reports the first that fails.
template <class Check>
testing::AssertionResult everywhere(const Envelope& envelope, Check check) {
  for (int y = 0; y < envelope.lo.height(); ++y) {
    for (int x = 0; x < envelope.lo.width(); ++x) {
      const uint8_t flags = envelope.flags[y * envelope.lo.width() + x];
      for (int c = 0; c < 4; ++c) {
        if ((flags & Envelope::kUnbounded) == 0 && check(x, y, c, flags != 0)) continue;
        return testing::AssertionFailure()
               << "at " << x << "," << y << " channel " << c << " of "
               << to_string(envelope.lo.size()) << ", bounds " << envelope.lo.at(x, y)[c] << " to "
               << envelope.hi.at(x, y)[c];
      }
    }
  }
  return testing::AssertionSuccess();
}

bool contains(const Envelope& envelope, int x, int y, int c, double value) {
  return value >= envelope.lo.at(x, y)[c] && value <= envelope.hi.at(x, y)[c];
}

TEST(Effects, EightBitOutputIsTheRoundedNaiveValue) {
  unsigned seed = 0;
  for (const std::string& effect : effect_cases()) {
    const Chain chain = chain_of(effect);
    size_t undecided = 0;
    for (const Size size : kSizes) {
      const Inputs inputs = random_inputs(size, Format::rgba8, ++seed);
      const naive::Picture truth = naive::render(chain, inputs);
      const Plan plan = chain.plan(inputs, Format::rgba8);
      const Envelope envelope = cpu::envelope(plan, inputs);
      undecided += std::ranges::count(envelope.flags, Envelope::kUndecided);
      for (const cpu::Schedule& schedule : every_isa()) {
        const Image image = cpu::render(plan, inputs, schedule);
        ASSERT_TRUE(everywhere(
            envelope,
            [&](int x, int y, int c, bool close_call) {
              const double expected = 255 * std::clamp(truth.at(x, y)[c], 0.0, 1.0);
              return close_call || std::abs(image.row<uint8_t>(y)[4 * x + c] - expected) <= 0.51;
            }))
            << effect << " on " << to_string(schedule.isa);
      }
    }
    // The exception for close calls must not swallow the test. Gathers make many comparisons, and
    // in a long chain one close call leads to the next.
    EXPECT_LT(undecided, chain.needs_depth() || chain.links().size() > 2 ? 700 : 50) << effect;
  }
}

TEST(Effects, TheEnvelopeContainsTheNaiveValueAndIsTight) {
  unsigned seed = 1000;
  for (const std::string& effect : effect_cases()) {
    const Chain chain = chain_of(effect);
    for (const Size size : kSizes) {
      const Inputs inputs = random_inputs(size, Format::rgba32f, ++seed, size.width == 17 ? 30 : 1);
      const naive::Picture truth = naive::render(chain, inputs);
      const Plan plan = chain.plan(inputs, Format::rgba32f);
      const bool filters = effect.contains("dof") || effect.contains("directional") ||
                           effect.contains("linear") || effect.contains("night") ||
                           effect.contains("downscale");
      for (const Isa isa : available_isas()) {
        const Envelope envelope = cpu::envelope(plan, inputs, {}, {.isa = isa});
        const Image image = cpu::render(plan, inputs, {.isa = isa});
        ASSERT_TRUE(everywhere(
            envelope,
            [&](int x, int y, int c, bool close_call) {
              const float steps = 255 * (envelope.hi.at(x, y)[c] - envelope.lo.at(x, y)[c]);
              return contains(envelope, x, y, c, truth.at(x, y)[c]) &&
                     contains(envelope, x, y, c, image.at(x, y)[c]) &&
                     (close_call || size.width == 17 || steps < (filters ? 8 : 0.2));
            }))
            << effect << " on " << to_string(isa);
      }
    }
  }
}

TEST(Effects, EveryFormatAndToleranceContainsTheFastResult) {
  const cpu::Tolerance tolerances[] = {{},
                                       {.profile = find_profile("lax")},
                                       {.user_draws = 2},
                                       {.user_draws = 9, .leans_on_filtering = true}};
  unsigned seed = 2000;
  for (const std::string& effect : effect_cases()) {
    for (const Format format : kColorFormats) {
      const Inputs inputs = random_inputs({21, 10}, format, ++seed);
      const Format between = kColorFormats[seed / 5 % 5];
      const Plan plan = chain_of(effect).plan(inputs, format, between);
      const cpu::Schedule schedule = every_isa()[seed % every_isa().size()];
      const Image image = cpu::render(plan, inputs, schedule);
      const Envelope envelope = cpu::envelope(plan, inputs, tolerances[seed % 4], schedule);
      ASSERT_TRUE(everywhere(envelope,
                             [&](int x, int y, int c, bool) {
                               return contains(envelope, x, y, c, image.at(x, y)[c]);
                             }))
          << effect << " in " << to_string(format) << " through " << to_string(between);
    }
  }
}

TEST(Effects, TilesAndThreadsChangeNoBit) {
  const tbb::global_control allow(tbb::global_control::max_allowed_parallelism, 7);
  tbb::task_arena arena(7);
  const Inputs both[] = {random_inputs({701, 83}, Format::rgba32f, 1),
                         random_inputs({701, 83}, Format::rgba8, 1)};
  int turn = 0;
  for (const std::string& effect : effect_cases()) {
    const Inputs& inputs = both[++turn % 2];
    const Plan plan = chain_of(effect).plan(inputs, Format::rgba32f);
    const Image alone = cpu::render(plan, inputs, {.threads = 1});
    const auto same = [&](const Image& other) {
      return std::memcmp(alone.bytes().data(), other.bytes().data(), alone.bytes().size()) == 0;
    };
    EXPECT_TRUE(same(arena.execute([&] { return cpu::render(plan, inputs); }))) << effect;
    // Made pass by pass, the picture is cut into other tiles, and no band outlives another. Sums
    // may then be taken in another order, which can tip a comparison.
    const Image unfused = cpu::render_passes(plan, inputs).back();
    int different = 0;
    for (int y = 0; y < alone.height(); ++y) {
      const float* a = alone.row<float>(y).data();
      const float* b = unfused.row<float>(y).data();
      for (int i = 0; i < 4 * 701; ++i) different += std::abs(a[i] - b[i]) < 1e-5F ? 0 : 1;
    }
    EXPECT_LT(different, 10) << effect;
  }
}

TEST(Effects, WidePicturesAreRightAcrossTiles) {
  unsigned seed = 3000;
  for (const std::string& effect : effect_cases()) {
    if (!effect.contains("edge=") && !effect.contains("dof") && !effect.contains("cell=5"))
      continue;
    const bool bytes = effect.contains("box") || ++seed % 2 == 0;
    const Inputs inputs = random_inputs({1100, 6}, bytes ? Format::rgba8 : Format::rgba32f, seed);
    const Chain chain = chain_of(effect);
    const naive::Picture truth = naive::render(chain, inputs);
    const Plan plan = chain.plan(inputs, Format::rgba32f);
    const Envelope envelope = cpu::envelope(plan, inputs);
    const Image image = cpu::render(plan, inputs);
    EXPECT_TRUE(everywhere(envelope, [&](int x, int y, int c, bool) {
      return contains(envelope, x, y, c, truth.at(x, y)[c]) &&
             contains(envelope, x, y, c, image.at(x, y)[c]);
    })) << effect;
  }
}

TEST(Effects, EachPassIsInsideItsOwnEnvelopeAndItsTraceAgrees) {
  const Inputs inputs = random_inputs({23, 14}, Format::rgba32f, 3);
  for (const std::string& effect : effect_cases()) {
    const Plan plan = chain_of(effect).plan(inputs, Format::rgba32f);
    const std::vector<Image> images = cpu::render_passes(plan, inputs);
    for (size_t i = 0; i < images.size(); ++i) {
      const Envelope envelope = cpu::pass_envelope(plan, i, inputs, images);
      EXPECT_TRUE(everywhere(
          envelope,
          [&](int x, int y, int c, bool close_call) {
            const float value = images[i].at(x, y)[c];
            const bool traced = (x + 3 * y) % 29 == 0 && !close_call;
            return contains(envelope, x, y, c, value) &&
                   (!traced ||
                    std::abs(cpu::trace(plan, i, inputs, images, x, y).result[c] - value) < 1e-4);
          }))
          << effect << ", pass " << plan.passes[i].name;
    }
  }
}

}  // namespace
}  // namespace pixref::test
