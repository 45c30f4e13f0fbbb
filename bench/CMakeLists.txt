if(HAVE_PETSC)
  add_executable(bench_petsc petsc.c)
  target_link_libraries(bench_petsc PRIVATE spreorder::petsc)
endif()
