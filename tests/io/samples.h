#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/error.h"
#include "io/image_file.h"

namespace pixref::test {

/// Seeded bytes (xorshift), without the seconds that <random> takes to compile.
class RandomBytes {
 public:
  explicit RandomBytes(uint32_t seed) : state_(seed * 2654435761U | 1) {}
  uint8_t operator()() {
    state_ ^= state_ << 13;
    state_ ^= state_ >> 17;
    state_ ^= state_ << 5;
    return state_ >> 11;
  }

 private:
  uint32_t state_;
};

/// Any bits at all, so a float image has NaNs with payloads, infinities and denormals.
inline Image random_bits(Size size, Format format, uint32_t seed = 1) {
  Image image(size, format);
  RandomBytes random(seed);
  for (std::byte& byte : image.bytes()) byte = std::byte{random()};
  return image;
}

inline Image decoded(std::string_view file) { return io::decode_image(file, "sample"); }

/// The message with which the file is refused, or "" if it is read.
inline std::string refusal(std::string_view file) {
  try {
    decoded(file);
    return "";
  } catch (const InputError& error) {
    return error.what();
  }
}

inline void expect_refusal(std::string_view file, std::string_view reason) {
  const std::string message = refusal(file);
  EXPECT_TRUE(message.contains(reason)) << "'" << message << "' lacks '" << reason << "'";
}

inline void expect_every_truncation_refused(std::string_view file) {
  ASSERT_EQ(refusal(file), "");
  for (size_t length = 0; length < file.size(); ++length) {
    // A copy, so that AddressSanitizer sees a read past its end.
    ASSERT_NE(refusal(std::string(file.substr(0, length))), "") << length << " of " << file.size();
  }
}

}  // namespace pixref::test
