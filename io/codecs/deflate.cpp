#include "io/codecs/deflate.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <stdexcept>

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

std::string deflate(std::span<const uint8_t> data, Framing framing) {
  const auto tables = std::make_unique_for_overwrite<std::array<uint8_t, ISAL_DEF_LVL2_DEFAULT>>();
  const auto stream = std::make_unique_for_overwrite<isal_zstream>();
  isal_deflate_stateless_init(stream.get());
  stream->level = 2;
  stream->level_buf = tables->data();
  stream->level_buf_size = tables->size();
  stream->gzip_flag = framing == Framing::zlib ? IGZIP_ZLIB : IGZIP_DEFLATE;
  stream->flush = framing == Framing::inner_strip ? FULL_FLUSH : NO_FLUSH;
  stream->end_of_stream = framing != Framing::inner_strip;
  stream->next_in = const_cast<uint8_t*>(data.data());
  stream->avail_in = data.size();

  // At worst the data is stored, with five bytes for each block.
  std::string out(data.size() + data.size() / 1024 + ISAL_DEF_MAX_HDR_SIZE, '\0');
  stream->next_out = reinterpret_cast<uint8_t*>(out.data());
  stream->avail_out = out.size();
  if (isal_deflate_stateless(stream.get()) != COMP_OK) throw std::logic_error("deflate failed");
  out.resize(stream->total_out);
  return out;
}

uint32_t crc32(std::string_view bytes) {
  return crc32_gzip_refl(0, reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
}

Adler32 Adler32::of(std::span<const uint8_t> data) {
  return {isal_adler32(1, data.data(), data.size()), data.size()};
}

// The low half is 1 plus the sum of the bytes, and the high half sums the low half after each byte.
// So bytes in front raise the low half by their sum, and the high half by that once for each byte.
void Adler32::append(Adler32 next) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t front = (sum & 0xFFFF) + kModulus - 1;
  const uint64_t low = (front + (next.sum & 0xFFFF)) % kModulus;
  const uint64_t high = ((sum >> 16) + (next.sum >> 16) + front * next.length) % kModulus;
  sum = high << 16 | low;
  length += next.length;
}

void stream_strips(int count, const std::function<Strip(int)>& make,
                   const std::function<void(const Strip&)>& consume) {
  if (count == 1) return consume(make(0));
  int next = 0;
  const auto number = [&](tbb::flow_control& flow) {
    if (next == count) flow.stop();
    return next++;
  };
  tbb::parallel_pipeline(
      tbb::this_task_arena::max_concurrency() + 2,
      tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, number) &
          tbb::make_filter<int, Strip>(tbb::filter_mode::parallel, make) &
          tbb::make_filter<Strip, void>(tbb::filter_mode::serial_in_order, consume));
}

}  // namespace pixref::io
