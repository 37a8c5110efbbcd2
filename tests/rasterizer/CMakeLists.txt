pixref_tests(rasterizer pixref::rasterizer)
