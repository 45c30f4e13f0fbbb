cmake_minimum_required(VERSION 3.22)

file(READ include/spreorder/base.h base_header)
string(REGEX MATCH "MAJOR ([0-9]+)\n[^\n]*MINOR ([0-9]+)\n[^\n]*PATCH ([0-9]+)" _ "${base_header}")
project(spreorder
  VERSION ${CMAKE_MATCH_1}.${CMAKE_MATCH_2}.${CMAKE_MATCH_3}
  DESCRIPTION "Prepares sparse matrices for the GPU"
  LANGUAGES C CXX)

option(SPREORDER_EXTRAS "Build the tests, tutorials and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(SPREORDER_INSTALL "Add the install and package rules" ON)
option(SPREORDER_FUZZER "Build the libFuzzer program, with clang" OFF)
option(SPREORDER_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/warnings.cmake)

add_subdirectory(src)
add_subdirectory(tools/spreorder)
if(SPREORDER_INSTALL)
  include(cmake/install.cmake)
endif()
if(SPREORDER_EXTRAS)
  enable_testing()
  add_subdirectory(tutorials)
  add_subdirectory(bench)
  add_subdirectory(tests)
endif()
