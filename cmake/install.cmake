# What `cmake --install` and a wheel hold. In a wheel, the prefix is the Python package's folder.
include(CMakePackageConfigHelpers)

set(programs twinlight)
if(TWINLIGHT_VIEWER)
  list(APPEND programs twinlight-view)
endif()
file(RELATIVE_PATH to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(${programs} PROPERTIES INSTALL_RPATH $ORIGIN/${to_library})
install(TARGETS ${programs})

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/twinlight)
install(TARGETS twinlight_library EXPORT twinlight)
install(DIRECTORY include/ TYPE INCLUDE)
install(EXPORT twinlight NAMESPACE twinlight:: FILE twinlightConfig.cmake DESTINATION ${package_folder})
write_basic_package_version_file(twinlightConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/twinlightConfigVersion.cmake DESTINATION ${package_folder})

if(SKBUILD)
  return()
endif()
install(FILES README.md LICENSE TYPE DOC)
install(DIRECTORY docs TYPE DOC)
install(DIRECTORY scenes assets DESTINATION ${CMAKE_INSTALL_DATADIR}/twinlight
        FILES_MATCHING PATTERN *.toml PATTERN *.json PATTERN *.glb PATTERN __pycache__ EXCLUDE)
