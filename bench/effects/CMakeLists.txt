add_executable(effects_bench effects_bench.cpp)
target_link_libraries(effects_bench PRIVATE pixref::cpu pixref::gpu pixref::parity TBB::tbb
                                            benchmark::benchmark)

# The peers are optional. Debian's core and imgproc packages come without a CMake config; set
# CMAKE_PREFIX_PATH to race another OpenCV.
find_path(OPENCV_HEADERS opencv2/imgproc.hpp PATH_SUFFIXES opencv5 opencv4)
find_library(OPENCV_CORE opencv_core)
find_library(OPENCV_IMGPROC opencv_imgproc)
if(OPENCV_HEADERS AND OPENCV_CORE AND OPENCV_IMGPROC)
  target_sources(effects_bench PRIVATE opencv_peer.cpp)
  target_compile_definitions(effects_bench PRIVATE PIXREF_OPENCV)
  target_include_directories(effects_bench SYSTEM PRIVATE ${OPENCV_HEADERS})
  target_link_libraries(effects_bench PRIVATE ${OPENCV_IMGPROC} ${OPENCV_CORE})
endif()

find_path(HALIDE_HEADERS Halide.h PATH_SUFFIXES halide14)
find_library(HALIDE_LIBRARY NAMES Halide Halide14)
if(HALIDE_HEADERS AND HALIDE_LIBRARY)
  target_sources(effects_bench PRIVATE halide_peer.cpp)
  target_compile_definitions(effects_bench PRIVATE PIXREF_HALIDE)
  target_include_directories(effects_bench SYSTEM PRIVATE ${HALIDE_HEADERS})
  target_link_libraries(effects_bench PRIVATE ${HALIDE_LIBRARY})
  set_source_files_properties(halide_peer.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
