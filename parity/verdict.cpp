#include "parity/verdict.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <vector>

#include "core/error.h"

namespace pixref::parity {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();

/// One pixel. The compiler's vector type keeps it in a register on every architecture.
using Lanes [[gnu::vector_size(16)]] = float;

Lanes max(Lanes a, Lanes b) { return a > b ? a : b; }
float largest(Lanes v) { return std::max({v[0], v[1], v[2], v[3]}); }
bool all(decltype(Lanes{} < Lanes{}) mask) { return (mask[0] & mask[1] & mask[2] & mask[3]) != 0; }

/// Reads pixels as stored. sRGB codes are not decoded: the curve keeps their order.
template <class T, int kChannels, int kOne>
struct Stored {
  static Lanes load(const std::byte* row, int x) {
    const T* pixel = reinterpret_cast<const T*>(row) + kChannels * x;
    const auto channel = [pixel](int c) { return static_cast<float>(pixel[c % kChannels]); };
    return Lanes{channel(0), channel(1), channel(2), channel(3)} * (1.0F / kOne);
  }
};

template <class Visit>
void with_reader(Format format, Visit visit) {
  switch (format) {
    case Format::rgba8:
    case Format::srgb8:
      return visit(Stored<uint8_t, 4, 255>{});
    case Format::rgba16:
      return visit(Stored<uint16_t, 4, 65535>{});
    case Format::rgba16f:
      return visit(Stored<_Float16, 4, 1>{});
    case Format::rgba32f:
      return visit(Stored<float, 4, 1>{});
    case Format::r32f:
      return visit(Stored<float, 1, 1>{});
  }
}

/// In 8-bit steps; 0 inside the bounds.
Lanes excess_of(Lanes got, Lanes lo, Lanes hi) {
  const Lanes beyond = max(max(lo - got, got - hi), Lanes{}) * 255;
  return got * 0 == 0 ? beyond : Lanes{} + kInfinity;
}

template <class Reader>
Judgement judge_row(const Image& actual, const Envelope& envelope, Channels channels, int y) {
  const float color = channels == Channels::alpha ? 0 : 1;
  const auto judged = Lanes{color, color, color, channels == Channels::color ? 0.0F : 1.0F} > 0;
  const auto load = [judged](const std::byte* row, int x) {
    return judged ? Reader::load(row, x) : Lanes{};
  };
  const std::byte* got_row = actual.row(y).data();
  const std::byte* lo_row = envelope.lo.row(y).data();
  const std::byte* hi_row = envelope.hi.row(y).data();
  const uint8_t* flags = &envelope.flags[static_cast<size_t>(y) * actual.width()];

  Judgement row{.pixels = actual.width()};
  for (int x = 0; x < actual.width(); ++x) {
    if ((flags[x] & Envelope::kUnbounded) != 0) {
      ++row.unbounded;
      continue;
    }
    const Lanes got = load(got_row, x);
    const Lanes lo = load(lo_row, x);
    const Lanes hi = load(hi_row, x);
    if (flags[x] == 0) {
      const float width = 255 * largest((hi - lo) / max(max(hi, -lo), Lanes{} + 1));
      row.widest = std::max(row.widest, width);
      row.total_width += width;
    } else {
      ++row.undecided;
    }
    if (all((got >= lo) & (got <= hi))) continue;

    ++row.outside;
    row.non_finite += all(got * 0 == 0) ? 0 : 1;
    const Lanes excess = excess_of(got, lo, hi);
    for (int c = 0; c < 4; ++c) {
      if (row.worst && excess[c] <= row.worst->excess) continue;
      row.worst = {.x = x, .y = y, .channel = c, .excess = excess[c]};
    }
  }
  return row;
}

void require_same_shape(const Image& actual, const Envelope& envelope) {
  if (actual.size() == envelope.lo.size() && actual.format() == envelope.lo.format()) return;
  throw InputError("the picture is {} {}, but {} {} was expected", to_string(actual.size()),
                   to_string(actual.format()), to_string(envelope.lo.size()),
                   to_string(envelope.lo.format()));
}

bool is_unbounded(const Envelope& envelope, int x, int y) {
  const size_t index = static_cast<size_t>(y) * envelope.lo.width() + x;
  return (envelope.flags[index] & Envelope::kUnbounded) != 0;
}

}  // namespace

double Judgement::mean_width() const {
  const int64_t decided = pixels - undecided - unbounded;
  return decided == 0 ? 0 : total_width / static_cast<double>(decided);
}

Judgement& Judgement::operator+=(const Judgement& other) {
  pixels += other.pixels;
  outside += other.outside;
  non_finite += other.non_finite;
  undecided += other.undecided;
  unbounded += other.unbounded;
  if (other.worst && (!worst || other.worst->excess > worst->excess)) worst = other.worst;
  widest = std::max(widest, other.widest);
  total_width += other.total_width;
  return *this;
}

Judgement judge(const Image& actual, const Envelope& envelope, Channels channels) {
  require_same_shape(actual, envelope);
  auto* judge_one = judge_row<Stored<float, 4, 1>>;
  with_reader(actual.format(), [&]<class Reader>(Reader) { judge_one = judge_row<Reader>; });

  // Rows are summed in order afterwards, so the result does not depend on the threads.
  std::vector<Judgement> rows(actual.height());
  const int grain = 1 + 65536 / actual.width();
  tbb::parallel_for(tbb::blocked_range(0, actual.height(), grain), [&](const auto& band) {
    for (int y = band.begin(); y < band.end(); ++y)
      rows[y] = judge_one(actual, envelope, channels, y);
  });
  Judgement total;
  for (const Judgement& row : rows) total += row;
  if (auto& worst = total.worst) {
    worst->got = actual.at(worst->x, worst->y);
    worst->lo = envelope.lo.at(worst->x, worst->y);
    worst->hi = envelope.hi.at(worst->x, worst->y);
  }
  return total;
}

bool rejects_gain(const Image& actual, const Envelope& envelope, float gain) {
  require_same_shape(actual, envelope);
  Image stored({1, 1}, actual.format());
  for (int y = 0; y < actual.height(); ++y) {
    for (int x = 0; x < actual.width(); ++x) {
      if (is_unbounded(envelope, x, y)) continue;
      const Rgba got = actual.at(x, y);
      stored.set(0, 0, {got[0] * gain, got[1] * gain, got[2] * gain, got[3]});
      const Rgba scaled = stored.at(0, 0);
      const Rgba lo = envelope.lo.at(x, y);
      const Rgba hi = envelope.hi.at(x, y);
      for (int c = 0; c < 3; ++c) {
        if (scaled[c] < lo[c] || scaled[c] > hi[c]) return true;
      }
    }
  }
  return false;
}

void clamp_to_unit(Image& image) {
  if (!is_float(image.format())) return;
  const auto clamp_rows = [&]<class T>(T) {
    for (int y = 0; y < image.height(); ++y) {
      for (T& stored : image.row<T>(y)) {
        const auto value = static_cast<float>(stored);
        if (std::isfinite(value)) stored = static_cast<T>(std::clamp(value, 0.0F, 1.0F));
      }
    }
  };
  if (image.format() == Format::rgba16f) return clamp_rows(_Float16{});
  clamp_rows(float{});
}

Image excess_map(const Image& actual, const Envelope& envelope) {
  require_same_shape(actual, envelope);
  Image map(actual.size(), Format::r32f);
  with_reader(actual.format(), [&]<class Reader>(Reader) {
    for (int y = 0; y < map.height(); ++y) {
      for (int x = 0; x < map.width(); ++x) {
        const auto pixel = [&](const Image& image) { return Reader::load(image.row(y).data(), x); };
        const Lanes excess = excess_of(pixel(actual), pixel(envelope.lo), pixel(envelope.hi));
        map.row<float>(y)[x] = is_unbounded(envelope, x, y) ? 0 : largest(excess);
      }
    }
  });
  return map;
}

Image midpoint(const Envelope& envelope) {
  Image middle(envelope.lo.size(), Format::rgba32f);
  for (int y = 0; y < middle.height(); ++y) {
    for (int x = 0; x < middle.width(); ++x) {
      Rgba value = envelope.lo.at(x, y);
      const Rgba hi = envelope.hi.at(x, y);
      for (int c = 0; c < 4; ++c) value[c] = std::midpoint(value[c], hi[c]);
      middle.set(x, y, is_unbounded(envelope, x, y) ? Rgba{0, 0, 0, 1} : value);
    }
  }
  return middle;
}

}  // namespace pixref::parity
