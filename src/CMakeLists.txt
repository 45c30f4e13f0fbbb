file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} CONFIGURE_DEPENDS *.c *.cpp *.cu)

choose_sources(HAVE_CUDA "\\.cu$" "/no_cuda\\.c$")
choose_sources(HAVE_METIS "/metis_call\\.c$" "/no_metis\\.c$")
choose_sources(HAVE_AMD "/amd\\.c$" "/no_amd\\.c$")
choose_sources(HAVE_LIBARCHIVE "^io/stream/(gzip|unpack|pack)\\.c$" "/no_libarchive\\.c$")
choose_sources(HAVE_LAPACK "/lapack\\.c$" "/no_lapack\\.c$")
choose_sources(HAVE_DIRECT "^solve/suitesparse/" "/no_suitesparse\\.c$")
set(solve_sources ${sources})
list(FILTER solve_sources INCLUDE REGEX "^solve/")
list(FILTER sources EXCLUDE REGEX "^(mmio|solve)/")

add_library(spreorder STATIC ${sources})
add_library(spreorder::spreorder ALIAS spreorder)
target_include_directories(spreorder
  PUBLIC ${PROJECT_SOURCE_DIR}/include
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spreorder PRIVATE OpenMP::OpenMP_C Threads::Threads m)
set_target_properties(spreorder PROPERTIES
  C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden CUDA_VISIBILITY_PRESET hidden)

if(HAVE_CUDA)
  # The static runtime, and never the driver library: the program must start with no driver.
  target_link_libraries(spreorder PRIVATE CUDA::cudart_static ${CMAKE_DL_LIBS})
  set_source_files_properties(cuda/core/cusparse_library.cu PROPERTIES
    COMPILE_DEFINITIONS SPRI_CUDA_LIBRARY_DIR="${CUDAToolkit_LIBRARY_DIR}")
endif()
if(HAVE_METIS)
  target_include_directories(spreorder SYSTEM PRIVATE ${METIS_INCLUDE_DIR})
  target_link_libraries(spreorder PRIVATE ${METIS_LIBRARY})
endif()
if(HAVE_AMD)
  target_include_directories(spreorder SYSTEM PRIVATE ${SUITESPARSE_INCLUDE_DIR})
  target_link_libraries(spreorder PRIVATE ${AMD_LIBRARIES})
endif()
if(HAVE_LIBARCHIVE)
  target_link_libraries(spreorder PRIVATE LibArchive::LibArchive ZLIB::ZLIB)
endif()

# NIST's mmio.h interface, as a library of its own.
add_library(spreorder_mmio STATIC
  mmio/read.c mmio/write.c core/error.c io/stream/file.c io/text/fields.c io/text/number.cpp)
add_library(spreorder::mmio ALIAS spreorder_mmio)
target_include_directories(spreorder_mmio
  PUBLIC ${PROJECT_SOURCE_DIR}/include/spreorder/mmio
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(spreorder_mmio PRIVATE m)

add_library(spreorder_solve STATIC ${solve_sources} core/error.c)
add_library(spreorder::solve ALIAS spreorder_solve)
target_include_directories(spreorder_solve PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(spreorder_solve PUBLIC spreorder PRIVATE OpenMP::OpenMP_C m ${LAPACK_LIBRARIES} ${DIRECT_LIBRARIES})
if(HAVE_DIRECT)
  target_include_directories(spreorder_solve SYSTEM PRIVATE ${SUITESPARSE_INCLUDE_DIR})
endif()
