find_package(benchmark REQUIRED)

add_subdirectory(effects)
add_subdirectory(files)
add_subdirectory(lessons)
add_subdirectory(suite)

add_executable(rasterizer_bench rasterizer_bench.cpp)
target_link_libraries(rasterizer_bench PRIVATE pixref::rasterizer pixref::gpu benchmark::benchmark_main)
