find_package(GTest REQUIRED)
include(GoogleTest)

# pixref_tests(NAME LIBRARY...)
# The program NAME_tests, from every .cpp in the current folder.
function(pixref_tests name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gmock GTest::gtest_main)
  target_compile_definitions(${name}_tests PRIVATE PIXREF_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # The code under test is optimised; optimising the tests too would double their build time.
  target_compile_options(${name}_tests PRIVATE -O0)
  gtest_discover_tests(${name}_tests DISCOVERY_MODE PRE_TEST)
endfunction()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
