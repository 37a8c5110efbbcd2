#include "cpu/pipeline.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include <algorithm>
#include <atomic>

#include "cpu/tile_runner.h"

namespace pixref::cpu {
namespace {

/// Narrower tiles cost more in bookkeeping and short runs of memory than they gain in the cache.
constexpr int kTileWidth = 512;
/// Below this many pixels to a thread, waking it takes longer than the work.
constexpr size_t kPixelsPerThread = 8192;

int divide_up(int a, int b) { return (a + b - 1) / b; }
int round_up(int a, int multiple) { return divide_up(a, multiple) * multiple; }

/// Treats denormal numbers as zero while it lives, as a GPU may. They are many times slower.
class FlushDenormals {
#ifdef __x86_64__
 public:
  FlushDenormals() { _mm_setcsr(saved_ | 0x8040); }
  ~FlushDenormals() {
    _mm_sfence();  // Publishes any streaming stores.
    _mm_setcsr(saved_);
  }

 private:
  unsigned saved_ = _mm_getcsr();
#endif
};

/// How far, in output pixels, the footprint of one pixel spreads along an axis.
int halo(Stages stages, int Size::* side, Range (Stage::*read)(size_t, Range) const) {
  const int length = stages.back()->shape.size.*side;
  std::vector<int> counts(stages.size());
  counts.back() = 1;
  int widest = 0;
  for (size_t i = stages.size(); i-- > 0;) {
    const Stage& stage = *stages[i];
    const int count = std::min(counts[i], stage.shape.size.*side);
    widest = std::max(widest, (count - 1) * length / stage.shape.size.*side);
    for (size_t f = 0; f < stage.shape.feeds.size() && count > 0; ++f) {
      const int feed = stage.shape.feeds[f].stage;
      if (feed >= 0) counts[feed] = std::max(counts[feed], (stage.*read)(f, {0, count}).count());
    }
  }
  return widest;
}

/// Tiles overlap by the halo, so they are kept several times its size.
Size tile_size(Stages stages, int threads) {
  const Size size = stages.back()->shape.size;
  const bool wraps = std::ranges::any_of(
      stages, [](const auto& stage) { return stage->shape.edge == Edge::repeat; });
  const int across = halo(stages, &Size::width, &Stage::columns_read);
  int columns = divide_up(size.width, std::max(kTileWidth, 6 * across));
  // A lone stage keeps nothing in the cache, and a border tile that wraps needs every column.
  if (stages.size() == 1 || (wraps && across > 0)) columns = 1;

  const int down = halo(stages, &Size::height, &Stage::rows_read);
  const int needed = divide_up(threads, columns);
  const int balanced = threads == 1 ? 1 : divide_up(8 * threads, columns);
  const int strips = std::clamp(size.height / std::max(8 * down, kBand), needed, balanced);
  return {round_up(divide_up(size.width, columns), kWidestVector),
          round_up(divide_up(size.height, strips), kBand)};
}

}  // namespace

float* FloatBuffer::reserve(size_t count) {
  const size_t blocks = count / kWidestVector + 1;
  if (blocks > blocks_.size()) blocks_.assign(blocks, {});
  return data();
}

Stage::~Stage() = default;

Feed Pipeline::add(std::unique_ptr<Stage> stage) {
  stages_.push_back(std::move(stage));
  return {.stage = static_cast<int>(stages_.size()) - 1};
}

Size Pipeline::size_of(Feed feed) const {
  return feed.image != nullptr ? feed.image->size() : stages_[feed.stage]->shape.size;
}

bool Pipeline::is_grey(Feed feed) const {
  return feed.image != nullptr ? feed.image->format() == Format::r32f
                               : stages_[feed.stage]->shape.grey;
}

void Pipeline::run(int threads) const {
  const Size size = stages_.back()->shape.size;
  const int worthwhile = static_cast<int>(size.pixels() * stages_.size() / kPixelsPerThread) + 1;
  const int available = tbb::this_task_arena::max_concurrency();
  const int workers = std::min({threads > 0 ? threads : available, worthwhile, size.height});

  const Size tile = tile_size(stages_, workers);
  const int columns = divide_up(size.width, tile.width);
  const int tiles = columns * divide_up(size.height, tile.height);
  std::atomic<int> next = 0;
  const auto work = [&](int) {
    [[maybe_unused]] const FlushDenormals flush;
    TileRunner runner(stages_);
    for (int index = next++; index < tiles; index = next++) {
      const int x = index % columns * tile.width;
      const int y = index / columns * tile.height;
      runner.run({x, std::min(x + tile.width, size.width)},
                 {y, std::min(y + tile.height, size.height)});
    }
  };
  if (workers == 1) return work(0);
  tbb::parallel_for(0, workers, work, tbb::simple_partitioner());
}

}  // namespace pixref::cpu
