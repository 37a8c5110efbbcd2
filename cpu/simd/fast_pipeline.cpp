// Turns passes into stages that compute plain values.

#include <map>

#include "cpu/evaluators.h"
#include "cpu/simd/byte_stages.h"
#include "cpu/simd/fast_context.h"
#include "cpu/simd/linear_stages.h"
#include "kernel_table.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

/// The two passes of a separable filter commute if nothing is rounded or added between them. Going
/// down the columns first lets the image itself serve as the ring of rows.
std::vector<Pass> columns_first(const Task& task) {
  std::vector<Pass> passes(task.passes.begin(), task.passes.end());
  const auto is_line = [](const Pass& pass, bool horizontal) {
    return pass.alpha == Alpha::filter && with_maths(pass, [&]<class Maths>(const Maths& maths) {
             if constexpr (std::is_same_v<Maths, Convolution>) {
               return maths.bias == 0 &&
                      (horizontal ? maths.reach().height : maths.reach().width) == 0;
             }
             return false;
           });
  };
  if (!task.known.empty() || passes.size() < 2) return passes;
  Pass& first = passes[0];
  Pass& second = passes[1];
  if (second.inputs == std::vector{0} && first.effect == second.effect &&
      first.name != second.name && first.format == Format::rgba32f && first.edge == second.edge &&
      is_line(first, true) && is_line(second, false)) {
    std::swap(first.kernel, second.kernel);
    std::swap(first.uniforms, second.uniforms);
  }
  return passes;
}

/// Whether each byte of the result depends on one byte of the input alone, and there are enough of
/// them to be worth a table.
bool is_byte_curve(const Task& task, const Image& target) {
  const auto has_bytes = [](const Image& image) {
    return image.format() == Format::rgba8 || image.format() == Format::srgb8;
  };
  const auto is_curve = [](const Pass& pass) {
    return with_maths(pass, [](const auto& maths) {
      if constexpr (requires { maths.curve; }) return maths.curve;
      return false;
    });
  };
  return kLanes >= 4 && task.known.empty() && target.size().pixels() > 512 && has_bytes(target) &&
         has_bytes(task.inputs.color) && std::ranges::all_of(task.passes, is_curve);
}

class FastBuilder {
 public:
  Pipeline build(const Task& task, Image& target) {
    const std::vector<Pass> passes = columns_first(task);
    std::vector<Feed> results(task.passes.size());
    for (size_t i = task.known.size(); i < task.passes.size(); ++i) {
      const Pass& pass = passes[i];
      StageShape shape = {.size = pass.size, .edge = pass.edge};
      for (const Source source : pass.inputs) {
        const Image* image = task.image(source);
        shape.feeds.push_back(image != nullptr ? Feed{.image = image} : results[source]);
      }
      Image* destination = i + 1 == task.passes.size() ? &target : nullptr;
      results[i] = with_maths(
          pass, [&](const auto& maths) { return add(shape, maths, {pass.alpha, destination}); });
      if (destination == nullptr) results[i] = as_stored(results[i], pass.format);
    }
    return std::move(pipeline_);
  }

  Pipeline build(const Image& image, Image& target) {
    copy({.image = &image}, &target);
    return std::move(pipeline_);
  }

 private:
  template <class Maths>
  Feed add_kernel(StageShape shape, const Kernel<Maths>& kernel, KernelOutput output = {}) {
    const bool interleaved = pipeline_.is_interleaved(shape.feeds[0]);
    return pipeline_.add(
        std::make_unique<FastStage<Maths>>(std::move(shape), kernel, output, interleaved));
  }

  StageShape same_as(Feed feed) const {
    return {.size = pipeline_.size_of(feed), .feeds = {feed}, .grey = pipeline_.is_grey(feed)};
  }

  /// Decodes into planes, or encodes into `target`.
  Feed copy(Feed feed, Image* target = nullptr) {
    return add_kernel(same_as(feed), per_pixel([](auto& at) { return at.read(0); }),
                      {.target = target});
  }

  Feed planar(Feed feed) {
    return feed.image != nullptr || pipeline_.is_interleaved(feed) ? copy(feed) : feed;
  }

  /// Rounds as a render target between two passes would.
  Feed as_stored(Feed feed, Format format) {
    if (format == Format::rgba32f || format == Format::r32f) return feed;
    return add_kernel(same_as(feed), per_pixel([format](auto& at) {
                        alignas(Vec) std::byte stored[sizeof(Pixels)];
                        encode(stored, format, at.read(0), false);
                        return decode(stored, format);
                      }));
  }

  /// Adds a linear stage, which can only write planes.
  Feed add_linear(std::unique_ptr<Stage> stage, Image* target) {
    const Feed feed = pipeline_.add(std::move(stage));
    return target != nullptr ? copy(feed, target) : feed;
  }

  template <class Maths>
  Feed add(StageShape shape, const Kernel<Maths>& kernel, KernelOutput output) {
    for (Feed& feed : shape.feeds) {
      if (const Size size = pipeline_.size_of(feed); size != shape.size) {
        StageShape stretched = same_as(planar(feed));
        stretched.size = shape.size;
        stretched.edge = shape.edge;
        feed = pipeline_.add(
            resample_stage(stretched, ResampleTable::stretch(size, shape.size), Alpha::filter));
      } else if (kernel.gathers() || &feed != shape.feeds.data()) {
        feed = planar(feed);
      }
    }
    if (!kernel.gathers()) shape.edge = Edge::clamp;
    shape.grey = kernel.grey;
    return add_kernel(std::move(shape), kernel, output);
  }

  bool has_whole_pixels(Feed feed) const {
    if (feed.image == nullptr) return pipeline_.is_interleaved(feed);
    return feed.image->format() != Format::srgb8 && feed.image->format() != Format::r32f;
  }

  /// A convolution that treats all four channels alike has no need to part them into planes.
  Feed add_on_pixels(StageShape shape, const Convolution& convolution, Image* target) {
    const Convolution unchanged = {{{0, 0, 1}}};
    const int box = convolution.long_box_radius();
    const Feed input = shape.feeds[0];
    const bool bytes = input.image != nullptr && input.image->format() == Format::rgba8;
    const int denominator = bytes ? 255 : denominators_[input.stage];
    shape.planes = 1;
    shape.channels = 4;
    const auto then = [&](std::unique_ptr<Stage> stage) {
      return shape.feeds[0] = pipeline_.add(std::move(stage));
    };
    // Only a stage's rows have margins to read from.
    if (shape.feeds[0].image != nullptr && convolution.reach().width > 0) {
      then(convolution_stage(shape, unchanged, Alpha::filter));
    }
    if (shape.feeds[0].image == nullptr && convolution.reach().height == 0) {
      if (box == 0) return then(pixel_row_stage(shape, convolution, target));
      if (kLanes >= 4 && sums_are_exact(box, denominator)) {
        return then(running_row_stage(shape, box, denominator, target));
      }
    }
    const Feed result = then(convolution_stage(shape, convolution, Alpha::filter));
    if (box > 0 && bytes) denominators_[result.stage] = denominator * (2 * box + 1);
    shape.edge = Edge::clamp;
    return target != nullptr ? then(pixel_row_stage(shape, unchanged, target)) : result;
  }

  Feed add(StageShape shape, const Convolution& convolution, KernelOutput output) {
    if (output.alpha == Alpha::filter && has_whole_pixels(shape.feeds[0])) {
      return add_on_pixels(std::move(shape), convolution, output.target);
    }
    shape.feeds = {planar(shape.feeds[0])};
    shape.grey = pipeline_.is_grey(shape.feeds[0]);
    return add_linear(convolution_stage(shape, convolution, output.alpha), output.target);
  }

  Feed add(StageShape shape, const Resample& resample, KernelOutput output) {
    const Feed filtered = planar(shape.feeds.back());
    shape.feeds = output.alpha == Alpha::keep ? std::vector{planar(shape.feeds[0]), filtered}
                                              : std::vector{filtered};
    shape.grey = pipeline_.is_grey(filtered);
    ResampleTable table(resample, pipeline_.size_of(filtered), shape.size);
    return add_linear(resample_stage(shape, std::move(table), output.alpha), output.target);
  }

  Pipeline pipeline_;
  std::map<int, int> denominators_;  ///< Of the stages whose values are means of bytes.
};

}  // namespace

Pipeline fast_pipeline(const Task& task, Image& target) {
  if (!is_byte_curve(task, target)) return FastBuilder().build(task, target);
  Inputs codes = {Image({256, 1}, task.inputs.color.format()), {}};
  for (int i = 0; i < 4 * 256; ++i) codes.color.row<uint8_t>(0)[i] = i / 4;
  std::vector<Pass> passes(task.passes.begin(), task.passes.end());
  for (Pass& pass : passes) pass.size = codes.color.size();
  Image table(codes.color.size(), target.format());
  FastBuilder().build({passes, codes, table.size()}, table).run(1);

  Pipeline pipeline;
  pipeline.add(curve_stage(task.inputs.color, table, target));
  return pipeline;
}

Pipeline conversion_pipeline(const Image& image, Image& target) {
  return FastBuilder().build(image, target);
}

}  // namespace pixref::cpu::PIXREF_ISA
