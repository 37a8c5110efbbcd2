pixref_tests(core pixref::core)
