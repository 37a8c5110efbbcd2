# The example is also built in the tree, where it links as it does under FetchContent.
set(example ${PROJECT_SOURCE_DIR}/examples/cmake-project)
add_executable(example_tests ${example}/effects_test.cpp)
target_link_libraries(example_tests PRIVATE pixref::pixref GTest::gmock_main)
target_compile_options(example_tests PRIVATE -O0)
gtest_discover_tests(example_tests TEST_PREFIX Example. WORKING_DIRECTORY ${example} DISCOVERY_MODE PRE_TEST)

if(PIXREF_INSTALL)
  set(scratch ${CMAKE_CURRENT_BINARY_DIR}/scratch)
  add_test(NAME Package.Clean COMMAND ${CMAKE_COMMAND} -E rm -rf ${scratch})
  add_test(NAME Package.Installs
           COMMAND ${CMAKE_COMMAND} --install ${PROJECT_BINARY_DIR} --prefix "${scratch}/my prefix")
  add_test(NAME Package.ServesTheExample
           COMMAND ${CMAKE_CTEST_COMMAND} --build-and-test ${example} ${scratch}/build
                   --build-generator ${CMAKE_GENERATOR}
                   --build-options "-DCMAKE_PREFIX_PATH=${scratch}/my prefix"
                                   -DCMAKE_REQUIRE_FIND_PACKAGE_pixref=ON
                                   -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER}
                                   -DCMAKE_CXX_FLAGS=${CMAKE_CXX_FLAGS}
                                   -DCMAKE_EXE_LINKER_FLAGS=${CMAKE_EXE_LINKER_FLAGS}
                   --test-command ${CMAKE_CTEST_COMMAND} --output-on-failure --no-tests=error)
  set_tests_properties(Package.Clean Package.Installs PROPERTIES FIXTURES_SETUP installed)
  set_tests_properties(Package.Installs PROPERTIES DEPENDS Package.Clean)
  set_tests_properties(Package.ServesTheExample PROPERTIES FIXTURES_REQUIRED installed)
endif()
