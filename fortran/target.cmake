# Makes spreorder::fortran in a project that has enabled Fortran. The module is compiled there, as
# one compiler cannot read another's.
if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET spreorder_fortran)
  add_library(spreorder_fortran STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/spreorder.F90)
  add_library(spreorder::fortran ALIAS spreorder_fortran)
  set_target_properties(spreorder_fortran PROPERTIES
    Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/spreorder_modules POSITION_INDEPENDENT_CODE ON)
  target_include_directories(spreorder_fortran INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/spreorder_modules)
  target_link_libraries(spreorder_fortran PUBLIC spreorder::solve)
endif()
