# pixref_embed(TARGET FUNCTION DIRECTORY GLOB...)
# Builds the matching files under DIRECTORY into TARGET. FUNCTION is a qualified name; declare it as
#   pixref::EmbeddedFiles name();
# The assembler's .incbin stands in for #embed, which GCC 13 lacks.
function(pixref_embed target function directory)
  cmake_path(ABSOLUTE_PATH directory NORMALIZE)
  list(TRANSFORM ARGN PREPEND "${directory}/" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  string(MAKE_C_IDENTIFIER ${function} stem)
  string(REGEX MATCH "^(.*)::([^:]+)$" _ ${function})
  set(namespace ${CMAKE_MATCH_1})
  set(name ${CMAKE_MATCH_2})

  set(index 0)
  foreach(file IN LISTS files)
    file(RELATIVE_PATH relative "${directory}" "${file}")
    set(symbol ${stem}_${index})
    string(APPEND blobs
      "asm(R\"(.pushsection .rodata\n${symbol}: .incbin \"${file}\"\n${symbol}_end: .popsection)\");\n"
      "extern \"C\" const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND entries "      {\"${relative}\", {${symbol}, ${symbol}_end}},\n")
    math(EXPR index "${index} + 1")
  endforeach()

  set(source ${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "core/embedded.h"
@blobs@
namespace @namespace@ {
pixref::EmbeddedFiles @name@() {
  static const pixref::EmbeddedFile files[] = {
@entries@  };
  return {files};
}
}
]])
  target_sources(${target} PRIVATE ${source})
  set_source_files_properties(${source} TARGET_DIRECTORY ${target} PROPERTIES OBJECT_DEPENDS "${files}")
endfunction()
