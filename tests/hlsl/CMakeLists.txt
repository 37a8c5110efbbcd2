pixref_tests(hlsl pixref::gpu)

# The parsers are compiled again, with coverage and sanitizers. docs/hlsl.md says how to run it.
if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  set(parsers tokens preprocessor declarations entry_points blending unity/shaderlab
              compiler/corrections compiler/calls)
  list(TRANSFORM parsers REPLACE ".+" "${PROJECT_SOURCE_DIR}/gpu/dialects/hlsl/\\0.cpp")
  add_executable(hlsl_fuzzer EXCLUDE_FROM_ALL fuzz/parsers.cpp ${parsers})
  target_link_libraries(hlsl_fuzzer PRIVATE pixref::gpu)
  set(flags -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all)
  target_compile_options(hlsl_fuzzer PRIVATE ${flags} -O1 -D_GLIBCXX_ASSERTIONS)
  target_link_options(hlsl_fuzzer PRIVATE ${flags})
endif()
