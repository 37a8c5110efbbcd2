pixref_tests(parity pixref::parity)
