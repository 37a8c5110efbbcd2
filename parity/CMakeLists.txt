find_package(nlohmann_json REQUIRED)

pixref_library(parity USES core gpu)
target_link_libraries(pixref_parity PRIVATE TBB::tbb nlohmann_json::nlohmann_json)
