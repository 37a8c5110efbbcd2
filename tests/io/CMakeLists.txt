# Other people's codecs write the files that pixref's read, and read those that it writes.
find_package(OpenEXR REQUIRED)
find_package(PNG REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)

pixref_tests(io pixref::io OpenEXR::OpenEXR PNG::PNG PkgConfig::stb)
