#include "parity/metrics/metrics.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>

#include "core/error.h"
#include "parity/metrics/diff.h"
#include "tests/io/samples.h"
#include "tests/support/scratch_folder.h"

namespace pixref::parity {
namespace {

using test::random_bits;

constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

Image flat(int r, int g, int b, Size size = {64, 64}) {
  return {size, Format::rgba8, {r / 255.0F, g / 255.0F, b / 255.0F, 1}};
}

Image with_pixel(Image image, int x, int y, Rgba value) {
  image.set(x, y, value);
  return image;
}

Image edge_at(int column) {
  Image image = flat(0, 0, 0);
  for (int i = 0; i < 64 * 64; ++i) {
    if (i % 64 >= column) image.set(i % 64, i / 64, {1, 1, 1, 1});
  }
  return image;
}

/// Straight from the paper, one window at a time.
double naive_ssim(const Image& first, const Image& second) {
  double total = 0;
  int windows = 0;
  for (int y = 5; y < first.height() - 5; ++y) {
    for (int x = 5; x < first.width() - 5; ++x) {
      for (int c = 0; c < 3; ++c, ++windows) {
        double sum = 0, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
        for (int i = 0; i < 121; ++i) {
          const int dx = i % 11 - 5;
          const int dy = i / 11 - 5;
          const double weight = std::exp(-(dx * dx + dy * dy) / 4.5);
          const double p = first.row<uint8_t>(y + dy)[4 * (x + dx) + c] / 255.0;
          const double q = second.row<uint8_t>(y + dy)[4 * (x + dx) + c] / 255.0;
          sum += weight, a += weight * p, b += weight * q;
          aa += weight * p * p, bb += weight * q * q, ab += weight * p * q;
        }
        a /= sum, b /= sum;
        total += (2 * a * b + 1e-4) * (2 * (ab / sum - a * b) + 9e-4) /
                 ((a * a + b * b + 1e-4) * ((aa + bb) / sum - a * a - b * b + 9e-4));
      }
    }
  }
  return total / windows;
}

class Metrics : public testing::TestWithParam<Isa> {
 protected:
  static Perception perceive(const Image& a, const Image& b) {
    return perception({&a, &b}, GetParam());
  }
  static Judgement differences(const Image& a, const Image& b, float allowance = 0) {
    return difference({&a, &b}, allowance, GetParam()).judgement;
  }
};

INSTANTIATE_TEST_SUITE_P(, Metrics, testing::ValuesIn(available_isas()),
                         [](const auto& isa) { return std::string(to_string(isa.param)); });

TEST_P(Metrics, FlipMatchesNvidiasImplementation) {
  const auto expect_flip = [](const Image& a, const Image& b, double mean, double max) {
    const Perception found = perceive(a, b);
    EXPECT_NEAR(found.flip_mean, mean, 5e-6);
    EXPECT_NEAR(found.flip_max, max, 5e-6);
  };
  const Image grey = flat(128, 128, 128);
  expect_flip(flat(0, 0, 0), flat(255, 255, 255), 0.967388, 0.967388);
  expect_flip(grey, flat(129, 129, 129), 0.029863, 0.029863);
  expect_flip(flat(255, 0, 0), flat(0, 255, 0), 0.986665, 0.986665);
  expect_flip(edge_at(32), edge_at(33), 0.051732, 0.772917);
  expect_flip(grey, with_pixel(grey, 32, 32, {1, 1, 1, 1}), 0.001050, 0.378678);
}

TEST_P(Metrics, ScoresDoNotDependOnWhereTheTilesFall) {
  const Image grey = flat(128, 128, 128, {300, 120});
  const Perception middle = perceive(grey, with_pixel(grey, 100, 24, {1, 0, 0, 1}));
  for (const auto& [x, y] : {std::pair{223, 47}, {224, 48}, {215, 57}, {233, 38}}) {
    const Perception found = perceive(grey, with_pixel(grey, x, y, {1, 0, 0, 1}));
    EXPECT_NEAR(found.flip_mean, middle.flip_mean, 1e-9) << x;
    EXPECT_NEAR(*found.ssim, *middle.ssim, 1e-9) << x;
  }
}

TEST_P(Metrics, SsimMatchesTheDefinition) {
  for (const Size size : {Size{11, 11}, Size{241, 14}, Size{13, 61}}) {
    const Image a = random_bits(size, Format::rgba8);
    Image b = a;
    test::RandomBytes random(3);
    for (std::byte& byte : b.bytes()) byte ^= std::byte{random()} & std::byte{63};
    EXPECT_NEAR(*perceive(a, b).ssim, naive_ssim(a, b), 2e-6) << to_string(size);
  }
  EXPECT_FALSE(perceive(flat(0, 0, 0, {10, 40}), flat(9, 9, 9, {10, 40})).ssim);
}

TEST_P(Metrics, EqualValuesInOtherFormatsAreEqual) {
  const Image narrow = random_bits({37, 13}, Format::rgba8);
  for (const Format format : {Format::rgba16, Format::rgba32f}) {
    Image wide(narrow.size(), format);
    for (int i = 0; i < 37 * 13; ++i) wide.set(i % 37, i / 37, narrow.at(i % 37, i / 37));
    EXPECT_EQ(differences(narrow, wide).outside, 0);
    EXPECT_EQ(perceive(narrow, wide).flip_max, 0);
    EXPECT_EQ(perceive(narrow, wide).ssim, 1);
  }
}

TEST_P(Metrics, RmseAndPsnrAreOfTheColour) {
  const Image a = flat(10, 20, 30, {37, 5});
  const Image b = flat(13, 16, 30, {37, 5});
  const double rmse = difference({&a, &b}, 0, GetParam()).rmse;
  EXPECT_NEAR(rmse, std::sqrt(25.0 / 3) / 255, 1e-8);
  EXPECT_NEAR(psnr(rmse), 38.9226, 1e-4);
  EXPECT_EQ(psnr(0), kInfinity);
}

TEST_P(Metrics, FindsTheLastBitOfAnySample) {
  for (const Format format : {Format::rgba8, Format::rgba16, Format::rgba16f, Format::rgba32f}) {
    const Image a({35, 2}, format, {0, 0.5F, 1, 1});
    const int sample_bytes = bytes_per_pixel(format) / 4;
    for (int sample = 0; sample < 4 * 35; ++sample) {
      Image b = a;
      b.row(1)[sample * sample_bytes] ^= std::byte{1};
      const Judgement found = differences(a, b);
      ASSERT_EQ(found.outside, 1) << to_string(format) << sample;
      ASSERT_EQ(4 * found.worst->x + found.worst->channel, sample);
      ASSERT_EQ(found.worst->y, 1);
    }
  }
}

TEST_P(Metrics, AnAllowanceIsExactAtEveryLevel) {
  for (int level = 0; level < 254; ++level) {
    const Image a = flat(level, 0, 0, {1, 1});
    ASSERT_EQ(differences(a, flat(level + 1, 0, 0, {1, 1}), 1).outside, 0) << level;
    ASSERT_EQ(differences(a, flat(level + 1, 0, 0, {1, 1}), 0.99F).outside, 1) << level;
    ASSERT_EQ(differences(a, flat(level + 2, 0, 0, {1, 1}), 1).outside, 1) << level;
  }
}

TEST_P(Metrics, NanEqualsOnlyNan) {
  const std::array values = {0.0F, kNan, kInfinity, -kInfinity};
  for (size_t i = 0; i < values.size(); ++i) {
    for (size_t j = 0; j < values.size(); ++j) {
      // The second pixel differs a little, so that no shortcut applies.
      const Image a({20, 20}, Format::rgba32f, {values[i], 0, 0, 1});
      const Image b = with_pixel(Image(a.size(), a.format(), {values[j], 0, 0, 1}), 1, 0,
                                 {values[j], 0.5F, 0, 1});
      EXPECT_EQ(differences(a, b, 255).non_finite, i == j ? 0 : 400) << i << j;
      EXPECT_EQ(differences(a, b, 255).outside, i == j ? 0 : 400) << i << j;
      EXPECT_TRUE(std::isfinite(perceive(a, b).flip_mean + *perceive(a, b).ssim));
    }
  }
}

TEST(Diff, SpendsItsBudgetAndHonoursItsMask) {
  const Image a = flat(9, 9, 9, {20, 10});
  const Image b = with_pixel(with_pixel(a, 3, 4, {1, 1, 1, 1}), 19, 9, {1, 0, 0, 1});
  EXPECT_EQ(diff_images(a, a).verdict, Verdict::pass);
  EXPECT_EQ(diff_images(a, b).verdict, Verdict::mismatch);
  EXPECT_EQ(diff_images(a, b, {.budget = 1}).verdict, Verdict::mismatch);
  EXPECT_EQ(diff_images(a, b, {.budget = 2}).verdict, Verdict::pass);
  EXPECT_EQ(diff_images(a, b, {.budget_share = 0.009}).verdict, Verdict::mismatch);
  EXPECT_EQ(diff_images(a, b, {.budget_share = 0.01}).verdict, Verdict::pass);

  const Image mask = with_pixel(flat(0, 0, 0, a.size()), 3, 4, {1, 1, 1, 1});
  const Result masked = diff_images(a, b, {.mask = mask, .pictures = true});
  EXPECT_EQ(masked.total.outside, 1);
  EXPECT_EQ(masked.total.worst->x, 19);
  EXPECT_EQ(judge(masked.pictures->actual, masked.pictures->envelope).outside, 1);
  EXPECT_EQ(diff_images(a, b, {.mask = flat(255, 255, 255, a.size())}).verdict,
            Verdict::inconclusive);
  EXPECT_THROW(diff_images(a, b, {.mask = flat(0, 0, 0)}), InputError);
  EXPECT_EQ(diff_images(a, flat(9, 9, 9), {.budget_share = 1}).verdict, Verdict::mismatch);
}

TEST(Diff, NamesTheCause) {
  const Image upright = random_bits({40, 30}, Format::rgba8);
  Image flipped = upright;
  for (int y = 0; y < 30; ++y) std::ranges::copy(upright.row(29 - y), flipped.row(y).begin());
  EXPECT_EQ(diff_images(upright, flipped, {.allowance = 1}).cause->kind, Cause::Kind::flip);
  EXPECT_FALSE(diff_images(upright, flipped, {.detail_limit = 0}).cause);

  const Image sound({20, 20}, Format::rgba32f, {0.5F, 0.5F, 0.5F, 1});
  const Image broken = with_pixel(sound, 3, 3, {kNan, 0, 0, 1});
  EXPECT_EQ(diff_images(sound, broken).cause->kind, Cause::Kind::nan);
  EXPECT_EQ(diff_images(broken, sound).verdict, Verdict::mismatch);
}

TEST(Diff, ListsTheImagesOfBothFolders) {
  const test::ScratchFolder folder;
  for (const char* name : {"a/x.png", "a/deep/y.EXR", "a/notes.txt", "b/x.png", "b/z.tga"})
    folder.write(name, "");
  EXPECT_EQ(images_under(folder / "a/", folder / "b"),
            (std::vector<std::filesystem::path>{"deep/y.EXR", "x.png", "z.tga"}));
  EXPECT_THROW(images_under(folder / "a", folder / "missing"), InputError);
}

}  // namespace
}  // namespace pixref::parity
