#include "io/codecs/inflate.h"

#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

#include "io/codecs/byte_reader.h"

namespace pixref::io {

Inflater::Inflater(std::span<const std::string_view> pieces)
    : pieces_(pieces), state_(std::make_unique<inflate_state>()) {
  isal_inflate_init(state_.get());
  state_->crc_flag = ISAL_ZLIB;
}

Inflater::~Inflater() = default;

/// Gathers small pieces, since each call of isal_inflate copies its 32 KiB window.
bool Inflater::refill_input() {
  constexpr size_t kInputBytes = 256 << 10;
  input_.clear();
  while (input_.size() < kInputBytes && !(piece_.empty() && pieces_.empty())) {
    if (piece_.empty()) {
      piece_ = pieces_.front();
      pieces_ = pieces_.subspan(1);
    }
    const size_t count = std::min(piece_.size(), kInputBytes - input_.size());
    input_ += piece_.substr(0, count);
    piece_.remove_prefix(count);
  }
  state_->next_in = reinterpret_cast<uint8_t*>(input_.data());
  state_->avail_in = input_.size();
  return !input_.empty();
}

/// False if the stream ends first.
bool Inflater::fill(std::span<uint8_t> out) {
  state_->next_out = out.data();
  state_->avail_out = out.size();
  while (state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH) {
    const bool starved = state_->avail_in == 0 && !refill_input();
    if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) {
      throw corrupt("its compressed pixels are damaged");
    }
    if (starved && state_->avail_out > 0 && state_->block_state != ISAL_BLOCK_FINISH) {
      throw truncated();
    }
  }
  return state_->avail_out == 0;
}

void Inflater::read(std::span<uint8_t> out) {
  if (!fill(out)) throw corrupt("it has fewer pixels than its header says");
}

void Inflater::finish() {
  std::array<uint8_t, 1> extra{};
  if (fill(extra)) throw corrupt("it has more pixels than its header says");
}

}  // namespace pixref::io
