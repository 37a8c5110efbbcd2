// JPEG, TGA, BMP and Radiance HDR.

#include <stb_image.h>
#include <stb_image_write.h>

#include <array>
#include <cmath>
#include <cstring>
#include <initializer_list>
#include <vector>

#include "tests/io/samples.h"

namespace pixref::test {
namespace {

using namespace std::string_literals;

constexpr Size kSize{19, 9};

void append(void* file, void* bytes, int count) {
  static_cast<std::string*>(file)->append(static_cast<char*>(bytes), count);
}

/// Random samples in runs of three pixels.
std::vector<uint8_t> samples(int channels) {
  RandomBytes random(channels);
  std::vector<uint8_t> values(kSize.pixels() * channels);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = i / channels % 5 < 3 ? random() : values[i - channels];
  }
  return values;
}

/// `write` is stb's writer of TGA or BMP.
template <class Writer>
std::string stb_file(Writer write, int channels) {
  std::string file;
  write(append, &file, kSize.width, kSize.height, channels, samples(channels).data());
  return file;
}

Image stb_image(const std::string& file) {
  Size size;
  stbi_uc* pixels =
      stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                            static_cast<int>(file.size()), &size.width, &size.height, nullptr, 4);
  Image image(size, Format::rgba8);
  std::memcpy(image.bytes().data(), pixels, image.bytes().size());
  stbi_image_free(pixels);
  return image;
}

std::string jpeg_file() {
  std::vector<uint8_t> ramps(kSize.pixels() * 3);
  for (size_t i = 0; i < ramps.size(); ++i) ramps[i] = i % (3 * kSize.width) * (i % 3 + 1) + i / 9;
  std::string file;
  stbi_write_jpg_to_func(append, &file, kSize.width, kSize.height, 3, ramps.data(), 95);
  return file;
}

std::string radiance_file(int width) {
  std::vector<float> values(size_t{3} * width * 4);
  for (size_t i = 0; i < values.size(); ++i) values[i] = std::ldexp(1.0F + i % 3, i / 12 - 3);
  std::string file;
  stbi_write_hdr_to_func(append, &file, width, 4, 3, values.data());
  return file;
}

/// Little-endian fields of `bytes` bytes each.
std::string fields(int bytes, std::initializer_list<int64_t> values) {
  std::string packed;
  for (const int64_t value : values) {
    for (int i = 0; i < bytes; ++i) packed += static_cast<char>(value >> 8 * i);
  }
  return packed;
}

std::string bmp_file(Size size, int bits, int compression, const std::string& table,
                     const std::string& pixels) {
  return "BM" + fields(4, {0, 0, 54 + std::ssize(table), 40, size.width, size.height}) +
         fields(2, {1, bits}) + fields(4, {compression, 0, 0, 0, 0, 0}) + table + pixels;
}

/// Each pixel as 0xAABBGGRR.
std::vector<uint32_t> words(const Image& image) {
  const uint32_t* first = image.row<uint32_t>(0).data();
  return {first, first + image.size().pixels()};
}

using Words = std::vector<uint32_t>;
constexpr uint32_t kRed = 0xFF0000FF;
constexpr uint32_t kBlue = 0xFFFF0000;

TEST(Jpeg, AgreesWithAnotherDecoder) {
  const Image ours = decoded(jpeg_file());
  const Image theirs = stb_image(jpeg_file());
  ASSERT_EQ(ours.size(), kSize);
  for (size_t i = 0; i < ours.bytes().size(); ++i) {
    ASSERT_NEAR(static_cast<int>(ours.bytes()[i]), static_cast<int>(theirs.bytes()[i]), 2) << i;
  }
}

TEST(Jpeg, HonoursExifOrientation) {
  const std::string exif =
      "\xFF\xE1\0\x1E"s + "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0"s;
  const Image stored = decoded(jpeg_file());
  const Image turned = decoded(jpeg_file().insert(2, exif));
  ASSERT_EQ(turned.size(), (Size{kSize.height, kSize.width}));
  EXPECT_EQ(turned.at(kSize.height - 1, 0), stored.at(0, 0));
  EXPECT_EQ(turned.at(0, 0), stored.at(0, kSize.height - 1));
}

TEST(Jpeg, RefusesAHoleInItsData) {
  std::string file = jpeg_file();
  expect_refusal(file.erase(file.size() - 60, 58), "premature end");
}

TEST(Tga, ReadsWhatStbWrites) {
  for (const int run_length : {0, 1}) {
    stbi_write_tga_with_rle = run_length;
    for (int channels = 1; channels <= 4; ++channels) {
      const std::string file = stb_file(stbi_write_tga_to_func, channels);
      EXPECT_TRUE(decoded(file) == stb_image(file)) << channels;
      expect_every_truncation_refused(file);
    }
  }
}

TEST(Tga, ReadsPalettesDirectionsAndPaddedAlpha) {
  const auto indexed = [](int descriptor, const std::string& pixels) {
    return fields(1, {0, 1, 1, 0, 0, 2, 0, 16}) + fields(2, {0, 0, 2, 2}) +
           fields(1, {8, descriptor}) + fields(2, {0x7C00, 0x001F}) + pixels;
  };
  EXPECT_EQ(words(decoded(indexed(0x00, "\0\1\1\1"s))), (Words{kBlue, kBlue, kRed, kBlue}));
  EXPECT_EQ(words(decoded(indexed(0x30, "\0\1\1\1"s))), (Words{kBlue, kRed, kBlue, kBlue}));
  expect_refusal(indexed(0, "\0\1\1\1"s).replace(3, 1, "\5"), "palette");

  const std::string header = fields(2, {0, 2, 0, 0, 0, 0, 1, 1}) + '\x20';
  EXPECT_EQ(words(decoded(header + '\0' + fields(4, {0xFF}))), Words{kBlue});
  EXPECT_EQ(words(decoded(header + '\x08' + fields(4, {0xFF}))), Words{0x00FF0000});
}

TEST(Bmp, ReadsWhatStbWrites) {
  for (const int channels : {3, 4}) {
    const std::string file = stb_file(stbi_write_bmp_to_func, channels);
    EXPECT_TRUE(decoded(file) == stb_image(file)) << channels;
    expect_every_truncation_refused(file);
  }
}

TEST(Bmp, ReadsPalettesAndMasks) {
  const std::string palette = fields(4, {0xFF0000, 0x0000FF});
  EXPECT_EQ(words(decoded(bmp_file({2, 2}, 1, 0, palette, fields(4, {0x40, 0xC0})))),
            (Words{kBlue, kBlue, kRed, kBlue}));
  EXPECT_EQ(words(decoded(bmp_file({1, -2}, 32, 0, "", palette))), (Words{kRed, kBlue}));
  EXPECT_EQ(words(decoded(bmp_file({2, 1}, 16, 3, fields(4, {0xF800, 0x7E0, 0x1F}),
                                   fields(2, {0xF800, 0x0400})))),
            (Words{kRed, 0xFF008200}));

  expect_refusal(bmp_file({1, 1}, 8, 1, palette, fields(1, {1, 1, 0, 1})), "unsupported");
}

TEST(Radiance, ReadsFlatAndCodedRows) {
  for (const int width : {3, 40}) {
    const Image image = decoded(radiance_file(width));
    ASSERT_EQ(image.size(), (Size{width, 4}));
    for (int i = 0; i < 4 * width; ++i) {
      const float unit = std::ldexp(1.0F, i / 4 - 3);
      ASSERT_EQ(image.at(i % width, i / width), (Rgba{unit, 2 * unit, 3 * unit, 1})) << i;
    }
    expect_every_truncation_refused(radiance_file(width));
  }
}

TEST(SimpleFormats, RefuseASizePastTheLimitOrPastTheirData) {
  for (const int side : {16384, 16385}) {
    const std::string_view reason = side == 16384 ? "truncated" : "16384x16384";
    expect_refusal(fields(2, {0, 10, 0, 0, 0, 0, side, side, 24}), reason);
    expect_refusal(bmp_file({side, side}, 24, 0, "", ""), reason);
    expect_refusal(formatted("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {} +X {}\n", side, side),
                   reason);
    std::string jpeg = jpeg_file();
    const std::string big_endian = fields(1, {side >> 8, side});
    expect_refusal(jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, big_endian + big_endian), reason);
  }
  expect_every_truncation_refused(jpeg_file());
}

TEST(SimpleFormats, ThrowNothingButInputErrorsForRandomDamage) {
  RandomBytes random(7);
  for (const std::string& sound :
       {jpeg_file(), radiance_file(40), stb_file(stbi_write_tga_to_func, 4),
        stb_file(stbi_write_bmp_to_func, 4)}) {
    int refused = 0;
    for (int trial = 0; trial < 1000; ++trial) {
      std::string file = sound;
      file[random() % 64] = static_cast<char>(random());
      file[(random() * 256 + random()) % file.size()] = static_cast<char>(random());
      refused += refusal(file).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 50);
  }
}

}  // namespace
}  // namespace pixref::test
