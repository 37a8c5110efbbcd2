#include "cpu/tile_runner.h"

#include <algorithm>
#include <climits>
#include <stdexcept>
#include <utility>

namespace pixref::cpu {
namespace {

constexpr int kNoBand = -1;
constexpr int kBorder = INT_MIN;

Range aligned(Range range) {
  return {range.first & -kWidestVector, (range.end + kWidestVector - 1) & -kWidestVector};
}

Range hull(Range a, Range b) {
  if (a.count() == 0) return b;
  return {std::min(a.first, b.first), std::max(a.end, b.end)};
}

// Band 0 lies above the image, for a stage with an apron.
int band_of(int y) { return (y + kBand) / kBand; }

/// As `wrapped`, for a stage that also makes `apron` texels beyond each border.
int resolved(int i, int count, Edge edge, int apron) {
  if (i >= -apron && i < count + apron) return i;
  return edge == Edge::zero ? kBorder : wrapped(i, count, edge);
}

/// The columns that must be made so that all of `read` can be filled in.
Range sources_of(Range read, int width, Edge edge, int apron) {
  const int first = std::clamp(read.first, -apron, width + apron - 1);
  Range range = {first, std::clamp(read.end, first + 1, width + apron)};
  for (const Range margin : {Range{read.first, 0}, Range{width, read.end}}) {
    for (int x = margin.first; x < margin.end; ++x) {
      const int source = resolved(x, width, edge, apron);
      if (source != kBorder) range = hull(range, {source, source + 1});
    }
  }
  return range;
}

}  // namespace

TileRunner::TileRunner(Stages stages) : nodes_(stages.size()) {
  std::vector<bool> has_edge(stages.size());
  for (size_t i = 0; i < stages.size(); ++i) {
    Node& node = nodes_[i];
    node.stage = stages[i].get();
    const StageShape& shape = node.stage->shape;
    node.bands.resize(band_of(shape.size.height + shape.apron) + 1);
    for (size_t f = 0; f < shape.feeds.size(); ++f) {
      const int index = shape.feeds[f].stage;
      if (index < 0) continue;
      nodes_[index].readers.push_back(&node.taps.at(f));
      if (shape.edge == Edge::clamp) continue;
      if (has_edge[index] && nodes_[index].edge != shape.edge) {
        throw std::logic_error("two passes read one result with different edge modes");
      }
      has_edge[index] = true;
      nodes_[index].edge = shape.edge;
    }
  }
}

void TileRunner::run(Range columns, Range rows) {
  for (Node& node : nodes_) node.read = {};
  nodes_.back().read = columns;
  for (auto node = nodes_.rbegin(); node != nodes_.rend(); ++node) {
    if (node->read.count() > 0) lay_out(*node);
  }
  for (int y = rows.first; y < rows.end; y += kBand) {
    make(nodes_.back(), {y, std::min(y + kBand, rows.end)}, {});
  }
}

/// Works out which columns of `node` this tile needs, and passes the demand on to its feeds.
void TileRunner::lay_out(Node& node) {
  const StageShape& shape = node.stage->shape;
  node.wanted = sources_of(node.read, shape.size.width, node.edge, shape.apron);
  for (size_t f = 0; f < shape.feeds.size(); ++f) {
    if (shape.feeds[f].stage < 0) continue;
    Node& feed = nodes_[shape.feeds[f].stage];
    feed.read = hull(feed.read, node.stage->columns_read(f, node.wanted));
    node.taps[f].keep_from = 0;
  }

  // An odd number of cache lines to a plane spreads the planes over the cache's sets.
  const Range stored = aligned(hull(node.read, node.wanted)).grown(2 * kWidestVector);
  const int stride = stored.count() | kWidestVector;
  node.origin = -stored.first;
  node.row_floats = (stride * shape.planes) | kWidestVector;
  for (int p = 0; p < shape.planes; ++p) node.offsets[p] = (shape.owns(p) ? p : p / 4 * 4) * stride;

  for (Slot& slot : node.slots) {
    if (slot.band != kNoBand) node.bands[std::exchange(slot.band, kNoBand)] = nullptr;
  }
  node.scratch.next_row = -1;
}

void TileRunner::make(Node& node, Range rows, const Window& output) {
  const std::vector<Feed>& feeds = node.stage->shape.feeds;
  std::array<Window, kMaxFeeds> inputs;
  for (size_t f = 0; f < feeds.size(); ++f) {
    if (feeds[f].stage >= 0) inputs[f] = window(node, f, node.stage->rows_read(f, rows));
  }
  node.stage->run({rows, aligned(node.wanted), node.wanted, inputs, output, node.scratch});
}

Window TileRunner::window(Node& node, size_t feed, Range rows) {
  Node& source = nodes_[node.stage->shape.feeds[feed].stage];
  const StageShape& shape = source.stage->shape;
  const auto real_row = [&](int y) {
    return resolved(y, shape.size.height, source.edge, shape.apron);
  };

  // The rows of this window must outlive the making of one another, and of the other feeds.
  Tap& tap = node.taps[feed];
  const bool inside = rows.first >= 0 && rows.end <= shape.size.height;
  const Range real = inside ? rows : sources_of(rows, shape.size.height, source.edge, shape.apron);
  tap.keep_from = band_of(real.first);

  tap.rows.resize(rows.count());
  for (int i = 0; i < rows.count(); ++i) {
    const int y = inside ? rows.first + i : real_row(rows.first + i);
    tap.rows[i] = y == kBorder ? source.zeros.reserve(source.row_floats) + source.origin
                               : band(source, band_of(y)) + (y & (kBand - 1)) * source.row_floats;
  }
  return {tap.rows.data(), rows.first, source.offsets};
}

float* TileRunner::band(Node& node, int index) {
  if (node.bands[index] != nullptr) return node.bands[index];

  const StageShape& shape = node.stage->shape;
  const int top = (index - 1) * kBand;
  const Range rows = {std::max(top, -shape.apron),
                      std::min(top + kBand, shape.size.height + shape.apron)};
  float* start = claim_slot(node, index);
  std::array<float*, kBand> pointers{};
  for (int i = 0; i < kBand; ++i) pointers[i] = start + i * node.row_floats;
  const Window output = {pointers.data(), top, node.offsets};
  make(node, rows, output);
  fill_margins(node, output, rows);
  return node.bands[index] = start;
}

/// Storage for a band: that of one which every reader has left behind, or else new.
float* TileRunner::claim_slot(Node& node, int index) {
  int keep_from = INT_MAX;
  for (const Tap* reader : node.readers) keep_from = std::min(keep_from, reader->keep_from);

  Slot* slot = nullptr;
  for (Slot& candidate : node.slots) {
    if (candidate.band < keep_from && (slot == nullptr || candidate.band > slot->band)) {
      slot = &candidate;
    }
  }
  if (slot == nullptr) slot = &node.slots.emplace_back(FloatBuffer(), kNoBand);
  if (slot->band != kNoBand) node.bands[slot->band] = nullptr;
  slot->band = index;
  return slot->floats.reserve(static_cast<size_t>(node.row_floats) * kBand) + node.origin;
}

void TileRunner::fill_margins(const Node& node, const Window& output, Range rows) {
  const StageShape& shape = node.stage->shape;
  const int width = shape.size.width;
  for (const Range margin :
       {Range{node.read.first, -shape.apron}, Range{width + shape.apron, node.read.end}}) {
    if (margin.count() <= 0) continue;
    for (int y = rows.first; y < rows.end; ++y) {
      for (int p = 0; p < shape.planes; ++p) {
        if (!shape.owns(p)) continue;
        float* row = output.at(y, p);
        if (node.edge == Edge::clamp || node.edge == Edge::zero) {
          const float border = node.edge == Edge::zero ? 0 : row[margin.first < 0 ? 0 : width - 1];
          std::fill(row + margin.first, row + margin.end, border);
        } else {
          for (int x = margin.first; x < margin.end; ++x)
            row[x] = row[wrapped(x, width, node.edge)];
        }
      }
    }
  }
}

}  // namespace pixref::cpu
