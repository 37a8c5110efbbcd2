find_package(nlohmann_json REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(tomlplusplus REQUIRED)

pixref_library(parity USES core io rasterizer cpu gpu)
target_link_libraries(pixref_parity PRIVATE
  TBB::tbb nlohmann_json::nlohmann_json OpenEXR::OpenEXR tomlplusplus::tomlplusplus)
pixref_simd_sources(pixref_parity)
pixref_embed(pixref_parity pixref::parity::benchmark::page_files benchmark/page *.html)
pixref_embed(pixref_parity pixref::parity::lessons::lesson_files lessons text/*.lesson page/*)
pixref_embed(pixref_parity pixref::parity::lessons::source_files ${PROJECT_SOURCE_DIR}
  cpu/effects/*.h rasterizer/vertex_stage.h gpu/shaders/* gpu/geometry/shaders/*)
pixref_embed(pixref_parity pixref::parity::report_files report/page *)
