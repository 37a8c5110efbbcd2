# A project that tests its own shader and its own CPU code with pixref.
cmake_minimum_required(VERSION 4.4)
project(example LANGUAGES C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
enable_testing()

# An installed pixref, or else a build of the repository at -DPIXREF_URL=...
include(FetchContent)
FetchContent_Declare(pixref GIT_REPOSITORY "${PIXREF_URL}" GIT_TAG main FIND_PACKAGE_ARGS 0.1)
FetchContent_MakeAvailable(pixref)

find_package(GTest REQUIRED)
add_executable(effects_test effects_test.cpp)
target_link_libraries(effects_test PRIVATE pixref::pixref GTest::gmock_main)
add_test(NAME effects COMMAND effects_test WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

pixref_add_suite(shaders pixref.toml SHARDS 2)
