pixref_library(rasterizer USES core)
pixref_simd_sources(pixref_rasterizer)
target_link_libraries(pixref_rasterizer PRIVATE TBB::tbb)

# Without fused multiply-adds, every instruction set draws the same bits.
file(GLOB_RECURSE sources *.cpp)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-ffp-contract=off;-fno-math-errno")
