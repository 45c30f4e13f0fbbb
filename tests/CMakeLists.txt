add_subdirectory(tutorials)
find_package(Python3 QUIET COMPONENTS Interpreter)

if(TARGET spreorder::fortran)
  add_executable(fortran_tests fortran/checks.f90)
  target_link_libraries(fortran_tests PRIVATE spreorder::fortran)
  add_test(NAME fortran COMMAND fortran_tests)
  if(Python3_FOUND AND CMAKE_Fortran_COMPILER_ID STREQUAL GNU AND NOT CMAKE_CROSSCOMPILING)
    add_test(NAME fortran_headers
      COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/fortran/agree_with_headers.py
        ${CMAKE_Fortran_COMPILER} "${CMAKE_CXX_COMPILER} ${CMAKE_CXX_FLAGS}" ${PROJECT_SOURCE_DIR})
  endif()
endif()

if(HAVE_PETSC)
  file(GLOB sources CONFIGURE_DEPENDS petsc/*.c)
  add_executable(petsc_tests ${sources})
  target_link_libraries(petsc_tests PRIVATE spreorder::petsc ${CMAKE_DL_LIBS})
  foreach(ranks 1 2 4)
    add_mpi_test(petsc_on_${ranks} ${ranks} petsc_tests -spreorder_min_entries 0 -use_gpu_aware_mpi 0)
    add_mpi_test(petsc_limits_on_${ranks} ${ranks} petsc_tests -limits -spreorder_memory_limit 2 -use_gpu_aware_mpi 0)
  endforeach()
  # Some of the tests' matrices leave a rank without rows, and so without our events.
  add_mpi_test(petsc_with_log_sync 2 petsc_tests -spreorder_min_entries 1 -log_view :/dev/null -log_sync -use_gpu_aware_mpi 0)
  set_tests_properties(petsc_with_log_sync PROPERTIES TIMEOUT 600)
endif()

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
  list(FILTER sources EXCLUDE REGEX "/tests/cuda/")
endif()
list(FILTER sources EXCLUDE REGEX "/fuzz/fuzzer\\.c$|/tests/petsc/")
add_executable(spreorder_tests ${sources})
target_include_directories(spreorder_tests PRIVATE . ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(spreorder_tests PRIVATE spreorder::solve_static spreorder::mmio_static PkgConfig::CHECK m)
target_link_options(spreorder_tests PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,--wrap=strdup)
target_compile_definitions(spreorder_tests PRIVATE
  SOURCE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
  HAVE_METIS=$<BOOL:${HAVE_METIS}>
  HAVE_AMD=$<BOOL:${HAVE_AMD}>
  HAVE_DIRECT=$<AND:$<BOOL:${HAVE_DIRECT}>,$<BOOL:${HAVE_LAPACK}>>
  HAVE_LIBARCHIVE=$<BOOL:${HAVE_LIBARCHIVE}>)
if(HAVE_CUDA)
  target_link_libraries(spreorder_tests PRIVATE CUDA::cudart_static CUDA::cusparse)
endif()
target_include_directories(spreorder_tests SYSTEM PRIVATE ${DEPENDENCY_INCLUDE_DIRS})
add_test(NAME library COMMAND spreorder_tests)

if(HAVE_CUDA)
  # Each needs a process, or a GPU's whole memory, to itself.
  foreach(program survive_fault past_32_bits)
    add_executable(${program} cuda/${program}.cu)
    target_link_libraries(${program} PRIVATE spreorder::solve_static)
    add_test(NAME ${program} COMMAND ${program})
    set_tests_properties(${program} PROPERTIES SKIP_RETURN_CODE 77 RUN_SERIAL ON)
  endforeach()
endif()

if(Python3_FOUND)
  add_test(NAME command
    COMMAND Python3::Interpreter -B -m unittest discover -s ${CMAKE_CURRENT_SOURCE_DIR}/command)
  set_tests_properties(command PROPERTIES ENVIRONMENT SPREORDER=$<TARGET_FILE:spreorder_command>)
endif()

if(SPREORDER_FUZZER)
  add_executable(spreorder_fuzzer fuzz/fuzzer.c fuzz/targets.c)
  target_include_directories(spreorder_fuzzer PRIVATE .)
  target_link_libraries(spreorder_fuzzer PRIVATE spreorder::spreorder_static spreorder::mmio_static -fsanitize=fuzzer)
endif()
