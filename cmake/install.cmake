include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_DATADIR}/cmake/hestenes)
write_basic_package_version_file(${PROJECT_BINARY_DIR}/hestenes-config-version.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/hestenes DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(TARGETS hestenes EXPORT hestenes-targets)
install(EXPORT hestenes-targets NAMESPACE hestenes:: DESTINATION ${package_folder})
install(FILES cmake/hestenes-config.cmake ${PROJECT_BINARY_DIR}/hestenes-config-version.cmake
  DESTINATION ${package_folder})
