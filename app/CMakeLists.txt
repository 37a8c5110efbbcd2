find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp)
add_executable(pixref ${sources})
target_link_libraries(pixref PRIVATE pixref::parity CLI11::CLI11 TBB::tbb nlohmann_json::nlohmann_json)
set_target_properties(pixref PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing takes microseconds either way, and CLI11 compiles three times as fast unoptimised.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS PIXREF_VERSION="${PROJECT_VERSION}")
pixref_embed(pixref pixref::app::completion_scripts completion *)
pixref_embed(pixref pixref::app::manual_pages manual *.md)
