pixref_library(core)

find_package(glm REQUIRED)
target_link_libraries(pixref_core PUBLIC glm::glm)
