add_executable(suite_bench suite_bench.cpp)
target_link_libraries(suite_bench PRIVATE pixref::core benchmark::benchmark_main)
target_compile_definitions(suite_bench PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(suite_bench pixref)
