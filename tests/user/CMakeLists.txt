pixref_tests(user pixref::gpu)

# The readers are compiled again, with coverage and sanitizers. docs/dialects.md says how to run it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(gpu ${PROJECT_SOURCE_DIR}/gpu)
  file(GLOB readers CONFIGURE_DEPENDS ${gpu}/dialects/glsl/*.cpp)
  add_executable(glsl_fuzzer EXCLUDE_FROM_ALL
    fuzz/readers.cpp ${readers} ${gpu}/dialects/code.cpp ${gpu}/user/expression.cpp)
  target_link_libraries(glsl_fuzzer PRIVATE pixref::gpu)
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(glsl_fuzzer PRIVATE ${flags} -O1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(glsl_fuzzer PRIVATE ${flags})
endif()
