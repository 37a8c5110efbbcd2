// The back of the pipeline: one tile's triangles, a block of pixels at a time.
//
// Coverage is Pineda's (1988): a pixel is inside if three edge functions are all non-negative.
// They are integers, so the test is exact and neighbours agree on every pixel. The same three
// values are the pixel's barycentric weights. Textures wait until all the tile's triangles are
// drawn, so a hidden surface costs no fetch.

#include "rasterizer/tile.h"

#include <array>
#include <cstring>

#include "rasterizer/simd/texture.h"

namespace pixref::rasterizer::PIXREF_ISA {
namespace {

// A vector holds a block of pixels. A squarish one wastes fewer lanes on a small triangle.
constexpr int kBlockWidth = 4;
constexpr int kBlockHeight = kLanes / kBlockWidth;
constexpr int kBlocksAcross = kTileWidth / kBlockWidth;
constexpr int kBlockRows = kTileHeight / kBlockHeight;
constexpr int kBlocks = kBlocksAcross * kBlockRows;

constexpr std::array<int32_t, 16> kLane = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
constexpr std::array<int32_t, 16> kLaneX = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
constexpr std::array<int32_t, 16> kLaneY = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};

/// E(p) = (to − from) × (p − from), which is positive on the inside of an anticlockwise triangle.
///
/// E needs 46 bits, but it changes by a multiple of 256 from pixel to pixel, so floor(E / 256) has
/// the same sign. Within a tile that changes by less than 2³⁰; a start clamped to ±2³⁰ therefore
/// keeps every sign too, and 32-bit lanes are enough.
class EdgeFunction {
 public:
  /// (x, y) is the tile's first pixel.
  EdgeFunction(const Corner& from, const Corner& to, int x, int y)
      : per_x_(from.y - to.y), per_y_(to.x - from.x) {
    const int64_t exact = int64_t{per_x_} * (x * kPixel + kPixel / 2 - from.x) +
                          int64_t{per_y_} * (y * kPixel + kPixel / 2 - from.y);
    // The fill rule. A centre exactly on an edge belongs to it if it is a left or a bottom edge.
    // The triangle across that edge sees it as a right or a top one, so the pixel is drawn once.
    const int loses_ties = int64_t{per_x_} * kFar + per_y_ < 0 ? 1 : 0;
    start_ = static_cast<int32_t>(std::clamp((exact - loses_ties) >> kSubpixelBits, -kFar, kFar));
    left_out_ = static_cast<float>(exact - int64_t{start_} * kPixel) / kPixel;
  }

  /// At pixels counted from the tile's first.
  Ints at(Ints x, Ints y) const { return start_ + per_x_ * x + per_y_ * y; }
  int32_t block_step() const { return per_x_ * kBlockWidth; }
  /// E / 256 in full: in proportion to the barycentric weight of the opposite corner.
  Floats weight(Ints value) const { return xsimd::to_float(value) + left_out_; }

  /// Narrows first..last to the pixels that may be inside, in the blocks that start at rows `y`.
  void narrow(Ints y, Floats& first, Floats& last) const {
    const Floats best =
        xsimd::to_float(start_ + per_y_ * (per_y_ > 0 ? y + (kBlockHeight - 1) : y));
    const auto crossing = [&] { return best / static_cast<float>(-per_x_); };
    constexpr float kMargin = 1.0F / 1024;  // For rounding.
    if (per_x_ > 0) first = xsimd::max(first, crossing() + (1 - kMargin));
    if (per_x_ < 0) last = xsimd::min(last, crossing() + kMargin);
    if (per_x_ == 0) last = xsimd::select(best < Floats(0), Floats(-kBlockWidth), last);
  }

 private:
  static constexpr int64_t kFar = 1 << 30;
  static_assert(int64_t{kMaxImageSide} * kPixel * (kTileWidth + kTileHeight) < kFar);

  int32_t per_x_;
  int32_t per_y_;
  int32_t start_;
  float left_out_;
};

/// The blocks of a tile that a triangle may touch: for each row, a run of columns.
class Footprint {
 public:
  /// `box` is counted from the tile's first pixel.
  Footprint(const PixelBox& box, const EdgeFunction& a, const EdgeFunction& b,
            const EdgeFunction& c)
      : first_row(std::max(box.bottom, 0) / kBlockHeight),
        last_row(std::min(box.top, kTileHeight - 1) / kBlockHeight),
        left_(std::max(box.left, 0)),
        right_(std::min(box.right, kTileWidth - 1)),
        narrowed_(right_ - left_ >= 3 * kBlockWidth) {
    // Half of a bounding box is empty, but in a small one that costs less than finding out where.
    for (int row = 0; row < kBlockRows && narrowed_; row += kLanes) {
      const Ints y = (Ints::load_unaligned(kLane.data()) + row) * kBlockHeight;
      Floats first(left_);
      Floats last(right_);
      a.narrow(y, first, last);
      b.narrow(y, first, last);
      c.narrow(y, first, last);
      xsimd::to_int(xsimd::min(first, Floats(kTileWidth))).store_unaligned(&firsts_[row]);
      xsimd::to_int(xsimd::max(last, Floats(-kBlockWidth))).store_unaligned(&lasts_[row]);
    }
  }

  int first_column(int row) const { return (narrowed_ ? firsts_[row] : left_) / kBlockWidth; }
  int last_column(int row) const { return (narrowed_ ? lasts_[row] : right_) / kBlockWidth; }

  int first_row;
  int last_row;

 private:
  int left_;
  int right_;
  bool narrowed_;
  std::array<int32_t, std::max(kBlockRows, kLanes)> firsts_;
  std::array<int32_t, std::max(kBlockRows, kLanes)> lasts_;
};

/// A value that is linear in the weights of a triangle's second and third corners.
struct Linear {
  Linear(float first, float towards_second, float towards_third)
      : at_a(first), per_b(towards_second), per_c(towards_third) {}

  Floats at(Floats b, Floats c) const { return at_a + (per_b * b + per_c * c); }

  Floats at_a, per_b, per_c;
};

struct Block {
  Floats depth;
  Color color;
};

/// Which texture a block's pixels have yet to be multiplied by, and where.
struct Lookup {
  Floats u, v, texture;
};

/// The highest index of a texture that is still wanted, or kNoTexture.
int last_texture(std::span<const Lookup> lookups) {
  Floats last(kNoTexture);
  for (const Lookup& lookup : lookups) last = xsimd::max(last, lookup.texture);
  if (!xsimd::any(last >= Floats(0))) return kNoTexture;
  std::array<float, kLanes> lanes;
  last.store_unaligned(lanes.data());
  return static_cast<int>(std::ranges::max(lanes));
}

void to_r32f(const Block& block, float* pixels) { block.depth.store_unaligned(pixels); }

void to_rgba8(const Block& block, int32_t* pixels) {
  const auto byte = [](Floats value) {
    const Floats positive = xsimd::select(value > Floats(0), value, Floats(0));
    return xsimd::to_int(xsimd::min(positive, Floats(1)) * 255.0F + 0.5F);
  };
  const auto& [r, g, b] = block.color;
  (byte(r) | byte(g) << 8 | byte(b) << 16 | Ints(255 << 24)).store_unaligned(pixels);
}

void to_rgba32f(const Block& block, Rgba* pixels) {
  std::array<std::array<float, kLanes>, 3> planes;
  for (int c = 0; c < 3; ++c) block.color[c].store_unaligned(planes[c].data());
  for (int i = 0; i < kLanes; ++i) pixels[i] = {planes[0][i], planes[1][i], planes[2][i], 1};
}

class Tile {
 public:
  Tile(const TileJob& job, int index)
      : job_(job),
        textured_(!job.textures.empty()),
        left_(index % job.tiles_across * kTileWidth),
        bottom_(index / job.tiles_across * kTileHeight),
        width_(std::min(kTileWidth, job.shot.size.width - left_)),
        height_(std::min(kTileHeight, job.shot.size.height - bottom_)) {}

  Block background() const {
    const glm::vec3 color = job_.shot.background;
    return {1.0F, {color.r, color.g, color.b}};
  }

  void clear() {
    prefetch(job_.frame.color);
    prefetch(job_.frame.depth);
    blocks_.fill(background());
    if (textured_) lookups_.fill({0.0F, 0.0F, static_cast<float>(kNoTexture)});
  }

  /// Coverage, the depth test and interpolation. The corners are anticlockwise.
  void draw(const Corner& a, const Corner& b, const Corner& c, int texture) {
    const EdgeFunction facing_a(b, c, left_, bottom_);
    const EdgeFunction facing_b(c, a, left_, bottom_);
    const EdgeFunction facing_c(a, b, left_, bottom_);

    // z/w and 1/w are linear on the screen. An attribute is not, but it is linear in weights that
    // are each divided by their corner's w, and then together by the pixel's 1/w.
    const float per_weight = kPixel / static_cast<float>(signed_area(a, b, c));
    const auto linear = [](float at_a, float at_b, float at_c, float scale_b, float scale_c) {
      return Linear(at_a, (at_b - at_a) * scale_b, (at_c - at_a) * scale_c);
    };
    const auto attribute = [&](float at_a, float at_b, float at_c) {
      return linear(at_a, at_b, at_c, per_weight * b.inverse_w, per_weight * c.inverse_w);
    };
    const Linear depth = linear(a.depth, b.depth, c.depth, per_weight, per_weight);
    const Linear inverse_w = linear(a.inverse_w, b.inverse_w, c.inverse_w, per_weight, per_weight);
    const Linear red = attribute(a.color.r, b.color.r, c.color.r);
    const Linear green = attribute(a.color.g, b.color.g, c.color.g);
    const Linear blue = attribute(a.color.b, b.color.b, c.color.b);
    const Linear u = attribute(a.uv.x, b.uv.x, c.uv.x);
    const Linear v = attribute(a.uv.y, b.uv.y, c.uv.y);

    const auto shade = [&](int index, auto covered, Floats weight_b, Floats weight_c) {
      Block& block = blocks_[index];
      const Floats z = depth.at(weight_b, weight_c);
      const auto visible = covered & (z < block.depth);
      if (!xsimd::any(visible)) return;
      const auto write = [&](Floats& stored, Floats value) {
        stored = xsimd::select(visible, value, stored);
      };
      const Floats w = 1.0F / inverse_w.at(weight_b, weight_c);
      weight_b *= w;
      weight_c *= w;
      write(block.depth, z);
      write(block.color[0], red.at(weight_b, weight_c));
      write(block.color[1], green.at(weight_b, weight_c));
      write(block.color[2], blue.at(weight_b, weight_c));
      if (!textured_) return;
      write(lookups_[index].u, u.at(weight_b, weight_c));
      write(lookups_[index].v, v.at(weight_b, weight_c));
      write(lookups_[index].texture, static_cast<float>(texture));
    };

    const Footprint footprint(PixelBox(a, b, c).from(left_, bottom_), facing_a, facing_b, facing_c);
    for (int row = footprint.first_row; row <= footprint.last_row; ++row) {
      const int first = footprint.first_column(row);
      const int last = footprint.last_column(row);
      const Ints x = Ints::load_unaligned(kLaneX.data()) + first * kBlockWidth;
      const Ints y = Ints::load_unaligned(kLaneY.data()) + row * kBlockHeight;
      Ints ea = facing_a.at(x, y);
      Ints eb = facing_b.at(x, y);
      Ints ec = facing_c.at(x, y);
      for (int column = first; column <= last; ++column) {
        // The sign bit of the three together is set if any of them is negative.
        const auto covered = xsimd::to_float(ea | eb | ec) >= Floats(0);
        shade(row * kBlocksAcross + column, covered, facing_b.weight(eb), facing_c.weight(ec));
        ea += facing_a.block_step();
        eb += facing_b.block_step();
        ec += facing_c.block_step();
      }
    }
  }

  /// Multiplies each pixel's colour by its texture.
  void apply_textures() {
    for (int first = 0; first < kBlocks && textured_; first += kBlocksAcross) {
      const std::span lookups = std::span(lookups_).subspan(first).first<kBlocksAcross>();
      // One round for each texture in a row of blocks; there is seldom a second.
      for (int texture = 0; (texture = last_texture(lookups)) != kNoTexture;) {
        Sampler<kBlocksAcross> sampler(job_.textures[texture], job_.shot.filter);
        for (int i = 0; i < kBlocksAcross; ++i) sampler.locate(i, lookups[i].u, lookups[i].v);
        sampler.fetch();
        for (int i = 0; i < kBlocksAcross; ++i) {
          const auto uses_it = lookups[i].texture == Floats(texture);
          const Color texel = sampler.filtered(i);
          Color& color = blocks_[first + i].color;
          color = {xsimd::select(uses_it, color[0] * texel[0], color[0]),
                   xsimd::select(uses_it, color[1] * texel[1], color[1]),
                   xsimd::select(uses_it, color[2] * texel[2], color[2])};
          lookups[i].texture = xsimd::select(uses_it, Floats(kNoTexture), lookups[i].texture);
        }
      }
    }
  }

  void store() const {
    store<float, to_r32f>(job_.frame.depth);
    if (job_.frame.color.format() == Format::rgba8) {
      store<int32_t, to_rgba8>(job_.frame.color);
    } else {
      store<Rgba, to_rgba32f>(job_.frame.color);
    }
  }

  /// For a tile that has no triangles, in place of all the above.
  void store_background() const {
    fill<float, to_r32f>(job_.frame.depth);
    if (job_.frame.color.format() == Format::rgba8) {
      fill<int32_t, to_rgba8>(job_.frame.color);
    } else {
      fill<Rgba, to_rgba32f>(job_.frame.color);
    }
  }

 private:
  /// An Image starts with the top row, and window space with the bottom.
  template <class Pixel>
  Pixel* row_of(Image& image, int y) const {
    return &image.row<Pixel>(image.height() - 1 - bottom_ - y)[left_];
  }

  template <class Pixel, void convert(const Block&, Pixel*)>
  void fill(Image& image) const {
    std::array<Pixel, kLanes> pixels;
    convert(background(), pixels.data());
    for (int y = 0; y < height_; ++y) {
      Pixel* row = row_of<Pixel>(image, y);
      int x = 0;
      for (; x + kLanes <= width_; x += kLanes) std::memcpy(row + x, &pixels, sizeof(pixels));
      std::fill(row + x, row + width_, pixels[0]);
    }
  }

  /// Turns blocks into rows.
  template <class Pixel, void convert(const Block&, Pixel*)>
  void store(Image& image) const {
    const ptrdiff_t up = -image.width();
    for (int y = 0; y < height_; y += kBlockHeight) {
      Pixel* row = row_of<Pixel>(image, y);
      const int first = y / kBlockHeight * kBlocksAcross;
      const int whole_blocks = y + kBlockHeight <= height_ ? width_ / kBlockWidth : 0;
      for (int column = 0; column < whole_blocks; ++column) {
        std::array<Pixel, kLanes> pixels;
        convert(blocks_[first + column], pixels.data());
#pragma GCC unroll 4
        for (int i = 0; i < kBlockHeight; ++i) {
          std::memcpy(row + i * up + column * kBlockWidth, &pixels[i * kBlockWidth],
                      kBlockWidth * sizeof(Pixel));
        }
      }
      for (int x = whole_blocks * kBlockWidth; x < width_; x += kBlockWidth) {
        std::array<Pixel, kLanes> pixels;
        convert(blocks_[first + x / kBlockWidth], pixels.data());
        for (int i = 0; i < kLanes; ++i) {
          if (x + kLaneX[i] >= width_ || y + kLaneY[i] >= height_) continue;
          row[kLaneY[i] * up + x + kLaneX[i]] = pixels[i];
        }
      }
    }
  }

  /// The processor cannot guess a tile's short rows. Told now, it fetches them during the drawing.
  void prefetch(const Image& image) const {
    const int pixel = bytes_per_pixel(image.format());
    for (int y = 0; y < height_; ++y) {
      const std::byte* row = &image.row(image.height() - 1 - bottom_ - y)[pixel * left_];
      for (int i = 0; i < pixel * width_; i += 64) __builtin_prefetch(row + i, 1, 2);
    }
  }

  const TileJob& job_;
  bool textured_;
  int left_;
  int bottom_;
  int width_;
  int height_;
  std::array<Block, kBlocks> blocks_;
  std::array<Lookup, kBlocks> lookups_;
};

}  // namespace

[[gnu::flatten]] void draw_tile(const TileJob& job, int index) {
  Tile tile(job, index);
  const auto has_none = [index](const Batch& batch) { return batch.bins[index].empty(); };
  if (std::ranges::all_of(job.batches, has_none)) return tile.store_background();

  tile.clear();
  for (const Batch& batch : job.batches) {
    const auto corner = [&](uint32_t i) -> const Corner& {
      return i < job.corners.size() ? job.corners[i] : batch.cut[i - job.corners.size()];
    };
    const std::span triangles = batch.bins[index];
    for (size_t i = 0; i < triangles.size(); ++i) {
      if (const size_t soon = i + 16; soon < triangles.size()) {
        __builtin_prefetch(&corner(triangles[soon].b));
        __builtin_prefetch(&corner(triangles[soon].c));
      }
      const auto [a, b, c, texture] = triangles[i];
      tile.draw(corner(a), corner(b), corner(c), texture);
    }
  }
  tile.apply_textures();
  tile.store();
}

}  // namespace pixref::rasterizer::PIXREF_ISA
