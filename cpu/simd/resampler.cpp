// Resampling in two steps: blend the input rows, which needs only plain loads, then pick columns
// from that one row.

#include "cpu/simd/column_table.h"
#include "cpu/simd/linear_stages.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

using Filter = Resample::Filter;

class ResampleStage final : public Stage {
 public:
  ResampleStage(StageShape stage_shape, ResampleTable table, Alpha alpha)
      : Stage(std::move(stage_shape)),
        table_(std::move(table)),
        columns_(table_.columns),
        alpha_(alpha),
        filtered_(shape.feeds.size() - 1) {}

  Range columns_read(size_t feed, Range columns) const override {
    if (feed != filtered_) return columns;
    return ResampleTable::read(table_.columns,
                               ColumnTable::whole_vectors(columns, shape.size.width));
  }
  Range rows_read(size_t feed, Range rows) const override {
    return feed == filtered_ ? ResampleTable::read(table_.rows, rows) : rows;
  }

  [[gnu::flatten]] void run(const Job& job) const override {
    const Range read = columns_read(filtered_, job.wanted);
    // The last block of a mean may be short; its lanes still load as far as a whole one.
    const int room = read.count() + table_.columns[0].count + 2 * kWidestVector;
    float* blended = job.scratch.floats.reserve(room) - read.first;
    filter_planes(shape, job, alpha_, [&](int plane) {
      for (int y = job.rows.first; y < job.rows.end; ++y) {
        const Footprint& rows = table_.rows[y];
        const Range range = {job.columns.first, job.wanted.end};
        float* out = job.output.at(y, plane);
        if (y > job.rows.first && same_texels(rows, table_.rows[y - 1])) {
          const float* above = job.output.at(y - 1, plane);
          for (int x = range.first; x < range.end; x += kLanes) store(out + x, load(above + x));
        } else {
          pick_columns(blend_rows(job.inputs[filtered_], plane, rows, read, blended), out, range);
        }
      }
    });
  }

 private:
  bool same_texels(const Footprint& a, const Footprint& b) const {
    return a.first == b.first && (table_.filter != Filter::linear || a.fraction == b.fraction);
  }

  const float* blend_rows(const Window& input, int plane, Footprint rows, Range read,
                          float* blended) const {
    if (table_.filter == Filter::nearest) return input.at(rows.first, plane);
    float* const* texels = input.rows + (rows.first - input.first_row);
    const int offset = input.offsets[plane];
    const float first_weight = table_.weight(rows, 0);
    const float other_weight = table_.weight(rows, 1);
    for (int x = read.first; x < read.end; x += kLanes) {
      Vec others = 0;
      for (int k = 1; k < rows.count; ++k) others = others + load(texels[k] + offset + x);
      store(blended + x, fma(load(texels[0] + offset + x), first_weight, others * other_weight));
    }
    return blended;
  }

  void pick_columns(const float* row, float* out, Range range) const {
    const ColumnView columns = columns_.view();
    const auto fill = [&](auto value_at) {
      for (int x = range.first; x < range.end; x += kLanes) store(out + x, value_at(x));
    };
    if (table_.filter == Filter::nearest)
      return fill([&](int x) { return columns.texels(row, x); });
    if (table_.filter == Filter::linear) {
      return fill([&](int x) {
        const Vec left = columns.texels(row, x);
        return fma(columns.texels(row + 1, x) - left, load(columns.fraction + x), left);
      });
    }
    const int side = table_.columns[0].count;
    fill([&](int x) {
      const Vec count = load(columns.count + x);
      // Whole blocks of two or four side by side need no gather. The order of the sums is
      // the same either way, so that the result does not depend on the tile.
      const float* start = row + columns.first[x];
      if ((side == 2 || side == 4) &&
          columns.first[x + kLanes - 1] - columns.first[x] == side * (kLanes - 1) &&
          !any(count != Vec(side))) {
        const auto part = [&](int i) { return load(start + i * kLanes); };
        if (side == 2) return sums_of_pairs(part(0), part(1)) * 0.5F;
        return sums_of_pairs(sums_of_pairs(part(0), part(1)), sums_of_pairs(part(2), part(3))) *
               0.25F;
      }
      Vec sum = 0;
      for (int k = 0; k < side; k += 2) {
        const auto texel = [&](int i) {
          return select(count > Vec(i), columns.texels(row + i, x), 0);
        };
        sum = sum + (texel(k) + texel(k + 1));
      }
      return sum / count;
    });
  }

  ResampleTable table_;
  ColumnTable columns_;
  Alpha alpha_;
  size_t filtered_;
};

}  // namespace

std::unique_ptr<Stage> resample_stage(StageShape shape, ResampleTable table, Alpha alpha) {
  return std::make_unique<ResampleStage>(std::move(shape), std::move(table), alpha);
}

}  // namespace pixref::cpu::PIXREF_ISA
