include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/restrap)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(restrap PROPERTIES INSTALL_RPATH "$ORIGIN/restrap")
set_target_properties(restrap_command PROPERTIES
  INSTALL_RPATH "$ORIGIN/${bin_to_lib};$ORIGIN/${bin_to_lib}/restrap")

install(TARGETS restrap EXPORT restrap)
install(TARGETS restrap_command)
install(DIRECTORY include/restrap TYPE INCLUDE
  PATTERN internal EXCLUDE PATTERN bindings.hpp EXCLUDE)
install(FILES LICENSE TYPE DOC)
install(EXPORT restrap NAMESPACE restrap:: FILE restrap-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(restrap-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/restrap-config-version.cmake DESTINATION ${package_dir})

# Libraries that were only unpacked for this build go along, in a folder of their own.
foreach(library IN LISTS restrap_runtime_libraries)
  string(FIND ${library} "${RESTRAP_FETCHED}/" position)
  if(RESTRAP_FETCHED AND position EQUAL 0)
    file(GLOB versions ${library}.*)
    install(FILES ${versions} DESTINATION ${CMAKE_INSTALL_LIBDIR}/restrap)
  endif()
endforeach()
