#include <ImfChannelList.h>
#include <ImfDeepScanLineOutputFile.h>
#include <ImfFrameBuffer.h>
#include <ImfOutputFile.h>
#include <ImfPartType.h>
#include <ImfRgbaFile.h>
#include <ImfStdIO.h>

#include <vector>

#include "core/text.h"
#include "tests/io/samples.h"
#include "tests/support/scratch_folder.h"

namespace pixref::test {
namespace {

constexpr Size kSize{5, 300};

/// Channel number n holds 1000 (n + 1) + y. The windows differ and the rows run upwards.
std::string openexr_file(const std::vector<std::string>& channels, Size size = kSize) {
  const Imath::Box2i window({-3, 7}, {size.width - 4, size.height + 6});
  Imf::Header header(Imath::Box2i({0, 0}, {99, 99}), window);
  header.lineOrder() = Imf::DECREASING_Y;
  std::vector<std::vector<float>> planes(channels.size());
  Imf::FrameBuffer buffer;
  for (size_t n = 0; n < channels.size(); ++n) {
    for (int y = 0; y < size.height; ++y) {
      planes[n].insert(planes[n].end(), size.width, 1000.0F * (n + 1) + y);
    }
    header.channels().insert(channels[n], Imf::Channel(Imf::FLOAT));
    buffer.insert(channels[n], Imf::Slice::Make(Imf::FLOAT, planes[n].data(), window));
  }
  Imf::StdOSStream stream;
  {
    Imf::OutputFile file(stream, header);
    file.setFrameBuffer(buffer);
    file.writePixels(size.height);
  }
  return stream.str();
}

Rgba top_left(const std::vector<std::string>& channels) {
  return decoded(openexr_file(channels)).at(0, 0);
}

TEST(Exr, RoundTripsEveryBit) {
  const ScratchFolder folder;
  for (const Format format : {Format::rgba16f, Format::rgba32f, Format::r32f}) {
    for (const Size size : {Size{1, 1}, Size{67, 531}}) {
      // Noise is stored raw, and the same with a blank half is compressed.
      Image image = random_bits(size, format);
      for (int round = 0; round < 2; ++round) {
        io::write_image(folder / "a.exr", image);
        const auto read = format == Format::r32f ? io::read_depth : io::read_image;
        ASSERT_TRUE(read(folder / "a.exr") == image) << to_string(format) << to_string(size);
        for (int y = 0; y < size.height; y += 2) std::ranges::fill(image.row(y), std::byte{});
      }
    }
  }
}

TEST(Exr, TakesTheDataWindowForTheImage) {
  const Image image = decoded(openexr_file({"R", "G", "B", "A"}));
  ASSERT_EQ(image.size(), kSize);
  for (int y = 0; y < kSize.height; ++y) {
    ASSERT_EQ(image.at(4, y), (Rgba{1000.0F + y, 2000.0F + y, 3000.0F + y, 4000.0F + y}));
  }
}

TEST(Exr, ChoosesItsChannels) {
  EXPECT_EQ(top_left({"B", "G", "R", "Z"}), (Rgba{3000, 2000, 1000, 1}));
  EXPECT_EQ(top_left({"Y"}), (Rgba{1000, 1000, 1000, 1}));
  EXPECT_EQ(top_left({"Y", "A"}), (Rgba{1000, 1000, 1000, 2000}));
  EXPECT_EQ(top_left({"R", "G"}), (Rgba{1000, 2000, 0, 1}));
  EXPECT_EQ(top_left({"left.r", "left.g", "left.b"}), (Rgba{1000, 2000, 3000, 1}));
  EXPECT_EQ(top_left({"V.Emit.R", "V.Emit.G", "V.Emit.B", "V.Combined.R", "V.Combined.G",
                      "V.Combined.B"}),
            (Rgba{4000, 5000, 6000, 1}));
  expect_refusal(openexr_file({"a.R", "a.G", "a.B", "b.R", "b.G", "b.B"}), "a.B, a.G");
  expect_refusal(openexr_file({"U", "V"}), "U, V");
}

TEST(Exr, FindsTheDepth) {
  const ScratchFolder folder;
  const auto depth = [&](const std::vector<std::string>& channels) {
    return io::read_depth(folder.write("d.exr", openexr_file(channels))).at(0, 0)[0];
  };
  EXPECT_EQ(depth({"R", "G", "B", "Z"}), 4000);
  EXPECT_EQ(depth({"V.Normal.Z", "V.Depth.Z"}), 2000);
  EXPECT_EQ(depth({"G", "R", "B", "N.Z"}), 2000);
  EXPECT_EQ(depth({"distance"}), 1000);
}

TEST(Exr, ReadsLuminanceAndChroma) {
  Imf::StdOSStream stream;
  {
    const std::vector<Imf::Rgba> pixels(64, Imf::Rgba(0.75F, 0.5F, 0.25F));
    Imf::RgbaOutputFile file(stream, Imf::Header(8, 8), Imf::WRITE_YC);
    file.setFrameBuffer(pixels.data(), 1, 8);
    file.writePixels(8);
  }
  const Rgba pixel = decoded(stream.str()).at(3, 3);
  for (int c = 0; c < 4; ++c) EXPECT_NEAR(pixel[c], (Rgba{0.75F, 0.5F, 0.25F, 1})[c], 0.02);
}

TEST(Exr, RefusesDeepTruncatedAndOversizedFiles) {
  Imf::Header header(4, 4);
  header.setType(Imf::DEEPSCANLINE);
  header.compression() = Imf::ZIPS_COMPRESSION;
  header.channels().insert("Z", Imf::Channel(Imf::FLOAT));
  Imf::StdOSStream deep;
  {
    const Imf::DeepScanLineOutputFile file(deep, header);
  }
  expect_refusal(deep.str(), "deep");

  expect_every_truncation_refused(openexr_file({"R", "G", "B"}, {5, 40}));
  expect_refusal(openexr_file({"Y"}, {16385, 1}), "16384x16384");
  std::string damaged = openexr_file({"Y"});
  damaged[damaged.size() - 9] ^= 4;
  expect_refusal(damaged, "corrupt");
}

}  // namespace
}  // namespace pixref::test
