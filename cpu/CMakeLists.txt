pixref_library(cpu USES core)
target_link_libraries(pixref_cpu PRIVATE TBB::tbb)
pixref_simd_sources(pixref_cpu)

# A fourth copy with one lane: the baseline of the benchmarks, and what traces a single pixel.
add_library(pixref_cpu_scalar OBJECT simd/fast_pipeline.cpp simd/codec.cpp simd/convolution.cpp simd/box.cpp
                                     simd/byte_stages.cpp
                                     simd/pixel_row.cpp simd/sliding_window.cpp simd/resampler.cpp simd/scalar/trace.cpp)
target_compile_definitions(pixref_cpu_scalar PRIVATE PIXREF_ISA=scalar PIXREF_ONE_LANE)
target_compile_options(pixref_cpu_scalar PRIVATE -fno-tree-vectorize -fno-math-errno
                                                 $<$<CONFIG:Sanitize>:-fno-inline>)
target_include_directories(pixref_cpu_scalar PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(pixref_cpu_scalar PRIVATE pixref::core)
target_sources(pixref_cpu PRIVATE $<TARGET_OBJECTS:pixref_cpu_scalar>)

# effects/NAME.h defines the function NAME, which is the maths of the passes with that kernel.
file(GLOB headers CONFIGURE_DEPENDS effects/*.h)
foreach(header IN LISTS headers)
  cmake_path(GET header STEM kernel)
  string(APPEND includes "#include \"cpu/effects/${kernel}.h\"\n")
  string(APPEND cases "  if (pass.kernel == \"${kernel}\") return visit(${kernel}(pass));\n")
endforeach()
configure_file(kernel_table.h.in kernel_table.h @ONLY)
