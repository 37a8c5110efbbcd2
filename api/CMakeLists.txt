# pixref::pixref: the library as other projects use it, by find_package or FetchContent.
add_library(pixref_api STATIC pixref.cpp)
target_link_libraries(pixref_api PRIVATE pixref::parity pixref::cpu)
target_compile_features(pixref_api PUBLIC cxx_std_23)
add_library(pixref::pixref ALIAS pixref_api)
add_executable(pixref::command ALIAS pixref)
# Whoever has built the command can install.
add_dependencies(pixref pixref_api)
include(AddSuite.cmake)

# Copies the public headers, and all that they include, to include/pixref/. A name such as
# "core/image.h" would clash with an engine's own, so it becomes <pixref/core/image.h>.
set(include_dir ${CMAKE_CURRENT_BINARY_DIR}/include)
set(pending api/gtest.h)
set(copied "")
while(pending)
  list(POP_FRONT pending header)
  list(APPEND copied ${header})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(REGEX MATCHALL "#include \"[^\"]+" included "${text}")
  list(TRANSFORM included REPLACE "#include \"" "")
  list(APPEND pending ${included})
  list(REMOVE_ITEM pending ${copied})

  string(REGEX REPLACE "#include \"(api/)?([^\"]+)\"" "#include <pixref/\\2>" text "${text}")
  string(REGEX REPLACE "^api/" "" name ${header})
  file(CONFIGURE OUTPUT ${include_dir}/pixref/${name} CONTENT "@text@" @ONLY)
endwhile()
target_include_directories(pixref_api SYSTEM INTERFACE $<BUILD_INTERFACE:${include_dir}>)

if(PIXREF_INSTALL)
  include(Install.cmake)
endif()
