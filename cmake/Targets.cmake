# pixref_library(NAME [USES folder...])
# The static library pixref::NAME, from every .cpp under the current folder but those in simd/.
function(pixref_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" USES)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(FILTER sources EXCLUDE REGEX "/${name}/simd/")
  add_library(pixref_${name} STATIC ${sources})
  add_library(pixref::${name} ALIAS pixref_${name})
  target_include_directories(pixref_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_features(pixref_${name} PUBLIC cxx_std_23)
  list(TRANSFORM arg_USES PREPEND pixref::)
  target_link_libraries(pixref_${name} PUBLIC ${arg_USES})
endfunction()

# pixref_simd_sources(TARGET)
# Compiles simd/*.cpp once for each instruction set, with PIXREF_ISA naming its namespace.
#
# The linker keeps the first copy it meets of an inline function, such as a member of std::vector.
# The portable objects are therefore listed first, and tests/core/instruction_sets.sh checks the
# result.
function(pixref_simd_sources target)
  file(GLOB sources CONFIGURE_DEPENDS simd/*.cpp)
  set(sets portable)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND sets avx2 avx512)
  endif()
  set(flags_avx2 -mavx2 -mfma -mf16c -mbmi2)
  set(flags_avx512 ${flags_avx2} -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl
                   -mavx512ifma -mavx512vbmi)
  # Instrumented, these files take minutes each to compile unless nothing is inlined, and then they
  # run 70 times slower. So the sanitizers watch the portable copy, which the tests also run.
  set(sanitize_portable -fno-inline)
  set(sanitize_avx2 -O2 -g0 -fno-sanitize=all -U_GLIBCXX_ASSERTIONS)
  set(sanitize_avx512 ${sanitize_avx2})
  foreach(isa IN LISTS sets)
    add_library(${target}_${isa} OBJECT ${sources})
    target_compile_definitions(${target}_${isa} PRIVATE PIXREF_ISA=${isa})
    target_compile_options(${target}_${isa} PRIVATE ${flags_${isa}} -ffp-contract=fast -fno-math-errno)
    target_compile_options(${target}_${isa} PRIVATE "$<$<CONFIG:Sanitize>:${sanitize_${isa}}>")
    target_include_directories(${target}_${isa} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
    target_link_libraries(${target}_${isa} PRIVATE pixref::core xsimd TBB::tbb)
    target_sources(${target} PRIVATE $<TARGET_OBJECTS:${target}_${isa}>)
  endforeach()
endfunction()
