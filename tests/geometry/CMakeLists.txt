pixref_tests(geometry pixref::parity)
