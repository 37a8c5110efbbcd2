#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct inflate_state;

// zlib streams (RFC 1950) through ISA-L, which is several times as fast as zlib itself.
namespace pixref::io {

/// Reads one zlib stream that is stored in pieces.
class Inflater {
 public:
  explicit Inflater(std::span<const std::string_view> pieces);
  Inflater(const Inflater&) = delete;
  Inflater& operator=(const Inflater&) = delete;
  ~Inflater();

  /// Fills `out`, or throws InputError.
  void read(std::span<uint8_t> out);
  /// Throws InputError unless the stream ends here with the right checksum.
  void finish();

 private:
  bool fill(std::span<uint8_t> out);
  bool refill_input();

  std::span<const std::string_view> pieces_;
  std::string_view piece_;
  std::string input_;
  std::unique_ptr<inflate_state> state_;
};

/// How compressed bytes relate to their neighbours.
enum class Framing {
  zlib,         ///< A whole stream.
  inner_strip,  ///< Bare blocks that end on a byte, so that another strip can follow.
  last_strip,   ///< Bare blocks that end the stream.
};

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
