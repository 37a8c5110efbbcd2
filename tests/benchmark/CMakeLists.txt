pixref_tests(benchmark pixref::parity)
target_compile_definitions(benchmark_tests PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(benchmark_tests pixref)
