pixref_tests(examples pixref::core)
target_sources(examples_tests PRIVATE ${PROJECT_SOURCE_DIR}/app/watchdog.cpp)
target_compile_definitions(examples_tests PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(examples_tests pixref)
