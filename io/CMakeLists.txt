find_package(JPEG REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET GLOBAL libisal)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET GLOBAL stb)

pixref_library(io USES core)
target_link_libraries(pixref_io PRIVATE JPEG::JPEG OpenEXR::OpenEXR PkgConfig::isal PkgConfig::stb TBB::tbb)

find_package(assimp REQUIRED)
target_link_libraries(pixref_io PRIVATE assimp::assimp)
