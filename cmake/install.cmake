# `cmake --install` gives a prefix that can be moved, and `cpack` a .deb and a tarball of it.

include(CMakePackageConfigHelpers)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/spreorder)
install(TARGETS spreorder spreorder_static spreorder_solve spreorder_solve_static
  spreorder_mmio spreorder_mmio_static EXPORT spreorder)
if(HAVE_PETSC)
  install(TARGETS spreorder_petsc EXPORT spreorder)
  install(FILES include/spreorder/petsc.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/spreorder)
  # A PETSc outside the system's folders must still be found.
  set_target_properties(spreorder_petsc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(EXPORT spreorder NAMESPACE spreorder:: FILE spreorderTargets.cmake DESTINATION ${package_folder})
set(fortran_folder ${CMAKE_INSTALL_DATADIR}/spreorder/fortran)
install(DIRECTORY fortran/ DESTINATION ${fortran_folder})
file(RELATIVE_PATH to_fortran /${package_folder} /${fortran_folder})
file(CONFIGURE OUTPUT spreorderConfig.cmake @ONLY CONTENT [[
include(${CMAKE_CURRENT_LIST_DIR}/spreorderTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/@to_fortran@/target.cmake)
]])
# Every release keeps the interface of those before it.
write_basic_package_version_file(spreorderConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${PROJECT_BINARY_DIR}/spreorderConfig.cmake ${PROJECT_BINARY_DIR}/spreorderConfigVersion.cmake
  DESTINATION ${package_folder})
install(DIRECTORY ${PROJECT_BINARY_DIR}/pkgconfig DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY include/spreorder TYPE INCLUDE PATTERN petsc.h EXCLUDE)

file(RELATIVE_PATH to_libraries /${CMAKE_INSTALL_BINDIR} /${CMAKE_INSTALL_LIBDIR})
set_target_properties(spreorder_command PROPERTIES INSTALL_RPATH $ORIGIN/${to_libraries})
install(TARGETS spreorder_command)
install(FILES ${PROJECT_BINARY_DIR}/spreorder.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
install(FILES tools/spreorder/completion.bash RENAME spreorder
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs tutorials TYPE DOC PATTERN site EXCLUDE)
install(DIRECTORY python/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}/python)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The spreorder project" CACHE STRING "The .deb's maintainer")
  set(CPACK_PACKAGE_DESCRIPTION "A C library and command that reorders sparse matrices, multiplies by them
on the CPU or an NVIDIA GPU, and solves linear systems.")
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION math)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libopenblas0-serial, libmatio11")
  set(CPACK_STRIP_FILES ON)
  include(CPack)
endif()
