find_package(assimp REQUIRED)
pixref_tests(meshes pixref::io assimp::assimp)
