find_package(X11 REQUIRED)

pixref_tests(viewer pixref::io X11::X11)
target_compile_definitions(viewer_tests PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(viewer_tests pixref)
