pixref_tests(cpu pixref::cpu TBB::tbb)
set_source_files_properties(naive.cpp PROPERTIES COMPILE_OPTIONS -O1)
