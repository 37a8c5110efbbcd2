#include <png.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <vector>

#include "tests/io/samples.h"

namespace pixref::test {
namespace {

using namespace std::string_literals;

struct Layout {
  int color_type = PNG_COLOR_TYPE_RGB;
  int depth = 8;
  Size size{13, 7};
  int filter = PNG_ALL_FILTERS;
  bool interlaced = false;
  bool transparency = false;
  size_t chunk_bytes = 8192;
};

/// A file of random samples, few enough in kind that filters tie and the transparent colour occurs.
std::string libpng_file(const Layout& layout) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp from, png_bytep bytes, size_t count) {
    static_cast<std::string*>(png_get_io_ptr(from))->append(bytes, bytes + count);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, layout.size.width, layout.size.height, layout.depth, layout.color_type,
               layout.interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, 0, 0);
  png_set_filter(png, 0, layout.filter);
  png_set_compression_level(png, 1);
  png_set_compression_buffer_size(png, layout.chunk_bytes);

  RandomBytes random(layout.depth + layout.color_type);
  std::array<png_color, 256> palette{};
  for (png_color& color : palette) color = {random(), random(), random()};
  if (layout.color_type == PNG_COLOR_TYPE_PALETTE) {
    png_set_PLTE(png, info, palette.data(), 1 << layout.depth);
  }
  const png_byte first_alpha = 77;
  const png_color_16 black{};
  if (layout.transparency) png_set_tRNS(png, info, &first_alpha, 1, &black);

  const size_t length = png_get_rowbytes(png, info);
  std::vector<png_byte> samples(length * layout.size.height);
  for (png_byte& sample : samples) sample = random() < 170 ? 0 : random();
  std::vector<png_bytep> rows(layout.size.height);
  for (size_t y = 0; y < rows.size(); ++y) rows[y] = &samples[length * y];
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

Image libpng_image(std::string_view file) {
  png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_read_fn(png, &file, [](png_structp from, png_bytep bytes, size_t count) {
    auto& rest = *static_cast<std::string_view*>(png_get_io_ptr(from));
    rest.remove_prefix(rest.copy(reinterpret_cast<char*>(bytes), count));
  });
  png_read_info(png, info);
  Image image(checked_size(png_get_image_width(png, info), png_get_image_height(png, info)),
              png_get_bit_depth(png, info) == 16 ? Format::rgba16 : Format::rgba8);
  png_set_expand(png);
  png_set_gray_to_rgb(png);
  png_set_add_alpha(png, 0xFFFF, PNG_FILLER_AFTER);
  png_set_swap(png);
  std::vector<png_bytep> rows(image.height());
  for (int y = 0; y < image.height(); ++y) rows[y] = image.row<png_byte>(y).data();
  png_read_image(png, rows.data());
  png_read_end(png, nullptr);
  png_destroy_read_struct(&png, &info, nullptr);
  return image;
}

std::string big_endian(uint32_t value) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(std::byteswap(value));
  return {bytes.begin(), bytes.end()};
}

std::string chunk(const std::string& type, const std::string& body) {
  const std::string both = type + body;
  return big_endian(body.size()) + both +
         big_endian(crc32(0, reinterpret_cast<const Bytef*>(both.data()), both.size()));
}

std::string compressed(const std::string& rows) {
  uLongf length = compressBound(rows.size());
  std::string data(length, '\0');
  compress(reinterpret_cast<Bytef*>(data.data()), &length,
           reinterpret_cast<const Bytef*>(rows.data()), rows.size());
  return data.substr(0, length);
}

/// An 8-bit file with sound chunk checksums round whatever it is given.
std::string assembled(Size size, const std::string& chunks, char color_type = 0) {
  const std::string header =
      big_endian(size.width) + big_endian(size.height) + '\x08' + color_type + "\0\0\0"s;
  return "\x89PNG\r\n\x1A\n" + chunk("IHDR", header) + chunks + chunk("IEND", "");
}

TEST(Png, ReadsEveryLayoutAsLibpngDoes) {
  const std::vector<std::pair<int, std::vector<int>>> types = {
      {PNG_COLOR_TYPE_GRAY, {1, 2, 4, 8, 16}},
      {PNG_COLOR_TYPE_PALETTE, {1, 2, 4, 8}},
      {PNG_COLOR_TYPE_RGB, {8, 16}},
      {PNG_COLOR_TYPE_GRAY_ALPHA, {8, 16}},
      {PNG_COLOR_TYPE_RGBA, {8, 16}}};
  for (const auto& [type, depths] : types) {
    for (const int depth : depths) {
      for (const Size size : {Size{1, 1}, Size{3, 2}, Size{37, 11}}) {
        for (int variant = 0; variant < 20; ++variant) {
          const std::string file =
              libpng_file({type, depth, size, PNG_FILTER_NONE << variant % 5, variant % 2 == 1,
                           variant >= 10 && (type & PNG_COLOR_MASK_ALPHA) == 0});
          ASSERT_TRUE(decoded(file) == libpng_image(file))
              << type << ", " << depth << " bits, " << to_string(size) << ", variant " << variant;
        }
      }
    }
  }
}

TEST(Png, ReadsAFileOfManyBatchesAndTinyChunks) {
  const std::string file = libpng_file({.size = {1001, 777}, .chunk_bytes = 61});
  EXPECT_TRUE(decoded(file) == libpng_image(file));
}

TEST(Png, ReadsAChecksumThatStraddlesTwoHelpingsOfInput) {
  // Stored blocks, so that the stream's length follows the picture's byte by byte.
  constexpr size_t kHelping = 256 << 10;
  for (size_t overhang = 0; overhang < 8; ++overhang) {
    const Size size{511, 500};
    const std::string rows(512 * 500, '\0');
    std::string data = "\x78\x01";
    size_t blocks = 0;
    // Each block adds five bytes, and the picture's last rows make up the rest.
    while ((2 + rows.size() + 5 * blocks + 4) < kHelping + overhang) ++blocks;
    for (size_t i = 0, done = 0; i < blocks; ++i) {
      const size_t count = rows.size() * (i + 1) / blocks - done;
      data += {static_cast<char>(i + 1 == blocks), static_cast<char>(count),
               static_cast<char>(count >> 8), static_cast<char>(~count),
               static_cast<char>(~count >> 8)};
      data.append(count, '\0');
      done += count;
    }
    data += big_endian(adler32(1, reinterpret_cast<const Bytef*>(rows.data()), rows.size()));
    EXPECT_EQ(refusal(assembled(size, chunk("IDAT", data))), "") << data.size();
    data.back() ^= 1;
    expect_refusal(assembled(size, chunk("IDAT", data)), "damaged");
  }
}

TEST(Png, WritesWhatLibpngReadsBack) {
  for (const Format format : {Format::rgba8, Format::rgba16}) {
    for (const Size size : {Size{1, 1}, Size{5, 3}, Size{16384, 13}, Size{331, 701}}) {
      Image image = random_bits(size, format);
      ASSERT_TRUE(libpng_image(io::encode_png(image)) == image) << to_string(size);

      // Flat and opaque, but for the last pixel the second time.
      image = Image(size, format, {0.2F, 0.4F, 0.7F, 1});
      ASSERT_TRUE(libpng_image(io::encode_png(image)) == image) << to_string(size);
      image.bytes().back() = std::byte{254};
      ASSERT_TRUE(libpng_image(io::encode_png(image)) == image) << to_string(size);
      image = Image(size, format, {0, 0, 0, 0});
      ASSERT_TRUE(libpng_image(io::encode_png(image)) == image) << to_string(size);
    }
  }
}

TEST(Png, WritesRunsOfEveryLengthAndVeryRareValues) {
  // Steps along a row become single literals between runs. Their sizes are so unevenly spread that
  // a plain Huffman code would be too long.
  Image image({16384, 6}, Format::rgba8);
  uint32_t step = 0;
  uint8_t level = 0;
  for (size_t i = 0, next = 0; i < image.bytes().size(); ++i) {
    if (i == next) {
      level += 1 + std::countr_zero(++step);
      next += step < 600 ? step : 1;
    }
    image.bytes()[i] = std::byte{level};
  }
  EXPECT_TRUE(libpng_image(io::encode_png(image)) == image);
}

TEST(Png, RefusesEveryTruncationAndEveryFlippedBit) {
  std::string file = libpng_file({});
  expect_every_truncation_refused(file);
  for (size_t bit = 0; bit < 8 * file.size(); ++bit) {
    file[bit / 8] ^= 1 << bit % 8;
    ASSERT_NE(refusal(file), "") << bit;
    file[bit / 8] ^= 1 << bit % 8;
  }
}

TEST(Png, RefusesDamageUnderSoundChunkChecksums) {
  const std::string data = compressed("\0ab\0cd"s);
  ASSERT_EQ(refusal(assembled({2, 2}, chunk("IDAT", data))), "");
  expect_refusal(assembled({2, 3}, chunk("IDAT", data)), "fewer pixels");
  expect_refusal(assembled({2, 1}, chunk("IDAT", data)), "more pixels");
  expect_refusal(assembled({2, 2}, ""), "truncated");
  expect_refusal(assembled({2, 1}, chunk("IDAT", compressed("\5ab"))), "unknown filter");
  expect_refusal(assembled({2, 2}, chunk("PLTE", "rgb") + chunk("IDAT", data), 3), "palette");
  expect_refusal(assembled({2, 2}, chunk("IDAT", data), 5), "header");
  expect_refusal(assembled({2, 2}, chunk("CgBI", "") + chunk("IDAT", data)), "critical");
  for (size_t length = 0; length < data.size(); ++length) {
    EXPECT_NE(refusal(assembled({2, 2}, chunk("IDAT", data.substr(0, length)))), "") << length;
  }
  std::string wrong_sum = data;
  wrong_sum.back() ^= 1;
  expect_refusal(assembled({2, 2}, chunk("IDAT", wrong_sum)), "damaged");
}

TEST(Png, RefusesASizePastTheLimitOrPastItsData) {
  const std::string data = chunk("IDAT", compressed("\0a"s));
  expect_refusal(assembled({16385, 1}, data), "16384x16384");
  expect_refusal(assembled({0, 1}, data), "limits");
  expect_refusal(assembled({16384, 16384}, data), "truncated");
}

TEST(Png, HonoursEachExifOrientation) {
  // The stored picture is abc over def.
  const std::array<std::string_view, 8> upright = {"abcdef", "cbafed", "fedcba", "defabc",
                                                   "adbecf", "daebfc", "fcebda", "cfbead"};
  for (char orientation = 1; orientation <= 8; ++orientation) {
    const std::string exif = "II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0"s + orientation + "\0\0\0"s;
    const Image image =
        decoded(assembled({3, 2}, chunk("eXIf", exif) + chunk("IDAT", compressed("\0abc\0def"s))));
    std::string reds;
    for (size_t i = 0; i < image.bytes().size(); i += 4)
      reds += static_cast<char>(image.bytes()[i]);
    EXPECT_EQ(reds, upright[orientation - 1]) << int{orientation};
    EXPECT_EQ(image.width(), orientation < 5 ? 3 : 2);
  }
}

}  // namespace
}  // namespace pixref::test
