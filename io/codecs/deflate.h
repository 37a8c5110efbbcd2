#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>

namespace pixref::io {

/// How compressed bytes relate to their neighbours.
enum class Framing {
  zlib,         ///< A whole stream.
  inner_strip,  ///< Bare blocks that end on a byte, so that another strip can follow.
  last_strip,   ///< Bare blocks that end the stream.
};

/// The first two bytes of a zlib stream (RFC 1950): deflate, with a 32 KiB window.
inline constexpr std::string_view kZlibHeader = "\x78\x01";

/// `data` must not be empty. The same data gives the same bytes on every machine.
std::string deflate(std::span<const uint8_t> data, Framing framing);

uint32_t crc32(std::string_view bytes);

/// The checksum of a zlib stream, which can be put together from those of its parts.
struct Adler32 {
  uint32_t sum = 1;
  size_t length = 0;

  static Adler32 of(std::span<const uint8_t> data);
  void append(Adler32 next);
};

struct Strip {
  std::string bytes;
  Adler32 checksum;
};

/// Makes strips 0 to `count` - 1 on all threads and consumes them in order, holding only a few.
void stream_strips(int count, const std::function<Strip(int)>& make,
                   const std::function<void(const Strip&)>& consume);

}  // namespace pixref::io
