#include <algorithm>

#include "parity/check.h"
#include "parity/diagnosis/fit.h"
#include "parity/diagnosis/kernel.h"
#include "parity/subject.h"

namespace pixref::parity {
namespace {

/// Any linear shader is a convolution, if its kernel is not too long for the parameter.
std::optional<Chain> as_convolution(const Draw& draw) {
  const auto kernel = recover_kernel(draw, {97, 81});
  const Effect& convolve = find_effect("convolve");
  const int most = std::ranges::find(convolve.parameters, "kernel", &Parameter::name)->max_count;
  if (!kernel || std::ssize(kernel->weights) > most) return std::nullopt;
  const Numbers weights = rounded({kernel->weights.begin(), kernel->weights.end()}, 4);
  return Chain(convolve.name,
               {"kernel=" + listed(weights), "width=" + std::to_string(kernel->size.width)});
}

}  // namespace

std::optional<Against> identify(const UserShader& user) {
  const bool has_depth = user.shader.needs_depth(user.drawing);
  std::vector<Chain> candidates;
  for (const Effect& effect : catalogue()) {
    if (!effect.draws_mesh() && effect.needs_depth() == has_depth)
      candidates.emplace_back(effect.name);
  }
  const auto subject_of = [&](const Chain& chain) {
    return Subject(user, Against(chain), Format::rgba32f);
  };
  const auto reference_of = [&](const Chain& chain) {
    return subject_of(chain).against().reference(
        {.user_draws = user.shader.draws(), .leans_on_filtering = true}, Format::rgba32f);
  };
  const auto passes = [&](const Chain& chain) {
    return check_shader(user, Against(chain), {.diagnose = false}).verdict == Verdict::pass;
  };

  const Subject subject = subject_of(candidates.front());
  std::optional<Chain> found = find_match(subject.as_draw(), candidates, reference_of,
                                          user.shader.premultiplied_alpha(), passes);
  if (found) return Against(*found);
  found = as_convolution(subject.as_draw());
  return found && passes(*found) ? std::optional(Against(*found)) : std::nullopt;
}

}  // namespace pixref::parity
