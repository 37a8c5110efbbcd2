#include "cpu/tile_runner.h"

#include <algorithm>
#include <climits>
#include <stdexcept>
#include <utility>

namespace pixref::cpu {
namespace {

/// Columns either side of those in use that a stage may read, as junk.
constexpr int kSlack = 4 * kWidestVector;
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
int band_of(int y) { return static_cast<int>(static_cast<unsigned>(y + kBand) / kBand); }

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

template <class Texel>
void fill_margin(Texel* row, Range margin, int width, Edge edge) {
  if (edge == Edge::clamp || edge == Edge::zero) {
    const Texel border = edge == Edge::zero ? Texel{} : row[margin.first < 0 ? 0 : width - 1];
    std::fill(row + margin.first, row + margin.end, border);
  } else {
    for (int x = margin.first; x < margin.end; ++x) row[x] = row[wrapped(x, width, edge)];
  }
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
  for (size_t i = nodes_.size(); i-- > 0;) {
    if (nodes_[i].read.count() > 0) lay_out(nodes_[i]);
  }
  for (Node& node : nodes_) {
    const std::vector<Feed>& feeds = node.stage->shape.feeds;
    for (size_t f = 0; f < feeds.size(); ++f) {
      if (feeds[f].stage >= 0) node.inputs[f].offsets = nodes_[feeds[f].stage].output.offsets;
    }
  }
  for (int y = rows.first; y < rows.end; y += kBand) {
    make(nodes_.back(), {y, std::min(y + kBand, rows.end)}, false);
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
  const Range stored = shape.numbers(aligned(hull(node.read, node.wanted)).grown(kSlack));
  const int stride = stored.count() | kWidestVector;
  node.origin = -stored.first;
  node.row_floats = (stride * shape.planes) | kWidestVector;
  for (int p = 0; p < shape.planes; ++p)
    node.output.offsets[p] = (shape.owns(p) ? p : p / 4 * 4) * stride;

  for (Slot& slot : node.slots) {
    if (slot.band != kNoBand) node.bands[std::exchange(slot.band, kNoBand)] = nullptr;
  }
  node.scratch.next_row = -1;
}

void TileRunner::make(Node& node, Range rows, bool reused) {
  const std::vector<Feed>& feeds = node.stage->shape.feeds;
  for (size_t f = 0; f < feeds.size(); ++f) {
    if (feeds[f].stage >= 0) fill_window(node, f, node.stage->rows_read(f, rows));
  }
  node.stage->run(
      {rows, aligned(node.wanted), node.wanted, node.inputs, node.output, node.scratch, reused});
}

void TileRunner::fill_window(Node& node, size_t feed, Range rows) {
  Node& source = nodes_[node.stage->shape.feeds[feed].stage];
  const int height = source.stage->shape.size.height;
  const int apron = source.stage->shape.apron;

  // The rows of this window must outlive the making of one another, and of the other feeds.
  Tap& tap = node.taps[feed];
  const bool inside = rows.first >= 0 && rows.end <= height;
  tap.keep_from = band_of((inside ? rows : sources_of(rows, height, source.edge, apron)).first);

  tap.rows.resize(rows.count());
  float** row = tap.rows.data();
  node.inputs[feed].rows = row;
  node.inputs[feed].first_row = rows.first;
  for (int i = rows.first; i < rows.end; ++i) {
    const int y = inside ? i : resolved(i, height, source.edge, apron);
    if (y == kBorder) {
      *row++ = source.zeros.reserve(source.row_floats) + source.origin;
      continue;
    }
    float* band = source.bands[band_of(y)];
    if (band == nullptr) band = make_band(source, band_of(y));
    *row++ = band + (y & (kBand - 1)) * source.row_floats;
  }
}

float* TileRunner::make_band(Node& node, int index) {
  const StageShape& shape = node.stage->shape;
  const int top = (index - 1) * kBand;
  const Range rows = {std::max(top, -shape.apron),
                      std::min(top + kBand, shape.size.height + shape.apron)};
  Slot& slot = claim_slot(node);
  const bool reused = std::exchange(slot.band, index) != kNoBand;
  float* start = slot.floats.reserve(static_cast<size_t>(node.row_floats) * kBand) + node.origin;
  for (int i = 0; i < kBand; ++i) node.output_rows[i] = start + i * node.row_floats;
  node.output.rows = node.output_rows.data();
  node.output.first_row = top;
  make(node, rows, reused);
  fill_margins(node, rows);
  return node.bands[index] = start;
}

/// Storage for a band: that of one which every reader has left behind, or else new.
TileRunner::Slot& TileRunner::claim_slot(Node& node) {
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
  return *slot;
}

void TileRunner::fill_margins(const Node& node, Range rows) {
  const StageShape& shape = node.stage->shape;
  const int width = shape.size.width;
  for (const Range margin :
       {Range{node.read.first, -shape.apron}, Range{width + shape.apron, node.read.end}}) {
    if (margin.count() <= 0) continue;
    for (int y = rows.first; y < rows.end; ++y) {
      for (int p = 0; p < shape.planes; ++p) {
        if (!shape.owns(p)) continue;
        float* row = node.output.at(y, p);
        if (shape.channels == 1) {
          fill_margin(row, margin, width, node.edge);
        } else {
          fill_margin(reinterpret_cast<Rgba*>(row), margin, width, node.edge);
        }
      }
    }
  }
}

}  // namespace pixref::cpu
