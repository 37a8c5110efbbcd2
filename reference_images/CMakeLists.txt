add_library(pixref_gallery STATIC EXCLUDE_FROM_ALL gallery.cpp)
target_link_libraries(pixref_gallery PUBLIC pixref::cpu pixref::io pixref::rasterizer)

add_executable(remake_reference_images EXCLUDE_FROM_ALL remake.cpp)
target_link_libraries(remake_reference_images PRIVATE pixref_gallery)
add_custom_target(reference_images COMMAND remake_reference_images ${PROJECT_SOURCE_DIR}
                  COMMENT "Remaking reference_images/ and docs/gallery.md" VERBATIM)
