#include "cpu/render.h"

#include "core/error.h"
#include "cpu/envelope.h"
#include "cpu/evaluators.h"

namespace pixref::cpu {
namespace {

Isa checked_isa(const Schedule& schedule) {
  if (schedule.isa > best_isa()) {
    throw InputError("this processor does not have {}", to_string(schedule.isa));
  }
  return schedule.isa;
}

/// The stages trust these sizes, so a plan made for other inputs must not get through.
void check_sizes(const Task& task) {
  for (const Pass& pass : task.passes) {
    for (const Source source : pass.inputs) {
      const Image* image = task.image(source);
      const Size planned = source < 0 ? task.input_size : task.passes[source].size;
      if (image != nullptr && (image->empty() || image->size() != planned)) {
        throw InputError("the pass '{}' was planned for an input of {}, but has one of {}",
                         pass.name, to_string(planned), to_string(image->size()));
      }
    }
  }
}

void run(const Task& task, Image& target, const Schedule& schedule) {
  check_sizes(task);
  const Isa isa = checked_isa(schedule);
  (schedule.scalar ? scalar::fast_pipeline : PIXREF_FOR_ISA(isa, fast_pipeline))(task, target)
      .run(schedule.threads);
}

Envelope bound(const Task& task, const Tolerance& tolerance, const Schedule& schedule) {
  check_sizes(task);
  const Pass& last = task.passes.back();
  Envelope result = {Image(last.size, last.format), Image(last.size, last.format),
                     std::vector<uint8_t>(last.size.pixels())};
  const Isa isa = checked_isa(schedule);
  PIXREF_FOR_ISA(isa, bounds_pipeline)(task, tolerance, result).run(schedule.threads);
  return result;
}

}  // namespace

Task Task::whole(const Plan& plan, const Inputs& inputs) {
  return {plan.passes, inputs, plan.size()};
}

Task Task::one_pass(const Plan& plan, size_t index, const Inputs& inputs,
                    std::span<const Image> earlier) {
  if (index >= plan.passes.size() || earlier.size() < index) {
    throw InputError("pass {} is not in the plan, or the results before it are missing", index);
  }
  return {std::span(plan.passes).first(index + 1), inputs, plan.size(), earlier.first(index)};
}

Image render(const Plan& plan, const Inputs& inputs, const Schedule& schedule) {
  Image target(plan.size(), plan.format());
  render(plan, inputs, target, schedule);
  return target;
}

void render(const Plan& plan, const Inputs& inputs, Image& target, const Schedule& schedule) {
  if (target.size() != plan.size() || target.format() != plan.format() ||
      &target == &inputs.color) {
    throw InputError("the target must be a {} {} image other than the input",
                     to_string(plan.size()), to_string(plan.format()));
  }
  run(Task::whole(plan, inputs), target, schedule);
}

std::vector<Image> render_passes(const Plan& plan, const Inputs& inputs, const Schedule& schedule) {
  std::vector<Image> results;
  for (const Pass& pass : plan.passes) {
    Image target(pass.size, pass.format);
    run(Task::one_pass(plan, results.size(), inputs, results), target, schedule);
    results.push_back(std::move(target));
  }
  return results;
}

Image convert(const Image& image, Format format, const Schedule& schedule) {
  if (image.format() == format) return image;
  Image target(image.size(), format);
  const Isa isa = checked_isa(schedule);
  PIXREF_FOR_ISA(isa, conversion_pipeline)(image, target).run(schedule.threads);
  return target;
}

Envelope envelope(const Plan& plan, const Inputs& inputs, const Tolerance& tolerance,
                  const Schedule& schedule) {
  return bound(Task::whole(plan, inputs), tolerance, schedule);
}

Envelope pass_envelope(const Plan& plan, size_t index, const Inputs& inputs,
                       std::span<const Image> earlier, const Tolerance& tolerance,
                       const Schedule& schedule) {
  return bound(Task::one_pass(plan, index, inputs, earlier), tolerance, schedule);
}

}  // namespace pixref::cpu
