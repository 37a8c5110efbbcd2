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

  void run(const Job& job) const override {
    const Range read = columns_read(filtered_, job.wanted);
    // The last block of a mean may be short; its lanes still load as far as a whole one.
    const int room = read.count() + table_.columns[0].count + 2 * kWidestVector;
    float* blended = job.scratch.floats.reserve(room) - read.first;
    filter_planes(shape, job, alpha_, [&](int plane) {
      for (int y = job.rows.first; y < job.rows.end; ++y) {
        const float* row = blend_rows(job.inputs[filtered_], plane, table_.rows[y], read, blended);
        pick_columns(row, job.output.at(y, plane), {job.columns.first, job.wanted.end});
      }
    });
  }

 private:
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
    const int side = table_.columns[0].count;
    const Filter filter = table_.filter;
    for (int x = range.first; x < range.end; x += kLanes) {
      Vec value = columns_.texels(row, x);
      if (filter == Filter::linear) {
        value = fma(columns_.texels(row + 1, x) - value, load(&columns_.fraction[x]), value);
      } else if (filter != Filter::nearest) {
        const Vec count = load(&columns_.count[x]);
        for (int k = 1; k < side; ++k) {
          value = value + select(count > Vec(k), columns_.texels(row + k, x), 0);
        }
        value = value / count;
      }
      store(out + x, value);
    }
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
