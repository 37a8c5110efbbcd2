// A deflate encoder (RFC 1951) for rows that a filter has already turned into small differences.
// Little in them repeats except runs, so it looks for nothing else.
//
// A blurred 4K photograph takes it 40 ms of processor time. zlib's Z_RLE takes 270, more than all
// the rest of a `render`. libdeflate takes 135 and cannot be split among threads. ISA-L takes 80,
// and its bytes vary from run to run, which would churn baselines.

#include "io/codecs/deflate.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>
#include <vector>

#include "io/codecs/byte_reader.h"

namespace pixref::io {

namespace {

constexpr int kEndOfBlock = 256;
constexpr int kSymbols = 286;
constexpr int kLongestCode = 14;  // So that four codes and a part byte fit in a word.
constexpr size_t kLongestMatch = 258;
constexpr size_t kDistance = 2;  // Also covers the alternating bytes of a constant float.

using Counts = std::array<uint32_t, kSymbols>;

struct Bits {
  uint32_t value = 0;
  uint32_t count = 0;
};

/// A match's length as a symbol and its extra bits: after the first eight, four symbols an octave.
struct Length {
  explicit Length(size_t length) {
    if (length == kLongestMatch) return;
    const auto offset = static_cast<uint32_t>(length - 3);
    extra.count = std::max<int>(std::bit_width(offset), 3) - 3;
    extra.value = offset & ((1U << extra.count) - 1);
    symbol = kEndOfBlock + 1 + 4 * extra.count + (offset >> extra.count);
  }

  uint32_t symbol = kSymbols - 1;
  Bits extra;
};

/// Splits the data into groups of four literals, single literals and matches.
template <class Four, class One, class Match>
[[gnu::always_inline]] inline void scan(std::span<const uint8_t> data, Four four, One one,
                                        Match match) {
  const uint8_t* at = data.data();
  const uint8_t* const end = at + data.size();
  const auto word_repeats = [&] { return load<uint64_t>(at) == load<uint64_t>(at - kDistance); };
  for (const uint8_t* first = at + std::min(kDistance, data.size()); at < first;) one(*at++);
  while (end - at >= 8) {
    if (!word_repeats()) {
      four(at);
      four(at + 4);
      at += 8;
      continue;
    }
    const uint8_t* const start = at;
    const uint8_t* const limit = at + std::min<size_t>(kLongestMatch, end - at);
    while (limit - at >= 8 && word_repeats()) at += 8;
    while (at < limit && *at == *(at - kDistance)) ++at;
    match(Length(at - start));
  }
  while (at < end) one(*at++);
}

Counts count_symbols(std::span<const uint8_t> data) {
  // Four tables, as neighbours are often equal and would each wait for the last increment.
  std::array<Counts, 4> tables{};
  const auto four = [&](const uint8_t* bytes) {
    ++tables[0][bytes[0]];
    ++tables[1][bytes[1]];
    ++tables[2][bytes[2]];
    ++tables[3][bytes[3]];
  };
  scan(
      data, four, [&](uint8_t byte) { ++tables[0][byte]; },
      [&](Length length) { ++tables[0][length.symbol]; });
  Counts counts{};
  for (int s = 0; s < kSymbols; ++s)
    counts[s] = tables[0][s] + tables[1][s] + tables[2][s] + tables[3][s];
  counts[kEndOfBlock] = 1;
  return counts;
}

/// Huffman's algorithm. A tree that comes out too deep is built again from flatter counts.
Counts code_lengths(Counts counts) {
  using Node = std::pair<uint32_t, int>;  // A weight, and an index into `parents`.
  std::vector<Node> heap;
  for (int s = 0; s < kSymbols; ++s) {
    if (counts[s] > 0) heap.emplace_back(counts[s], s);
  }
  std::ranges::make_heap(heap, std::greater{});
  std::array<int, 2 * kSymbols> parents{};
  for (int parent = kSymbols; heap.size() > 1; ++parent) {
    uint32_t weight = 0;
    for (int child = 0; child < 2; ++child) {
      std::ranges::pop_heap(heap, std::greater{});
      weight += heap.back().first;
      parents[heap.back().second] = parent;
      heap.pop_back();
    }
    heap.emplace_back(weight, parent);
    std::ranges::push_heap(heap, std::greater{});
  }

  Counts lengths{};
  for (int s = 0; s < kSymbols; ++s) {
    for (int node = parents[s]; node != 0; node = parents[node]) ++lengths[s];
  }
  if (std::ranges::max(lengths) <= kLongestCode) return lengths;
  for (uint32_t& count : counts) count = (count + 3) / 4;
  return code_lengths(counts);
}

/// Huffman codes go into the stream from their top bit, and everything else from the bottom.
Bits reversed(uint32_t value, uint32_t count) {
  Bits bits{0, count};
  for (uint32_t i = 0; i < count; ++i) bits.value = bits.value << 1 | (value >> i & 1);
  return bits;
}

std::array<Bits, kSymbols> canonical_codes(const Counts& lengths) {
  std::array<Bits, kSymbols> codes{};
  for (uint32_t length = 1, next = 0; length <= kLongestCode; ++length, next *= 2) {
    for (int s = 0; s < kSymbols; ++s) {
      if (lengths[s] == length) codes[s] = reversed(next++, length);
    }
  }
  return codes;
}

/// Stores a whole word at each step, so its buffer needs eight bytes to spare.
class BitWriter {
 public:
  explicit BitWriter(char* out) : out_(out) {}

  /// At most 56 bits in all.
  template <class... Pieces>
  void put(Pieces... pieces) {
    ((pending_ |= uint64_t{pieces.value} << count_, count_ += pieces.count), ...);
    std::memcpy(out_, &pending_, sizeof pending_);
    out_ += count_ / 8;
    pending_ >>= count_ & ~7U;
    count_ %= 8;
  }
  void align() { put(Bits{0, (8 - count_) % 8}); }
  char* end() const { return out_; }

 private:
  char* out_;
  uint64_t pending_ = 0;
  uint32_t count_ = 0;
};

/// Each code length is spelt out in four bits. There are two distances, so a match's takes a bit.
BitWriter start_block(char* out, const Counts& lengths, bool last) {
  constexpr uint32_t kLengthSymbols = 19;
  constexpr Bits kDynamicBlock{2, 2};
  BitWriter writer(out);
  writer.put(Bits{last, 1}, kDynamicBlock, Bits{kSymbols - 257, 5}, Bits{kDistance - 1, 5},
             Bits{kLengthSymbols - 4, 4});
  // The first three are the symbols for repeats, which go unused.
  for (uint32_t i = 0; i < kLengthSymbols; ++i) writer.put(Bits{i < 3 ? 0U : 4U, 3});
  for (const uint32_t length : lengths) writer.put(reversed(length, 4));
  writer.put(reversed(1, 4), reversed(1, 4));
  return writer;
}

std::string encode_block(std::span<const uint8_t> data, bool last) {
  const Counts counts = count_symbols(data);
  const Counts lengths = code_lengths(counts);
  const std::array codes = canonical_codes(lengths);
  constexpr size_t kOverheadBytes = 192;
  const size_t code_bits =
      std::inner_product(counts.begin(), counts.end(), lengths.begin(), size_t{0});
  const size_t matches = std::accumulate(counts.begin() + kEndOfBlock, counts.end(), size_t{0});
  std::string block(kOverheadBytes + code_bits / 8 + matches, '\0');

  BitWriter writer = start_block(block.data(), lengths, last);
  scan(
      data,
      [&](const uint8_t* at) {
        writer.put(codes[at[0]], codes[at[1]], codes[at[2]], codes[at[3]]);
      },
      [&](uint8_t byte) { writer.put(codes[byte]); },
      [&](Length length) {
        writer.put(codes[length.symbol], length.extra, Bits{kDistance - 1, 1});
      });
  writer.put(codes[kEndOfBlock]);
  // An empty stored block is the way to reach a byte boundary within a stream.
  if (!last) writer.put(Bits{0, 3});
  writer.align();
  if (!last) writer.put(Bits{0, 16}, Bits{0xFFFF, 16});
  block.resize(writer.end() - block.data());
  return block;
}

}  // namespace

std::string deflate(std::span<const uint8_t> data, Framing framing) {
  std::string block = encode_block(data, framing != Framing::inner_strip);
  if (framing != Framing::zlib) return block;
  return block.insert(0, kZlibHeader).append(bytes_of(std::byteswap(Adler32::of(data).sum)));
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
  // The pipeline carries only numbers, since after an exception it leaks what is in flight.
  std::vector<Strip> strips(count);
  const auto fill = [&](int index) {
    strips[index] = make(index);
    return index;
  };
  const auto drain = [&](int index) { consume(std::exchange(strips[index], {})); };
  tbb::parallel_pipeline(tbb::this_task_arena::max_concurrency() + 2,
                         tbb::make_filter<void, int>(tbb::filter_mode::serial_in_order, number) &
                             tbb::make_filter<int, int>(tbb::filter_mode::parallel, fill) &
                             tbb::make_filter<int, void>(tbb::filter_mode::serial_in_order, drain));
}

}  // namespace pixref::io
