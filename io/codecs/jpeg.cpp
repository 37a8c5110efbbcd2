// JPEG through libjpeg-turbo, which only warns of most damage and then makes pixels up.

#include <array>
#include <csetjmp>
#include <cstdio>
#include <utility>

// These need <cstdio>, and this order.
#include <jpeglib.h>

#include <jerror.h>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/packed_pixels.h"

namespace pixref::io {
namespace {

using namespace std::string_view_literals;

/// Owns libjpeg's state, and turns its errors and its warnings of damage into exceptions.
class Decompressor {
 public:
  Decompressor() {
    info_.err = jpeg_std_error(&errors_);
    info_.client_data = this;
    errors_.error_exit = fail;
    errors_.emit_message = [](j_common_ptr info, int level) {
      const int code = info->err->msg_code;
      const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL;
      if (level < 0 && !harmless) fail(info);
    };
  }
  Decompressor(const Decompressor&) = delete;
  Decompressor& operator=(const Decompressor&) = delete;
  ~Decompressor() { jpeg_destroy_decompress(&info_); }

  const jpeg_decompress_struct* operator->() const { return &info_; }

  /// An error jumps out of `calls`, which must therefore own nothing.
  template <class Calls>
  void run(Calls calls) {
    if (setjmp(escape_) == 0) return calls(&info_);
    if (errors_.msg_code == JWRN_JPEG_EOF) throw truncated();
    std::array<char, JMSG_LENGTH_MAX> message{};
    errors_.format_message(reinterpret_cast<j_common_ptr>(&info_), message.data());
    throw InputError("{}", message.data());
  }

 private:
  static void fail(j_common_ptr info) {
    std::longjmp(static_cast<Decompressor*>(info->client_data)->escape_, 1);
  }

  jpeg_decompress_struct info_{};
  jpeg_error_mgr errors_{};
  std::jmp_buf escape_{};
};

std::string find_exif(jpeg_saved_marker_ptr marker) {
  constexpr std::string_view kPrefix = "Exif\0\0"sv;
  for (; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(kPrefix)) return std::string(data.substr(kPrefix.size()));
  }
  return {};
}

/// Adobe's files store each ink inverted, which makes it the light that the ink lets through.
void cmyk_to_rgba(Image& image, bool inverted) {
  for (int y = 0; y < image.height(); ++y) {
    for (uint32_t& pixel : image.row<uint32_t>(y)) {
      const uint32_t light = inverted ? pixel : ~pixel;
      const auto under_black = [&](int shift) {
        return ((light >> shift & 255) * (light >> 24) + 127) / 255;
      };
      pixel = pack_rgba(under_black(0), under_black(8), under_black(16));
    }
  }
}

}  // namespace

Image decode_jpeg(std::string_view file) {
  Decompressor jpeg;
  jpeg.run([&](j_decompress_ptr info) {
    jpeg_create_decompress(info);
    jpeg_mem_src(info, reinterpret_cast<const uint8_t*>(file.data()), file.size());
    jpeg_save_markers(info, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(info, TRUE);
  });
  const Size size = checked_size(jpeg->image_width, jpeg->image_height);
  // Huffman coding spends at least a bit on each block of 8x8 pixels.
  if (!jpeg->arith_code && size.pixels() / 64 / 8 > file.size()) throw truncated();
  const std::string exif = find_exif(jpeg->marker_list);
  const bool cmyk = jpeg->out_color_space == JCS_CMYK;

  Image image(size, Format::rgba8);
  jpeg.run([&](j_decompress_ptr info) {
    if (!cmyk) info->out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(info);
    for (int y = 0; y < size.height; ++y) {
      JSAMPROW row = image.row<uint8_t>(y).data();
      jpeg_read_scanlines(info, &row, 1);
    }
    jpeg_finish_decompress(info);
  });
  if (cmyk) cmyk_to_rgba(image, jpeg->saw_Adobe_marker);
  return upright(std::move(image), exif);
}

}  // namespace pixref::io
