// The back of the pipeline: one tile's triangles, a block of pixels at a time.
//
// Coverage is Pineda's (1988): a pixel is inside if three edge functions are all non-negative.
// They are integers, so the test is exact and neighbours agree on every pixel. The same three
// values are the pixel's barycentric weights. Textures wait until all the tile's triangles are
// drawn, so a hidden surface costs no fetch.

#include "rasterizer/tile.h"

#include <array>
#include <cstring>
#include <xsimd/xsimd.hpp>

namespace pixref::rasterizer::PIXREF_ISA {
namespace {

using Floats = xsimd::batch<float>;
using Ints = xsimd::batch<int32_t>;
using Color = std::array<Floats, 3>;

// A vector holds a block of pixels. A squarish one wastes fewer lanes on a small triangle.
constexpr int kLanes = Floats::size;
constexpr int kBlockWidth = 4;
constexpr int kBlockHeight = kLanes / kBlockWidth;
constexpr int kBlocksAcross = kTileWidth / kBlockWidth;
constexpr int kBlocks = kBlocksAcross * (kTileHeight / kBlockHeight);

constexpr std::array<int32_t, 16> kLaneX = {0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
constexpr std::array<int32_t, 16> kLaneY = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};

// ---- Coverage ----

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

 private:
  static constexpr int64_t kFar = 1 << 30;
  static_assert(int64_t{kMaxImageSide} * kPixel * (kTileWidth + kTileHeight) < kFar);

  int32_t per_x_;
  int32_t per_y_;
  int32_t start_;
  float left_out_;
};

// ---- Textures ----

/// The texels at whole-numbered coordinates inside the texture.
Color fetch(const Image& texture, Ints x, Ints y) {
  std::array<int32_t, kLanes> lanes;
  (y * texture.width() + x).store_unaligned(lanes.data());
  const int32_t* texels = texture.row<int32_t>(0).data();
  for (int32_t& lane : lanes) lane = texels[lane];
  const Ints packed = Ints::load_unaligned(lanes.data());
  return {xsimd::to_float(packed & 255), xsimd::to_float((packed >> 8) & 255),
          xsimd::to_float((packed >> 16) & 255)};
}

Color mix(const Color& a, const Color& b, Floats t) {
  return {a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t};
}

/// One axis of a sample of a repeating texture: the two texels it lies between.
struct Between {
  Between(Floats coordinate, int size, float offset) {
    Floats wrapped = coordinate - xsimd::floor(coordinate);
    wrapped = xsimd::select(wrapped >= Floats(0), wrapped, Floats(0));  // Not a number.
    const Floats position = wrapped * static_cast<float>(size) - offset;
    const Floats whole = xsimd::floor(position);
    fraction = position - whole;
    first = xsimd::min(xsimd::to_int(whole), Ints(size - 1));
    second = xsimd::select(first == Ints(size - 1), Ints(0), first + 1);
    first = xsimd::select(first < Ints(0), Ints(size - 1), first);
  }

  Ints first;
  Ints second;
  Floats fraction;
};

/// From 0 to 255.
Color sample(const Image& texture, Floats u, Floats v, Shot::Filter filter) {
  const float offset = filter == Shot::Filter::linear ? 0.5F : 0;
  const Between x(u, texture.width(), offset);
  const Between y(v, texture.height(), offset);
  if (filter == Shot::Filter::nearest) return fetch(texture, x.first, y.first);
  const auto row = [&](Ints at) {
    return mix(fetch(texture, x.first, at), fetch(texture, x.second, at), x.fraction);
  };
  return mix(row(y.first), row(y.second), y.fraction);
}

// ---- The tile ----

class Tile {
 public:
  Tile(const TileJob& job, int index)
      : job_(job),
        textured_(!job.textures.empty()),
        left_(index % job.tiles_across * kTileWidth),
        bottom_(index / job.tiles_across * kTileHeight) {
    const glm::vec3 background = job.shot.background;
    blocks_.fill({1.0F, {background.r, background.g, background.b}});
    if (textured_) lookups_.fill({0.0F, 0.0F, static_cast<float>(kNoTexture)});
  }

  /// Coverage, the depth test and interpolation. The corners are anticlockwise.
  void draw(const Corner& a, const Corner& b, const Corner& c, int texture) {
    const EdgeFunction facing_a(b, c, left_, bottom_);
    const EdgeFunction facing_b(c, a, left_, bottom_);
    const EdgeFunction facing_c(a, b, left_, bottom_);
    const float per_weight = kPixel / static_cast<float>(signed_area(a, b, c));
    const float depth_towards_b = (b.depth - a.depth) * per_weight;
    const float depth_towards_c = (c.depth - a.depth) * per_weight;

    const PixelBox box(a, b, c);
    const int first_column = std::max(box.left - left_, 0) / kBlockWidth;
    const int last_column = std::min(box.right - left_, kTileWidth - 1) / kBlockWidth;
    const int first_row = std::max(box.bottom - bottom_, 0) / kBlockHeight;
    const int last_row = std::min(box.top - bottom_, kTileHeight - 1) / kBlockHeight;
    const Ints x = Ints::load_unaligned(kLaneX.data()) + first_column * kBlockWidth;

    for (int row = first_row; row <= last_row; ++row) {
      const Ints y = Ints::load_unaligned(kLaneY.data()) + row * kBlockHeight;
      Ints ea = facing_a.at(x, y);
      Ints eb = facing_b.at(x, y);
      Ints ec = facing_c.at(x, y);
      for (int column = first_column; column <= last_column; ++column, ea += facing_a.block_step(),
               eb += facing_b.block_step(), ec += facing_c.block_step()) {
        // The sign bit of the three together is set if any of them is negative.
        const auto covered = xsimd::to_float(ea | eb | ec) >= Floats(0);
        Floats wb = facing_b.weight(eb);
        Floats wc = facing_c.weight(ec);

        // z/w is linear on the screen.
        Block& block = blocks_[row * kBlocksAcross + column];
        const Floats depth = a.depth + (wb * depth_towards_b + wc * depth_towards_c);
        const auto visible = covered & (depth < block.depth);
        if (!xsimd::any(visible)) continue;
        const auto write = [&](Floats& stored, Floats value) {
          stored = xsimd::select(visible, value, stored);
        };
        write(block.depth, depth);

        // An attribute is not, but attribute/w and 1/w are. Affine mapping takes w as 1.
        wb *= b.weight;
        wc *= c.weight;
        const Floats normaliser = 1.0F / (facing_a.weight(ea) * a.weight + wb + wc);
        wb *= normaliser;
        wc *= normaliser;
        const auto interpolate = [&](float at_a, float at_b, float at_c) {
          return at_a + (wb * (Floats(at_b) - at_a) + wc * (Floats(at_c) - at_a));
        };
        write(block.color[0], interpolate(a.color.r, b.color.r, c.color.r));
        write(block.color[1], interpolate(a.color.g, b.color.g, c.color.g));
        write(block.color[2], interpolate(a.color.b, b.color.b, c.color.b));
        if (!textured_) continue;
        Lookup& lookup = lookups_[row * kBlocksAcross + column];
        write(lookup.u, interpolate(a.uv.x, b.uv.x, c.uv.x));
        write(lookup.v, interpolate(a.uv.y, b.uv.y, c.uv.y));
        write(lookup.texture, static_cast<float>(texture));
      }
    }
  }

  /// Multiplies each pixel's colour by its texture.
  void apply_textures() {
    for (int i = 0; i < kBlocks && textured_; ++i) {
      Lookup& lookup = lookups_[i];
      // One round for each texture in the block; there is seldom a second.
      while (xsimd::any(lookup.texture >= Floats(0))) {
        std::array<float, kLanes> lanes;
        lookup.texture.store_unaligned(lanes.data());
        const float texture = *std::ranges::find_if(lanes, [](float lane) { return lane >= 0; });
        const auto uses_it = lookup.texture == Floats(texture);
        const Color texel = sample(job_.textures[static_cast<size_t>(texture)], lookup.u, lookup.v,
                                   job_.shot.filter);
        for (int channel = 0; channel < 3; ++channel) {
          blocks_[i].color[channel] *=
              xsimd::select(uses_it, texel[channel] * (1.0F / 255), Floats(1));
        }
        lookup.texture = xsimd::select(uses_it, Floats(kNoTexture), lookup.texture);
      }
    }
  }

  void store() const {
    store<float>(job_.frame.depth,
                 [](const Block& block, float* pixels) { block.depth.store_unaligned(pixels); });
    if (job_.frame.color.format() == Format::rgba8) {
      store<int32_t>(job_.frame.color, to_rgba8);
    } else {
      store<Rgba>(job_.frame.color, to_rgba32f);
    }
  }

 private:
  struct Block {
    Floats depth;
    Color color;
  };
  struct Lookup {
    Floats u, v, texture;
  };

  static void to_rgba8(const Block& block, int32_t* pixels) {
    const auto byte = [](Floats value) {
      const Floats positive = xsimd::select(value > Floats(0), value, Floats(0));
      return xsimd::to_int(xsimd::min(positive, Floats(1)) * 255.0F + 0.5F);
    };
    const auto& [r, g, b] = block.color;
    (byte(r) | byte(g) << 8 | byte(b) << 16 | Ints(255 << 24)).store_unaligned(pixels);
  }

  static void to_rgba32f(const Block& block, Rgba* pixels) {
    std::array<std::array<float, kLanes>, 3> planes;
    for (int c = 0; c < 3; ++c) block.color[c].store_unaligned(planes[c].data());
    for (int i = 0; i < kLanes; ++i) pixels[i] = {planes[0][i], planes[1][i], planes[2][i], 1};
  }

  /// Turns blocks into rows. An Image starts with the top row, and window space with the bottom.
  template <class Pixel, class Convert>
  void store(Image& image, Convert convert) const {
    const int width = std::min(kTileWidth, image.width() - left_);
    const int height = std::min(kTileHeight, image.height() - bottom_);
    std::array<Pixel, kBlocksAcross * kLanes> strip;
    for (int y = 0; y < height; ++y) {
      for (int column = 0; column < kBlocksAcross && y % kBlockHeight == 0; ++column) {
        convert(blocks_[y / kBlockHeight * kBlocksAcross + column], &strip[column * kLanes]);
      }
      Pixel* row = &image.row<Pixel>(image.height() - 1 - bottom_ - y)[left_];
      const Pixel* from = &strip[y % kBlockHeight * kBlockWidth];
      int x = 0;
      for (; x + kBlockWidth <= width; x += kBlockWidth, from += kLanes) {
        std::memcpy(row + x, from, kBlockWidth * sizeof(Pixel));
      }
      for (; x < width; ++x) row[x] = *from++;
    }
  }

  const TileJob& job_;
  bool textured_;
  int left_;
  int bottom_;
  std::array<Block, kBlocks> blocks_;
  std::array<Lookup, kBlocks> lookups_;
};

}  // namespace

void draw_tile(const TileJob& job, int index) {
  Tile tile(job, index);
  for (const Batch& batch : job.batches) {
    const auto corner = [&](uint32_t i) -> const Corner& {
      return i < job.corners.size() ? job.corners[i] : batch.cut[i - job.corners.size()];
    };
    for (const auto& [corners, texture] : batch.bins[index]) {
      tile.draw(corner(corners[0]), corner(corners[1]), corner(corners[2]), texture);
    }
  }
  tile.apply_textures();
  tile.store();
}

}  // namespace pixref::rasterizer::PIXREF_ISA
