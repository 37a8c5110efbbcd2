// Radiance pictures (.hdr): Greg Ward, "Real Pixels", Graphics Gems II.

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "core/text.h"
#include "io/codecs/byte_reader.h"
#include "io/codecs/codecs.h"

namespace pixref::io {
namespace {

using Rgbe = std::array<uint8_t, 4>;

std::string_view read_line(ByteReader& in) {
  const size_t end = in.rest().find('\n');
  if (end == std::string_view::npos) throw truncated();
  return trim(in.take(end + 1));
}

void skip_header(ByteReader& in) {
  for (std::string_view line = read_line(in); !line.empty(); line = read_line(in)) {
    if (line.starts_with("FORMAT=") && !line.ends_with("32-bit_rle_rgbe")) {
      throw InputError("only RGBE Radiance pictures are supported; save it as OpenEXR");
    }
  }
}

/// Each of the four components in turn, as runs and literal stretches.
void read_coded_row(ByteReader& in, std::span<Rgbe> row) {
  constexpr uint32_t kLongestLiteral = 128;
  for (int c = 0; c < 4; ++c) {
    for (size_t x = 0; x < row.size();) {
      const uint32_t code = in.u8();
      const bool run = code > kLongestLiteral;
      const size_t count = run ? code - kLongestLiteral : code;
      if (count == 0 || count > row.size() - x) throw corrupt("a run passes the end of its row");
      const std::string_view values = in.take(run ? 1 : count);
      for (size_t i = 0; i < count; ++i) row[x++][c] = values[run ? 0 : i];
    }
  }
}

void read_row(ByteReader& in, std::span<Rgbe> row) {
  // No normalised pixel starts 2, 2 and goes on with less than 128.
  in.require(sizeof(Rgbe));
  const auto first = load<Rgbe>(in.rest().data());
  if (row.size() < 8 || first[0] != 2 || first[1] != 2 || first[2] >= 128) {
    std::memcpy(row.data(), in.take(row.size_bytes()).data(), row.size_bytes());
    return;
  }
  in.take(sizeof(Rgbe));
  if (first[2] * size_t{256} + first[3] != row.size()) throw corrupt("a row has the wrong length");
  read_coded_row(in, row);
}

}  // namespace

Image decode_radiance(std::string_view file) {
  ByteReader in(file);
  skip_header(in);
  const std::vector<std::string> axes = split(read_line(in), ' ');
  if (axes.size() != 4 || (axes[0] != "-Y" && axes[0] != "+Y") || axes[2] != "+X") {
    throw InputError("its rows do not run from left to right, or its size is missing");
  }
  const Size size = parse_size(axes[3] + "x" + axes[1]);
  constexpr size_t kMostPixelsInAByte = 16;
  in.require(size.pixels() / kMostPixelsInAByte);

  std::array<float, 256> scales{};
  for (int e = 1; e < 256; ++e) scales[e] = std::ldexp(1.0F, e - 128 - 8);
  Image image(size, Format::rgba32f);
  std::vector<Rgbe> stored(size.width);
  for (int y = 0; y < size.height; ++y) {
    read_row(in, stored);
    const std::span row = image.row<Rgba>(axes[0] == "-Y" ? y : size.height - 1 - y);
    std::ranges::transform(stored, row.begin(), [&](Rgbe pixel) {
      const float scale = scales[pixel[3]];
      return Rgba{pixel[0] * scale, pixel[1] * scale, pixel[2] * scale, 1};
    });
  }
  return image;
}

}  // namespace pixref::io
