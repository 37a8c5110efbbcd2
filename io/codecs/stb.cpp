// TGA, BMP and Radiance HDR through stb_image. Left to itself it takes a truncated file for a whole
// one, or hangs on it, and allocates whatever the header asks for.

#include <stb_image.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <memory>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/packed_pixels.h"

namespace pixref::io {
namespace {

constexpr size_t kTgaHeaderBytes = 18;

/// Feeds the library, and notices when it wants more than the file has.
struct Source {
  static int read(void* self, char* out, int wanted) {
    Source& source = *static_cast<Source*>(self);
    if (source.read_ahead == nullptr) source.read_ahead = out;
    const int count = static_cast<int>(source.rest.copy(out, wanted));
    source.rest.remove_prefix(count);
    if (count == wanted || (count > 0 && out == source.read_ahead)) return count;
    // Zeros would be empty runs for ever. Line feeds end a header and a row alike.
    source.overran = true;
    std::fill(out + count, out + wanted, '\n');
    return wanted;
  }
  static void skip(void* self, int count) {
    Source& source = *static_cast<Source*>(self);
    source.overran |= static_cast<size_t>(count) > source.rest.size();
    source.rest.remove_prefix(std::min<size_t>(count, source.rest.size()));
  }
  static int at_end(void* self) { return static_cast<Source*>(self)->rest.empty() ? 1 : 0; }

  std::string_view rest;
  const char* read_ahead = nullptr;  ///< The library's own buffer, which need not be filled.
  bool overran = false;
};

InputError unreadable() {
  return InputError("the file is corrupt or of an unsupported kind ({})", stbi_failure_reason());
}

/// `decode` is stbi_load_from_callbacks, or its twin for floats.
template <class Decoder>
Image load_with(Decoder decode, std::string_view file, Format format) {
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(file.data()),
                            static_cast<int>(std::min<size_t>(file.size(), INT_MAX)), &width,
                            &height, &channels) == 0) {
    throw unreadable();
  }
  const Size size = checked_size(width, std::abs(int64_t{height}));
  constexpr size_t kMostPixelsInAByte = 64;  // TGA's longest run of grey.
  if (size.pixels() / kMostPixelsInAByte > file.size()) throw truncated();

  Source source{file};
  const stbi_io_callbacks callbacks{Source::read, Source::skip, Source::at_end};
  const std::unique_ptr<void, decltype(&stbi_image_free)> pixels(
      decode(&callbacks, &source, &width, &height, &channels, 4), stbi_image_free);
  if (source.overran) throw truncated();
  if (!pixels) throw unreadable();
  if (Size{width, height} != size) throw corrupt("its header gives two sizes");
  Image image(size, format);
  std::memcpy(image.bytes().data(), pixels.get(), image.bytes().size());
  return image;
}

}  // namespace

Image decode_bmp(std::string_view file) {
  return load_with(stbi_load_from_callbacks, file, Format::rgba8);
}

Image decode_radiance(std::string_view file) {
  return load_with(stbi_loadf_from_callbacks, file, Format::rgba32f);
}

bool resembles_tga(std::string_view file) {
  constexpr std::string_view kImageTypes = "\x01\x02\x03\x09\x0A\x0B";
  return file.size() >= kTgaHeaderBytes && (file[1] == 0 || file[1] == 1) &&
         kImageTypes.contains(file[2]);
}

/// The library misreads or ignores three fields of the header.
Image decode_tga(std::string_view file) {
  const bool palette_offset = file[1] == 1 && load<uint16_t>(&file[3]) != 0;
  const bool declares_alpha = (file[17] & 15) != 0;
  const bool right_to_left = (file[17] & 16) != 0;
  if (palette_offset) throw InputError("its palette does not start at 0; save it as PNG");

  Image image = load_with(stbi_load_from_callbacks, file, Format::rgba8);
  // Many writers store an alpha without declaring it, so only a blank one is taken for padding.
  const std::span pixels(image.row<uint32_t>(0).data(), image.size().pixels());
  if (!declares_alpha &&
      std::ranges::none_of(pixels, [](uint32_t pixel) { return (pixel & kOpaque) != 0; })) {
    for (uint32_t& pixel : pixels) pixel |= kOpaque;
  }
  for (int y = 0; right_to_left && y < image.height(); ++y)
    std::ranges::reverse(image.row<uint32_t>(y));
  return image;
}

}  // namespace pixref::io
