#include "core/isa.h"

#include <array>
#include <utility>

namespace pixref {

std::vector<Isa> available_isas() {
  std::vector<Isa> sets;
  for (int i = 0; i <= std::to_underlying(best_isa()); ++i) sets.push_back(static_cast<Isa>(i));
  return sets;
}

Isa best_isa() {
#ifdef __x86_64__
  // Unlike xsimd's detection, these also ask whether the system saves the wide registers.
  if (__builtin_cpu_supports("x86-64-v4") && __builtin_cpu_supports("avx512vbmi") &&
      __builtin_cpu_supports("avx512ifma"))
    return Isa::avx512;
  if (__builtin_cpu_supports("x86-64-v3")) return Isa::avx2;
#endif
  return Isa::portable;
}

std::string_view to_string(Isa isa) {
  return std::array{"portable", "avx2", "avx512"}.at(std::to_underlying(isa));
}

}  // namespace pixref
