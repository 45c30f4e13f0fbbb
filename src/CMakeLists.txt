file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c *.cpp *.cu)
choose_sources(HAVE_CUDA "\\.cu$" "/no_cuda\\.c$")
choose_sources(HAVE_METIS "/metis_call\\.c$" "/no_metis\\.c$")
choose_sources(HAVE_AMD "/amd\\.c$" "/no_amd\\.c$")
choose_sources(HAVE_LIBARCHIVE "^io/stream/(gzip|unpack|pack)\\.c$" "/no_libarchive\\.c$")
choose_sources(HAVE_MATIO "/matio\\.c$" "/no_matio\\.c$")
choose_sources(HAVE_LAPACK "/lapack\\.c$" "/no_lapack\\.c$")
choose_sources(HAVE_DIRECT "^solve/direct/suitesparse/" "/no_suitesparse\\.c$")
set(solve_sources ${sources})
list(FILTER solve_sources INCLUDE REGEX "^solve/")
list(FILTER sources EXCLUDE REGEX "^(mmio|solve)/")

# Compiles once, and links lib`target`.so and lib`target`.a, which users know as spreorder::`NAME`
# and spreorder::`NAME`_static. LINKS are plain paths and names, so that an installed package needs
# no other package's CMake files.
function(add_both_libraries target)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "NAME;HEADERS;ABOUT;USES" "SOURCES;LINKS")
  add_library(${target}_objects OBJECT ${the_SOURCES})
  target_include_directories(${target}_objects PRIVATE
    ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/include${the_HEADERS})
  target_include_directories(${target}_objects SYSTEM PRIVATE ${DEPENDENCY_INCLUDE_DIRS})
  target_link_libraries(${target}_objects PRIVATE OpenMP::OpenMP_C)

  add_library(${target} SHARED $<TARGET_OBJECTS:${target}_objects>)
  add_library(${target}_static STATIC $<TARGET_OBJECTS:${target}_objects>)
  foreach(kind "" _static)
    add_library(spreorder::${the_NAME}${kind} ALIAS ${target}${kind})
    set_target_properties(${target}${kind} PROPERTIES OUTPUT_NAME ${target} EXPORT_NAME ${the_NAME}${kind})
    target_include_directories(${target}${kind} INTERFACE
      $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include${the_HEADERS}>
      $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}${the_HEADERS}>)
    if(the_USES)
      target_link_libraries(${target}${kind} PUBLIC ${the_USES}${kind})
    endif()
    target_link_libraries(${target}${kind} PRIVATE ${the_LINKS})
  endforeach()
  set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_target_properties(${target} PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR} INSTALL_RPATH $ORIGIN LINK_DEPENDS ${exports})
  target_link_options(${target} PRIVATE LINKER:--version-script=${exports})

  list(TRANSFORM the_LINKS PREPEND -l REGEX "^[^/]")
  list(JOIN the_LINKS " " private_links)
  file(RELATIVE_PATH up /prefix/${CMAKE_INSTALL_LIBDIR}/pkgconfig /prefix)
  configure_file(${PROJECT_SOURCE_DIR}/cmake/library.pc.in ${PROJECT_BINARY_DIR}/pkgconfig/${target}.pc @ONLY)
endfunction()

add_both_libraries(spreorder NAME spreorder ABOUT "${PROJECT_DESCRIPTION}"
  SOURCES ${sources}
  LINKS ${CORE_LIBRARIES} ${OpenMP_C_LIBRARIES} stdc++ pthread m)
set_target_properties(spreorder_objects PROPERTIES
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)
set_source_files_properties(cuda/core/cusparse_library.cu PROPERTIES
  COMPILE_DEFINITIONS SPRI_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
file(GLOB_RECURSE loops RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.h)
list(FILTER loops INCLUDE REGEX "/loops/")
list(JOIN loops "\"\n#include \"" loops)
file(CONFIGURE OUTPUT generated/all_loops.h CONTENT "#include \"@loops@\"\n" @ONLY)
set_source_files_properties(cuda/core/loops.cu PROPERTIES
  INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR}/generated)
set_source_files_properties(multiply/format.c PROPERTIES
  COMPILE_DEFINITIONS SPRI_HAS_CUDA=$<BOOL:${HAVE_CUDA}>)
set_source_files_properties(io/mat/matio.c PROPERTIES
  COMPILE_DEFINITIONS SPRI_MATIO_PATH="${MATIO_PATH}")
# A few bytes of spilled registers cost a product up to a third of its speed. The kernels are sized
# for Hopper, and ptxas cannot be told to check one architecture among several.
if(CMAKE_CUDA_ARCHITECTURES MATCHES "^90(-real)?$")
  list(FILTER sources INCLUDE REGEX "^cuda/multiply/(.*/product|warp)\\.cu$")
  set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS
    "-Xptxas=--warn-on-spills$<$<BOOL:${SPREORDER_WERROR}>:,--warning-as-error>")
endif()

add_both_libraries(spreorder_solve NAME solve ABOUT "Solves sparse linear systems" USES spreorder
  SOURCES ${solve_sources} core/error.c core/sized.c
  LINKS ${SOLVE_LIBRARIES} ${OpenMP_C_LIBRARIES} pthread m)

add_both_libraries(spreorder_mmio NAME mmio ABOUT "NIST's mmio.h interface" HEADERS /spreorder/mmio
  SOURCES mmio/read.c mmio/write.c core/error.c io/stream/file.c io/text/fields.c io/text/number.cpp
  LINKS stdc++ m)
