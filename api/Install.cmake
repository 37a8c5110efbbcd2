# What `cmake --install` and `cpack` deliver.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/pixref)

set_target_properties(pixref PROPERTIES EXPORT_NAME command)
install(TARGETS pixref EXPORT pixrefCommand)

set(libraries pixref_api)
foreach(part core io rasterizer cpu glad gpu parity)
  set_target_properties(pixref_${part} PROPERTIES EXPORT_NAME ${part})
  list(APPEND libraries pixref_${part})
endforeach()
set_target_properties(pixref_api PROPERTIES EXPORT_NAME pixref)
install(TARGETS ${libraries} EXPORT pixrefLibrary
        ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/pixref
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ${include_dir}/ TYPE INCLUDE)

install(EXPORT pixrefCommand NAMESPACE pixref:: DESTINATION ${package_dir})
install(EXPORT pixrefLibrary NAMESPACE pixref:: DESTINATION ${package_dir})
write_basic_package_version_file(pixrefConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES pixrefConfig.cmake AddSuite.cmake ${CMAKE_CURRENT_BINARY_DIR}/pixrefConfigVersion.cmake
        DESTINATION ${package_dir})

set(root ${PROJECT_SOURCE_DIR})
set(data ${CMAKE_INSTALL_DATADIR})
install(FILES ${root}/app/completion/bash DESTINATION ${data}/bash-completion/completions RENAME pixref)
install(FILES ${root}/app/completion/fish DESTINATION ${data}/fish/vendor_completions.d RENAME pixref.fish)
install(FILES ${root}/LICENSE ${root}/CHANGELOG.md TYPE DOC)
install(FILES ${root}/README.md TYPE DOC OPTIONAL)
install(DIRECTORY ${root}/docs TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_SOURCE_GENERATOR "")
  set(CPACK_PACKAGE_CONTACT "pixref contributors")
  set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR})
  set(CPACK_PACKAGE_DESCRIPTION "Tells whether a shader is right, pixel by pixel, and if not, why.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # OpenGL is loaded at run time, so dpkg-shlibdeps cannot see it.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libegl1, libegl-mesa0, libgl1-mesa-dri")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS git)
  include(CPack)
endif()
