add_library(mutation_corpus STATIC corpus/corpus.cpp)
target_link_libraries(mutation_corpus PUBLIC pixref::parity)
pixref_embed(mutation_corpus pixref::test::mutation_files shaders *)

pixref_tests(mutation mutation_corpus)

# Prints the table of docs/checking.md.
add_executable(mutation_table table/table.cpp)
target_link_libraries(mutation_table PRIVATE mutation_corpus)
