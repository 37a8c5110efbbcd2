#pragma once

#include <string>
#include <vector>

#include "core/chain.h"
#include "cpu/render.h"

namespace pixref::test {

/// Every image effect with its defaults and with each of its choices, then awkward settings and
/// chains. Each is written as "bloom+noir sigma=3 red=1".
std::vector<std::string> effect_cases();
Chain chain_of(const std::string& effect_case);

/// Noise with flat patches in it, and a depth of slopes and steps within 0..1. Colours reach
/// `peak`.
Inputs random_inputs(Size size, Format format, unsigned seed, float peak = 1);

/// Each instruction set of this machine, and the scalar path.
std::vector<cpu::Schedule> every_isa();

}  // namespace pixref::test
