pixref_tests(gpu pixref::gpu)
