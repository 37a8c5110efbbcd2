pixref_tests(user pixref::gpu)
