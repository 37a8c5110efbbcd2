# Other people's codecs write the files that pixref's read, and read those that it writes.
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)

pixref_tests(io pixref::io OpenEXR::OpenEXR PNG::PNG PkgConfig::stb)
