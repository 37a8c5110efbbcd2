// Turns passes into stages that compute bounds. docs/tolerances.md explains the model.

#include "cpu/evaluators.h"
#include "cpu/simd/bounds_kernels.h"
#include "cpu/simd/linear_stages.h"
#include "cpu/simd/point_bounds.h"
#include "kernel_table.h"

namespace pixref::cpu::PIXREF_ISA {
namespace {

constexpr float kStep = 1.0F / 255;
constexpr float kRoundedConstants = kStep / 16;

/// Whether a pass sums whole texels, which a shader can do in fewer, bilinear, samples.
bool can_pair_taps(const Pass& pass) {
  return with_maths(pass, []<class Maths>(const Maths& maths) {
    if constexpr (std::is_same_v<Maths, Convolution>) return !maths.bilinear;
    if constexpr (std::is_same_v<Maths, Resample>) return maths.is_mean();
    return false;
  });
}

class BoundsBuilder {
 public:
  BoundsBuilder(const Task& task, const Tolerance& tolerance)
      : task_(task),
        tolerance_(tolerance),
        profile_(tolerance.profile),
        results_(task.passes.size()) {
    settings_.profile = profile_;
    settings_.constant_error = tolerance.user_draws > 0 ? kRoundedConstants : 0;
  }

  Pipeline build(Envelope& target) {
    for (size_t i = task_.known.size(); i < task_.passes.size(); ++i) {
      const Pass& pass = task_.passes[i];
      results_[i] = with_maths(pass, [&](const auto& maths) { return add(pass, maths); });
      // A single draw has no target between its passes.
      const bool stored = i + 1 < task_.passes.size() && tolerance_.user_draws != 1;
      if (stored && pass.format != Format::rgba32f && pass.format != Format::r32f) {
        results_[i] = add_kernel(same_as(results_[i]), through_target(pass.format));
      }
    }
    add_kernel(same_as(results_.back()),
               write_envelope(target, {tolerance_.extra_steps * kStep, settings_.constant_error,
                                       tolerance_.clamp}));
    return std::move(pipeline_);
  }

 private:
  template <class Maths>
  Feed add_kernel(StageShape shape, const Kernel<Maths>& kernel, Alpha alpha = Alpha::filter) {
    return pipeline_.add(
        std::make_unique<BoundsStage<Maths>>(std::move(shape), kernel, alpha, settings_));
  }

  StageShape same_as(Feed feed, Edge edge = Edge::clamp) const {
    return {pipeline_.size_of(feed), {feed}, edge, kBoundsPlanes, pipeline_.is_grey(feed)};
  }

  Size size_of(Source source) const {
    return source < 0 ? task_.input_size : task_.passes[source].size;
  }

  FilterErrors filter_errors(Source source) const {
    const Image* image = task_.image(source);
    return {profile_, size_of(source),
            image != nullptr ? image->format() : task_.passes[source].format};
  }

  /// The texels of an input, as they are.
  Feed texels(Source source) {
    const Image* image = task_.image(source);
    if (image == nullptr) return results_[source];
    return add_kernel(same_as({.image = image}), read_image(image->format()));
  }

  /// The texels of an input as the shader reads them. A user's goes through coordinates and a
  /// filter.
  Feed fetched(const Pass& pass, Source source, int apron = 0) {
    const bool one_draw = tolerance_.user_draws == 1;
    const bool is_texture = task_.image(source) != nullptr || !one_draw;
    if (tolerance_.user_draws == 0 || !is_texture) return texels(source);

    const std::span to_make = task_.passes.subspan(task_.known.size());
    const FilterErrors errors = filter_errors(source);
    StageShape shape = same_as(texels(source), pass.edge);
    shape.apron = apron;
    if (tolerance_.leans_on_filtering &&
        (one_draw ? std::ranges::any_of(to_make, can_pair_taps) : can_pair_taps(pass))) {
      return add_kernel(shape, paired_fetch(errors));
    }
    // Draws beyond the plan's own passes each read once more.
    const auto reads =
        static_cast<float>(std::max<ptrdiff_t>(tolerance_.user_draws - std::ssize(to_make), 0) + 1);
    return add_kernel(shape, strayed_fetch({reads * errors.uv[0], reads * errors.uv[1]}));
  }

  Feed point_sample(StageShape shape, Source source, ResampleTable table, Alpha alpha) {
    settings_.filters[shape.feeds.size() - 1] = filter_errors(source);
    return pipeline_.add(point_bounds_stage(std::move(shape), std::move(table), alpha, settings_,
                                            tolerance_.leans_on_filtering));
  }

  /// The feeds of a stage that reads `filtered`, led by the one that an alpha is kept from.
  StageShape with_alpha_feed(const Pass& pass, Feed filtered, Edge edge) {
    StageShape shape = same_as(filtered, edge);
    shape.size = pass.size;
    if (pass.alpha == Alpha::keep) shape.feeds = {fetched(pass, pass.inputs[0]), filtered};
    return shape;
  }

  /// `make` turns the shape of a linear stage into the stage. `relative` is its error.
  template <class Make>
  Feed add_linear(const Pass& pass, float relative, float bias, Make make) {
    // A read that strays from the black border towards the picture is not black.
    const int apron = pass.edge == Edge::zero && tolerance_.user_draws > 0 ? 1 : 0;
    StageShape input = same_as(fetched(pass, pass.inputs.back(), apron), pass.edge);
    input.apron = apron;
    StageShape shape = same_as(add_kernel(input, to_midpoints(relative)), pass.edge);
    shape.size = pass.size;
    const StageShape output = with_alpha_feed(pass, pipeline_.add(make(shape)), Edge::clamp);
    const int feeds = static_cast<int>(output.feeds.size());
    return add_kernel(output, from_midpoints(feeds, relative * std::abs(bias)), pass.alpha);
  }

  /// Of a sum of `terms` weighted values, in any order, and of its division.
  float sum_error(size_t terms) const {
    return static_cast<float>(terms + 3) * (profile_.float_error + kOwnError) +
           profile_.division_error;
  }

  Feed add(const Pass& pass, const Convolution& convolution) {
    if (convolution.bilinear) return add_sampling(pass, tap_by_tap(convolution));
    // A shader may get its weights from exp, whose error grows towards the tails of a Gaussian.
    double lightest = 1;
    for (const Tap& tap : convolution.taps) {
      if (tap.weight != 0) lightest = std::min(lightest, std::max(std::abs(tap.weight), 1e-38));
    }
    const float weight_error =
        2 * profile_.exp_error - 8 * kOwnError * static_cast<float>(std::log(lightest));
    return add_linear(pass, sum_error(convolution.taps.size()) + weight_error, convolution.bias,
                      [&](const StageShape& shape) {
                        return convolution_stage(shape, convolution, Alpha::filter);
                      });
  }

  Feed add(const Pass& pass, const Resample& resample) {
    const Source source = pass.inputs.back();
    const ResampleTable table(resample, size_of(source), pass.size);
    if (resample.is_mean()) {
      const int terms =
          table.columns[0].count * std::max(table.rows.front().count, table.rows.back().count);
      return add_linear(pass, sum_error(terms), 0, [&](const StageShape& shape) {
        return resample_stage(shape, table, Alpha::filter);
      });
    }
    const Feed input =
        resample.filter == Resample::Filter::linear ? texels(source) : fetched(pass, source);
    return point_sample(with_alpha_feed(pass, input, pass.edge), source, table, pass.alpha);
  }

  /// A kernel whose reads are all samples, which carry their own errors.
  template <class Maths>
  Feed add_sampling(const Pass& pass, const Kernel<Maths>& kernel) {
    const Source source = pass.inputs[0];
    const Feed input = pass.alpha == Alpha::keep ? fetched(pass, source) : texels(source);
    settings_.filters[0] = filter_errors(source);
    return add_kernel(same_as(input, pass.edge), kernel, pass.alpha);
  }

  template <class Maths>
  Feed add(const Pass& pass, const Kernel<Maths>& kernel) {
    return add_kernel(kernel_shape(pass, kernel.gathers(), kernel.grey), kernel, pass.alpha);
  }

  [[gnu::noinline]] StageShape kernel_shape(const Pass& pass, bool gathers, bool grey) {
    StageShape shape = {pass.size, {}, gathers ? pass.edge : Edge::clamp, kBoundsPlanes, grey};
    for (const Source source : pass.inputs) {
      if (size_of(source) == pass.size) {
        shape.feeds.push_back(fetched(pass, source));
        continue;
      }
      StageShape stretched = same_as(texels(source), pass.edge);
      stretched.size = pass.size;
      shape.feeds.push_back(point_sample(
          stretched, source, ResampleTable::stretch(size_of(source), pass.size), Alpha::filter));
    }
    for (size_t i = 0; i < pass.inputs.size(); ++i)
      settings_.filters[i] = filter_errors(pass.inputs[i]);
    return shape;
  }

  const Task& task_;
  const Tolerance& tolerance_;
  const Profile& profile_;
  std::vector<Feed> results_;
  BoundsContext::Settings settings_{};
  Pipeline pipeline_;
};

}  // namespace

Pipeline bounds_pipeline(const Task& task, const Tolerance& tolerance, Envelope& target) {
  return BoundsBuilder(task, tolerance).build(target);
}

}  // namespace pixref::cpu::PIXREF_ISA
