pixref_tests(metrics pixref::parity pixref::io)
