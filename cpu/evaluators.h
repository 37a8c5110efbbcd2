// Where the portable code hands over to the code that is compiled for each instruction set.
#pragma once

#include <span>

#include "cpu/envelope.h"
#include "cpu/pipeline.h"

namespace pixref::cpu {

/// Some passes of a plan: those after the ones whose results are known.
struct Task {
  static Task whole(const Plan& plan, const Inputs& inputs);
  static Task one_pass(const Plan& plan, size_t index, const Inputs& inputs,
                       std::span<const Image> earlier);

  std::span<const Pass> passes;  ///< From the plan's first pass to the last one wanted.
  const Inputs& inputs;
  Size input_size;  ///< The size that the plan was made for.
  std::span<const Image> known;

  /// The image that `source` names, or null if it is the result of a pass still to be made.
  const Image* image(Source source) const {
    if (source < 0) return source == kColorInput ? &inputs.color : &inputs.depth;
    return source < std::ssize(known) ? &known[source] : nullptr;
  }
};

PIXREF_DECLARE_FOR_EACH_ISA(Pipeline fast_pipeline(const Task& task, Image& target))
PIXREF_DECLARE_FOR_EACH_ISA(Pipeline conversion_pipeline(const Image& image, Image& target))
PIXREF_DECLARE_FOR_EACH_ISA(Pipeline bounds_pipeline(const Task& task, const Tolerance& tolerance,
                                                     Envelope& target))
namespace scalar {
Pipeline fast_pipeline(const Task& task, Image& target);
}  // namespace scalar

}  // namespace pixref::cpu
