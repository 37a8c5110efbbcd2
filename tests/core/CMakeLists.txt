pixref_tests(core pixref::core)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64" AND CMAKE_BUILD_TYPE STREQUAL "Release")
  add_test(NAME InstructionSets.WideCodeStaysInItsNamespace
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/instruction_sets.sh $<TARGET_FILE:pixref>)
endif()
