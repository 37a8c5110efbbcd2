add_executable(lessons_bench lessons_bench.cpp)
target_link_libraries(lessons_bench PRIVATE pixref::parity benchmark::benchmark)
