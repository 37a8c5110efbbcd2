#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

struct inflate_state;

namespace pixref::io {

/// Reads one zlib stream that is stored in pieces, through ISA-L.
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

}  // namespace pixref::io
