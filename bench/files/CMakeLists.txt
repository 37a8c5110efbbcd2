add_executable(files_bench files_bench.cpp)
target_link_libraries(files_bench PRIVATE pixref::parity benchmark::benchmark)
target_compile_definitions(files_bench PRIVATE PIXREF_COMMAND="$<TARGET_FILE:pixref>")
add_dependencies(files_bench pixref)
