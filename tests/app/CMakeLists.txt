pixref_tests(app pixref::io)
target_compile_definitions(app_tests PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(app_tests pixref)
