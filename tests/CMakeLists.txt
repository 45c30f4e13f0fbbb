find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(CHECK QUIET IMPORTED_TARGET check)
endif()
if(NOT CHECK_FOUND)
  message(STATUS "spreorder: tests OFF (needs check, pkg-config)")
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c *.cpp)
if(NOT HAVE_CUDA)
  list(FILTER sources EXCLUDE REGEX "/test_cuda\\.c$")
endif()
add_executable(spreorder_tests ${sources})
target_include_directories(spreorder_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spreorder_tests PRIVATE spreorder::solve spreorder::mmio PkgConfig::CHECK m)
target_compile_definitions(spreorder_tests PRIVATE
  HAVE_CUDA=$<BOOL:${HAVE_CUDA}>
  HAVE_METIS=$<BOOL:${HAVE_METIS}>
  HAVE_AMD=$<BOOL:${HAVE_AMD}>
  HAVE_DIRECT=$<AND:$<BOOL:${HAVE_DIRECT}>,$<BOOL:${HAVE_LAPACK}>>
  HAVE_LIBARCHIVE=$<BOOL:${HAVE_LIBARCHIVE}>)
if(HAVE_CUDA)
  target_link_libraries(spreorder_tests PRIVATE CUDA::cudart_static CUDA::cusparse)
endif()
# Some tests call these directly, as references.
if(HAVE_METIS)
  target_include_directories(spreorder_tests SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
endif()
if(HAVE_AMD)
  target_include_directories(spreorder_tests SYSTEM PRIVATE ${SUITESPARSE_INCLUDE_DIR})
endif()
add_test(NAME library COMMAND spreorder_tests)

find_package(Python3 QUIET COMPONENTS Interpreter)
if(Python3_FOUND)
  add_test(NAME command
    COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(command PROPERTIES ENVIRONMENT SPREORDER=$<TARGET_FILE:spreorder_command>)
endif()
