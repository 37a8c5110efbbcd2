#pragma once

#include "cpu/pipeline.h"

namespace pixref::cpu {

using Stages = std::span<const std::unique_ptr<Stage>>;

/// One thread's working memory for a pipeline: for each stage, the bands of rows still in use.
class TileRunner {
 public:
  explicit TileRunner(Stages stages);

  void run(Range columns, Range rows);

 private:
  struct Slot {
    FloatBuffer floats;
    int band;
  };

  /// A stage's view of one of its feeds.
  struct Tap {
    std::vector<float*> rows;
    int keep_from = 0;  ///< The lowest band that it may yet read.
  };

  struct Node {
    const Stage* stage = nullptr;
    std::array<Tap, kMaxFeeds> taps;
    std::array<Window, kMaxFeeds> inputs;
    Window output;
    std::array<float*, kBand> output_rows{};
    std::vector<const Tap*> readers;
    Scratch scratch;

    Edge edge = Edge::clamp;  ///< What its readers expect beyond its borders.
    Range read;               ///< The columns they read in this tile, perhaps past the image.
    Range wanted;             ///< The columns of the image that those stand for.
    int origin = 0;           ///< Of column 0 in a row's storage.
    int row_floats = 0;

    std::vector<Slot> slots;
    std::vector<float*> bands;  ///< Column 0 of each band's first row, or null.
    FloatBuffer zeros;
  };

  void lay_out(Node& node);
  void fill_window(Node& node, size_t feed, Range rows);
  void make(Node& node, Range rows, bool reused);
  float* make_band(Node& node, int index);
  static Slot& claim_slot(Node& node);
  static void fill_margins(const Node& node, Range rows);

  std::vector<Node> nodes_;
};

}  // namespace pixref::cpu
