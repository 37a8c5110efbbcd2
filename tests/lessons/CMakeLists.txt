pixref_tests(lessons pixref::parity)
target_compile_definitions(lessons_tests PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(lessons_tests pixref)
