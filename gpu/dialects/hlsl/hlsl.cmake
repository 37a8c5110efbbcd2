# What the HLSL readers add to pixref_gpu. glslang's package does not find its own dependencies.
find_package(Threads REQUIRED)
foreach(package SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link glslang spirv_cross_core spirv_cross_glsl)
  find_package(${package} CONFIG REQUIRED)
endforeach()
target_link_libraries(pixref_gpu PRIVATE
  glslang::SPIRV glslang::glslang-default-resource-limits spirv-cross-glsl)

pixref_embed(pixref_gpu pixref::gpu::dialects::hlsl::compiler_files
             ${CMAKE_CURRENT_LIST_DIR}/compiler *.hlsl *.glsl)
pixref_embed(pixref_gpu pixref::gpu::dialects::hlsl::unity_include_files
             ${CMAKE_CURRENT_LIST_DIR}/unity/include *.hlsl)
pixref_embed(pixref_gpu pixref::gpu::dialects::hlsl::vertex_files ${CMAKE_CURRENT_LIST_DIR} *.vert)

# Debian's glslang has no run-time type information, which this one sanitizer check needs.
set_source_files_properties(dialects/hlsl/compiler/spirv.cpp PROPERTIES
                            COMPILE_OPTIONS $<$<CONFIG:Sanitize>:-fno-sanitize=vptr>)
