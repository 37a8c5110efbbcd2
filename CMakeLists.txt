cmake_minimum_required(VERSION 4.4)
project(pixref VERSION 0.1.0 DESCRIPTION "Reference CPU renderer and GPU parity harness"
        LANGUAGES C CXX)

option(PIXREF_TESTS "Build the tests" OFF)
option(PIXREF_BENCHMARKS "Build the benchmarks" OFF)
option(PIXREF_INSTALL "Add the install and package rules" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)
include(cmake/Targets.cmake)
include(cmake/Embed.cmake)

find_package(TBB REQUIRED)
find_package(xsimd REQUIRED)

foreach(folder core io rasterizer cpu gpu parity app api)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(reference_images)

if(PIXREF_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(PIXREF_BENCHMARKS)
  add_subdirectory(bench)
endif()
