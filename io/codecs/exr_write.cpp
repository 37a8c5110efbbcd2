// Writes scan-line OpenEXR with ZIP compression. The chunks are compressed here, since the library
// can only do so with zlib, on a global pool of threads. The layout is described in
// https://openexr.com/en/latest/OpenEXRFileLayout.html

#include <ImfChannelList.h>
#include <ImfHeader.h>
#include <ImfStdIO.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/atomic_file.h"
#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"
#include "io/codecs/deflate.h"

namespace pixref::io {
namespace {

constexpr int kChunkRows = 16;

std::string file_header(const Image& image) {
  Imf::Header header(image.width(), image.height());
  header.compression() = Imf::ZIP_COMPRESSION;
  const Imf::Channel channel(image.format() == Format::rgba16f ? Imf::HALF : Imf::FLOAT);
  for (const char name : std::string_view(image.format() == Format::r32f ? "Z" : "RGBA")) {
    header.channels().insert(std::string(1, name), channel);
  }
  Imf::StdOSStream attributes;
  header.writeTo(attributes);
  constexpr uint32_t kVersion = 2;
  return std::string(kExrSignature).append(bytes_of(kVersion)).append(attributes.str());
}

/// Row by row, each channel's samples together, in alphabetical order: A, B, G, R.
template <class Sample>
std::vector<uint8_t> planar_rows(const Image& image, int first, int end) {
  const int channels = bytes_per_pixel(image.format()) / sizeof(Sample);
  std::vector<uint8_t> planar(image.row_bytes() * (end - first));
  uint8_t* out = planar.data();
  for (int y = first; y < end; ++y) {
    const std::span row = image.row<Sample>(y);
    for (int c = channels - 1; c >= 0; --c) {
      for (size_t i = c; i < row.size(); i += channels, out += sizeof(Sample)) {
        std::memcpy(out, &row[i], sizeof(Sample));
      }
    }
  }
  return planar;
}

/// The even bytes and then the odd ones, each as its difference from the last plus 128.
std::vector<uint8_t> predict(std::span<const uint8_t> planar) {
  const size_t half = planar.size() / 2;
  std::vector<uint8_t> predicted(planar.size());
  uint8_t* even = predicted.data();
  uint8_t* odd = even + half;
  even[0] = planar[0];
  odd[0] = planar[1] - planar[planar.size() - 2] + 128;
  for (size_t i = 1; i < half; ++i) {
    even[i] = planar[2 * i] - planar[2 * i - 2] + 128;
    odd[i] = planar[2 * i + 1] - planar[2 * i - 1] + 128;
  }
  return predicted;
}

Strip make_chunk(const Image& image, int index) {
  const int32_t first = index * kChunkRows;
  const int end = std::min(first + kChunkRows, image.height());
  const std::vector<uint8_t> planar = image.format() == Format::rgba16f
                                          ? planar_rows<uint16_t>(image, first, end)
                                          : planar_rows<uint32_t>(image, first, end);
  std::string data = deflate(predict(planar), Framing::zlib);
  if (data.size() >= planar.size()) data.assign(planar.begin(), planar.end());
  const auto length = static_cast<int32_t>(data.size());
  return {std::string(bytes_of(first)).append(bytes_of(length)).append(data)};
}

}  // namespace

void write_exr(const Image& image, AtomicFile& file) {
  const std::string header = file_header(image);
  const int chunks = (image.height() + kChunkRows - 1) / kChunkRows;
  uint64_t offset = header.size() + sizeof(uint64_t) * chunks;
  std::string offsets;
  file.seek(offset);
  stream_strips(
      chunks, [&](int index) { return make_chunk(image, index); },
      [&](const Strip& chunk) {
        file.write(chunk.bytes);
        offsets += bytes_of(offset);
        offset += chunk.bytes.size();
      });
  file.seek(0);
  file.write(header + offsets);
}

}  // namespace pixref::io
