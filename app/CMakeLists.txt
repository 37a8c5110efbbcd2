find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp commands/*.cpp viewer/*.cpp)
add_executable(pixref ${sources})
target_link_libraries(pixref PRIVATE pixref::parity CLI11::CLI11 TBB::tbb nlohmann_json::nlohmann_json)
set_target_properties(pixref PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
# Parsing takes microseconds either way, and CLI11 compiles three times as fast unoptimised.
set_source_files_properties(parser.cpp PROPERTIES
  COMPILE_OPTIONS -O0 COMPILE_DEFINITIONS PIXREF_VERSION="${PROJECT_VERSION}")
pixref_embed(pixref pixref::app::completion_scripts completion *)
pixref_embed(pixref pixref::app::manual_pages manual *.md)

find_package(glfw3 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)
target_link_libraries(pixref PRIVATE PkgConfig::imgui glfw)
set(PIXREF_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf CACHE FILEPATH "The viewer's font")
set_source_files_properties(viewer/window.cpp PROPERTIES COMPILE_DEFINITIONS PIXREF_FONT="${PIXREF_FONT}")
