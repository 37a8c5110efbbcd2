#include <pixref/gtest.h>

#include <cstdint>

namespace {

using pixref::Image;
using testing::Not;

Image test_card() {
  Image card({64, 48}, pixref::Format::rgba8);
  for (int y = 0; y < card.height(); ++y) {
    for (int x = 0; x < card.width(); ++x) card.set(x, y, {x / 63.0F, y / 47.0F, x % 8 / 7.0F, 1});
  }
  return card;
}

/// Stands for your engine: anything that can hand back pixels.
Image engine_invert(Image image) {
  for (int y = 0; y < image.height(); ++y) {
    for (uint32_t& pixel : image.row<uint32_t>(y)) pixel ^= 0x00FFFFFF;
  }
  return image;
}

TEST(Engine, Inverts) {
  const Image input = test_card();
  EXPECT_THAT(engine_invert(input), pixref::MatchesEffect({"invert"}, {input}));
  EXPECT_THAT(engine_invert(input), Not(pixref::MatchesEffect({"sepia"}, {input})));
}

TEST(Engine, GivesTheCpusVeryBytes) {
  const Image expected = pixref::render({"invert"}, {test_card()});
  EXPECT_THAT(engine_invert(test_card()), pixref::MatchesImage(expected));
  EXPECT_THAT(test_card(), Not(pixref::MatchesImage(expected)));
}

TEST(Shader, IsSepia) {
  pixref::Device device;
  const auto check = [&](const char* uniform) {
    return pixref::check_shader(device, "old_photo.frag", {"sepia", {"amount=0.8"}}, {uniform});
  };
  EXPECT_THAT(check("strength=0.8"), pixref::Passes());
  EXPECT_EQ(check("strength=0.79").verdict, pixref::Verdict::mismatch);
}

}  // namespace
