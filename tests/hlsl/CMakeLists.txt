pixref_tests(hlsl pixref::gpu)
