pixref_tests(suite pixref::parity mutation_corpus)
pixref_embed(suite_tests pixref::test::version1_files version1 *)
target_compile_definitions(suite_tests PRIVATE PIXREF_PROGRAM="$<TARGET_FILE:pixref>")
add_dependencies(suite_tests pixref)
