pixref_tests(gpu pixref::gpu pixref::cpu pixref::parity)
