// The orientation tag of EXIF (CIPA DC-008), which says how a camera was held.

#include <algorithm>

#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"

namespace pixref::io {
namespace {

constexpr uint32_t kAsStored = 1;

/// Editors often leave EXIF damaged beside sound pixels. Viewers then ignore it, and so does this.
uint32_t find_orientation(std::string_view exif) {
  constexpr uint32_t kOrientationTag = 0x0112;
  constexpr uint32_t kLongType = 4;
  constexpr size_t kHeaderBytes = 8;
  constexpr size_t kEntryBytes = 12;
  if (exif.size() < kHeaderBytes) return kAsStored;
  const std::endian order = exif.starts_with("MM") ? std::endian::big : std::endian::little;
  const size_t directory = ByteReader(exif.substr(4), order).u32();
  if (directory + 2 > exif.size()) return kAsStored;

  ByteReader in(exif.substr(directory), order);
  for (uint32_t left = in.u16(); left > 0 && in.rest().size() >= kEntryBytes; --left) {
    ByteReader entry(in.take(kEntryBytes), order);
    if (entry.u16() != kOrientationTag) continue;
    const uint32_t type = entry.u16();
    entry.take(4);  // The count.
    return type == kLongType ? entry.u32() : entry.u16();
  }
  return kAsStored;
}

template <class Pixel>
Image reorient(const Image& stored, uint32_t orientation) {
  const bool transpose = orientation >= 5;
  const bool mirror_x = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool mirror_y =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  const auto [width, height] = stored.size();
  Image turned(transpose ? Size{height, width} : stored.size(), stored.format());
  auto* out = reinterpret_cast<Pixel*>(turned.bytes().data());
  const size_t x_step = transpose ? height : 1;
  const size_t y_step = transpose ? 1 : width;

  // In columns narrow enough that a transposed write stays in the cache until its line is full.
  constexpr int kColumns = 64;
  for (int left = 0; left < width; left += kColumns) {
    for (int y = 0; y < height; ++y) {
      const auto row = stored.row<Pixel>(mirror_y ? height - 1 - y : y);
      for (int x = left; x < std::min(left + kColumns, width); ++x) {
        out[x * x_step + y * y_step] = row[mirror_x ? width - 1 - x : x];
      }
    }
  }
  return turned;
}

}  // namespace

Image upright(Image image, std::string_view exif) {
  const uint32_t orientation = find_orientation(exif);
  if (orientation <= kAsStored || orientation > 8) return image;
  return image.format() == Format::rgba16 ? reorient<uint64_t>(image, orientation)
                                          : reorient<uint32_t>(image, orientation);
}

}  // namespace pixref::io
