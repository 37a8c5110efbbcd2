# glad finds EGL and OpenGL at run time, so the CPU commands start where there is no driver.
find_program(PIXREF_GLAD glad PATHS /usr/bin NO_DEFAULT_PATH)
find_program(PIXREF_GLAD glad REQUIRED)
set(glad_extensions
  EGL_EXT_device_enumeration EGL_EXT_device_query EGL_EXT_platform_base EGL_EXT_platform_device
  EGL_KHR_no_config_context EGL_MESA_platform_surfaceless
  GL_ARB_clip_control GL_ARB_program_interface_query GL_EXT_texture_sRGB_decode GL_KHR_debug)
list(JOIN glad_extensions "," glad_extensions)
set(glad ${CMAKE_CURRENT_BINARY_DIR}/glad)
add_custom_command(
  OUTPUT ${glad}/src/gl.c ${glad}/src/egl.c ${glad}/include/glad/gl.h ${glad}/include/glad/egl.h
  COMMAND ${PIXREF_GLAD} --quiet --reproducible --merge --out-path ${glad}
          --api gl:compatibility=4.6,gles2=3.2,egl=1.5 --extensions ${glad_extensions} c --loader
  COMMENT "Generating the OpenGL loader"
  VERBATIM)
add_library(pixref_glad STATIC ${glad}/src/gl.c ${glad}/src/egl.c)
target_include_directories(pixref_glad SYSTEM PUBLIC $<BUILD_INTERFACE:${glad}/include>)
target_compile_definitions(pixref_glad PUBLIC EGL_NO_X11)
target_compile_options(pixref_glad PRIVATE -O0)
target_link_libraries(pixref_glad PUBLIC ${CMAKE_DL_LIBS})

pixref_library(gpu USES core)
target_link_libraries(pixref_gpu PUBLIC pixref_glad)
pixref_embed(pixref_gpu pixref::gpu::shader_files shaders *.glsl *.vert)
pixref_embed(pixref_gpu pixref::gpu::geometry_shader_files geometry/shaders *)

find_package(tomlplusplus REQUIRED)
target_link_libraries(pixref_gpu PRIVATE tomlplusplus::tomlplusplus)
pixref_embed(pixref_gpu pixref::gpu::copy_shaders user/shaders *)
pixref_embed(pixref_gpu pixref::gpu::dialects::glsl::preludes dialects/glsl/preludes *)
include(dialects/hlsl/hlsl.cmake)
