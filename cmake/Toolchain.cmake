# The language, the compilers that can build it, and the flags every target shares.

# GCC 16 is the target. 13 is accepted because GPU hosts have nothing newer.
if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22))
  message(FATAL_ERROR
    "pixref needs GCC 16 (13 at the least) or Clang 22, but ${CMAKE_CXX_COMPILER} is version "
    "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer compiler and delete ${CMAKE_BINARY_DIR}.")
endif()

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${PROJECT_IS_TOP_LEVEL})
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The hot loops are explicit SIMD, so -O3 would only lengthen the build.
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")
# Unoptimised, they are many times slower, which nobody means by leaving out the build type.
add_compile_options("$<$<CONFIG:>:-O2>")
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-Wno-missing-field-initializers>")

# AddressSanitizer must replace operator new everywhere, which a private runtime would prevent.
if(NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  # The programs must start on systems whose C++ runtime is older than the compiler's.
  # Their copy stays private: shared libraries load the system's, and a mixture of the two crashes.
  # The unwinder must be the shared one, or an exception aborts on its way through TBB or OpenEXR.
  add_link_options(-static-libstdc++ -shared-libgcc LINKER:--exclude-libs,ALL)
  # Arithmetic helpers that an older libgcc_s lacks come from the static libgcc, by being found first.
  string(APPEND CMAKE_CXX_STANDARD_LIBRARIES " -l:libstdc++.a -lgcc")
endif()
