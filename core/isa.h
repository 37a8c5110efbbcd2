#pragma once

#include <string_view>
#include <vector>

namespace pixref {

/// The instruction sets that the sources in the simd/ folders are compiled for, a namespace each.
enum class Isa { portable, avx2, avx512 };

/// Those this processor runs, slowest first.
std::vector<Isa> available_isas();
Isa best_isa();
std::string_view to_string(Isa isa);

}  // namespace pixref

/// Declares a function in the namespace of each instruction set.
#define PIXREF_DECLARE_FOR_EACH_ISA(...) \
  namespace portable {                   \
  __VA_ARGS__;                           \
  }                                      \
  namespace avx2 {                       \
  __VA_ARGS__;                           \
  }                                      \
  namespace avx512 {                     \
  __VA_ARGS__;                           \
  }

/// The version of `function` for `isa`.
#ifdef __x86_64__
#define PIXREF_FOR_ISA(isa, function)                \
  ((isa) == ::pixref::Isa::avx512 ? avx512::function \
   : (isa) == ::pixref::Isa::avx2 ? avx2::function   \
                                  : portable::function)
#else
#define PIXREF_FOR_ISA(isa, function) (portable::function)
#endif
