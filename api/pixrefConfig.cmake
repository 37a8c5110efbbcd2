# find_package(pixref [COMPONENTS command library]). With none named, both are found.
#   command   pixref::command and pixref_add_suite
#   library   pixref::pixref, which needs the development packages of what it links
include("${CMAKE_CURRENT_LIST_DIR}/pixrefCommand.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/AddSuite.cmake")

foreach(pixref_component IN LISTS pixref_FIND_COMPONENTS)
  if(NOT pixref_component MATCHES "^(command|library)$")
    set(pixref_NOT_FOUND_MESSAGE "Its components are command and library, not ${pixref_component}.")
    set(pixref_FOUND FALSE)
    return()
  endif()
endforeach()
if(pixref_FIND_COMPONENTS STREQUAL "command")
  return()
endif()

include(CMakeFindDependencyMacro)
foreach(pixref_dependency
        Threads PkgConfig TBB glm JPEG OpenEXR assimp nlohmann_json tomlplusplus
        SPIRV-Tools SPIRV-Tools-opt SPIRV-Tools-link glslang spirv_cross_core spirv_cross_glsl)
  find_dependency(${pixref_dependency})
endforeach()
pkg_check_modules(isal QUIET IMPORTED_TARGET libisal)
pkg_check_modules(stb QUIET IMPORTED_TARGET stb)
if(NOT isal_FOUND OR NOT stb_FOUND)
  set(pixref_NOT_FOUND_MESSAGE "The library needs libisal-dev and libstb-dev.")
  set(pixref_FOUND FALSE)
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/pixrefLibrary.cmake")
