# Finds what the build can use. Sets HAVE_`part` for each optional part, and gathers
# DEPENDENCY_INCLUDE_DIRS, the lists of libraries, and CONFIGURATION, which has a line for each part.

find_package(OpenMP QUIET COMPONENTS C)
if(NOT OpenMP_C_FOUND)
  message(FATAL_ERROR "spreorder needs OpenMP; for clang, install libomp-dev")
endif()

set(SPREORDER_REQUIRE "" CACHE STRING "Optional parts that must be found, such as CUDA;METIS")

macro(report_part part gives needs)
  if(SPREORDER_${part} AND NOT HAVE_${part} AND "${part}" IN_LIST SPREORDER_REQUIRE)
    message(FATAL_ERROR "For ${gives}, install ${needs}. Or do without: -DSPREORDER_${part}=OFF")
  elseif(HAVE_${part})
    string(APPEND CONFIGURATION "yes  ${gives}\n")
  else()
    string(APPEND CONFIGURATION "no   ${gives}\n")
  endif()
  message(STATUS "spreorder: ${gives}: ${HAVE_${part}} (needs ${needs})")
endmacro()

# An optional part, with the option SPREORDER_`part`. Debian 12 has no CMake files for most of these.
function(find_part part)
  cmake_parse_arguments(PARSE_ARGV 1 the "" "GIVES;PACKAGES;FOR" "HEADERS;LIBRARIES")
  option(SPREORDER_${part} "Build ${the_GIVES}, where ${the_PACKAGES} is found" ON)
  set(HAVE_${part} ${SPREORDER_${part}})
  set(folders "")
  set(files "")
  foreach(header ${the_HEADERS})
    find_path(SPREORDER_FOLDER_OF_${header} ${header} PATH_SUFFIXES suitesparse)
    list(APPEND folders ${SPREORDER_FOLDER_OF_${header}})
  endforeach()
  foreach(library ${the_LIBRARIES})
    find_library(SPREORDER_LIBRARY_${library} ${library})
    list(APPEND files ${SPREORDER_LIBRARY_${library}})
  endforeach()
  if("${folders};${files}" MATCHES "-NOTFOUND")
    set(HAVE_${part} OFF)
  elseif(HAVE_${part})
    set(DEPENDENCY_INCLUDE_DIRS ${DEPENDENCY_INCLUDE_DIRS} ${folders} PARENT_SCOPE)
    set(${the_FOR}_LIBRARIES ${${the_FOR}_LIBRARIES} ${files} PARENT_SCOPE)
  endif()
  report_part(${part} "${the_GIVES}" "${the_PACKAGES}")
  set(HAVE_${part} ${HAVE_${part}} PARENT_SCOPE)
  set(CONFIGURATION "${CONFIGURATION}" PARENT_SCOPE)
endfunction()

foreach(list CONFIGURATION DEPENDENCY_INCLUDE_DIRS CORE_LIBRARIES SOLVE_LIBRARIES COMMAND_LIBRARIES)
  set(${list} "") # a parent project may have its own
endforeach()

find_part(METIS GIVES "metis and metis-nd" PACKAGES libmetis-dev
  FOR CORE HEADERS metis.h LIBRARIES metis)
find_part(AMD GIVES "amd and colamd" PACKAGES libsuitesparse-dev
  FOR CORE HEADERS amd.h LIBRARIES amd colamd)
find_part(LIBARCHIVE GIVES "compressed files and .npz" PACKAGES "libarchive-dev and zlib1g-dev"
  FOR CORE HEADERS archive.h zlib.h LIBRARIES archive z libzstd.so.1)
find_part(MATIO GIVES ".mat files of version 7.3" PACKAGES libmatio-dev
  FOR LOADED HEADERS matio.h LIBRARIES matio)
if(HAVE_MATIO) # loaded at its first use, by its soname
  execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${SPREORDER_LIBRARY_matio} OUTPUT_VARIABLE headers)
  string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
  cmake_path(REPLACE_FILENAME SPREORDER_LIBRARY_matio "${CMAKE_MATCH_1}" OUTPUT_VARIABLE MATIO_PATH)
  list(APPEND CORE_LIBRARIES ${CMAKE_DL_LIBS})
endif()
set(HAVE_DIRECT OFF)
if(HAVE_AMD) # they take its orderings
  find_part(DIRECT GIVES "cholesky, lu and qr, which are GPL" PACKAGES libsuitesparse-dev
    FOR SOLVE HEADERS SuiteSparseQR_C.h LIBRARIES spqr umfpack klu cholmod)
endif()
find_part(LAPACK GIVES "tridiagonal solves on the CPU" PACKAGES libopenblas-serial-dev
  FOR SOLVE LIBRARIES lapack)
find_part(PNG GIVES "the command's PNG pictures" PACKAGES libpng-dev FOR COMMAND HEADERS png.h LIBRARIES png)
find_part(JANSSON GIVES "the command's --json" PACKAGES libjansson-dev
  FOR COMMAND HEADERS jansson.h LIBRARIES jansson)

option(SPREORDER_CUDA "Build the CUDA back end, where nvcc is found" ON)
set(HAVE_CUDA OFF)
if(SPREORDER_CUDA)
  find_program(CMAKE_CUDA_COMPILER nvcc HINTS ENV CUDA_PATH PATHS /usr/local/cuda PATH_SUFFIXES bin)
  find_package(CUDAToolkit 12 QUIET)
  if(CMAKE_CUDA_COMPILER AND CUDAToolkit_FOUND)
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
      # Code for one major version runs on its later minor ones, and the PTX serves any newer GPU.
      set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
      if(CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.8)
        list(APPEND CMAKE_CUDA_ARCHITECTURES 100-real 120-real)
      endif()
    endif()
    enable_language(CUDA)
    set(CMAKE_CUDA_RUNTIME_LIBRARY None)
    set(HAVE_CUDA ON)
    # The static runtime, and never the driver library: the program must start with no driver.
    list(APPEND CORE_LIBRARIES ${CUDA_cudart_static_LIBRARY} dl rt)
  endif()
endif()
report_part(CUDA "the GPU" "the CUDA toolkit, 12 or newer")
if(HAVE_CUDA)
  list(JOIN CMAKE_CUDA_ARCHITECTURES ", " architectures)
  string(APPEND CONFIGURATION "     with CUDA ${CUDAToolkit_VERSION}, for ${architectures}\n")
endif()

option(SPREORDER_PETSC "Build the PETSc plug-in, where PETSc is found" ON)
set(HAVE_PETSC OFF)
if(SPREORDER_PETSC)
  include(${CMAKE_CURRENT_LIST_DIR}/petsc.cmake)
endif()
report_part(PETSC "the PETSc plug-in" "petsc-dev, or set PETSC_DIR")

# Filters `sources`: each optional part has a no_*.c that says which package brings it.
function(choose_sources have present absent)
  if(${have})
    list(FILTER sources EXCLUDE REGEX "${absent}")
  else()
    list(FILTER sources EXCLUDE REGEX "${present}")
  endif()
  set(sources ${sources} PARENT_SCOPE)
endfunction()
