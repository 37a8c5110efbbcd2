#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "core/error.h"

namespace pixref::io {

static_assert(std::endian::native == std::endian::little, "the codecs load and store whole words");

template <class T>
T load(const void* unaligned) {
  T value;
  std::memcpy(&value, unaligned, sizeof value);
  return value;
}

template <class T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

inline InputError truncated() { return InputError("the file is truncated"); }
inline InputError corrupt(std::string_view why) {
  return InputError("the file is corrupt: {}", why);
}

/// A cursor that throws where it would pass the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes, std::endian order = std::endian::little)
      : rest_(bytes), order_(order) {}

  std::string_view rest() const { return rest_; }

  void require(size_t count) const {
    if (count > rest_.size()) throw truncated();
  }

  std::string_view take(size_t count) {
    require(count);
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  /// An unsigned integer of 1 to 4 bytes.
  uint32_t number(int bytes) {
    const std::string_view digits = take(bytes);
    uint32_t value = 0;
    for (int i = 0; i < bytes; ++i) {
      const char digit = digits[order_ == std::endian::big ? i : bytes - 1 - i];
      value = value << 8 | static_cast<uint8_t>(digit);
    }
    return value;
  }
  uint32_t u8() { return number(1); }
  uint32_t u16() { return number(2); }
  uint32_t u32() { return number(4); }

 private:
  std::string_view rest_;
  std::endian order_;
};

}  // namespace pixref::io
