set(sample ${CMAKE_CURRENT_BINARY_DIR}/grid.mtx)
add_test(NAME tutorial_sample COMMAND spreorder_command generate star5 --size 50 --scramble -o ${sample})
set_tests_properties(tutorial_sample PROPERTIES FIXTURES_SETUP tutorial_sample)

# Builds a tutorial, and tests that it prints `expected`.
function(add_tutorial source expected)
  get_filename_component(name ${source} NAME_WE)
  add_executable(tutorial_${name} ${source})
  target_link_libraries(tutorial_${name} PRIVATE spreorder::solve)
  add_test(NAME tutorial_${name} COMMAND tutorial_${name} ${ARGN})
  set_tests_properties(tutorial_${name} PROPERTIES
    FIXTURES_REQUIRED tutorial_sample PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_tutorial(formats.c "y = \\(20, 43\\)\nthe library has finished with x")
add_tutorial(reorder.c "rcm +bandwidth 50," ${sample})
add_tutorial(choose.c "auto takes none.*rcm +bandwidth +50,.*recommended: " ${sample})
add_tutorial(own_method.c "bfs +bandwidth [0-9][0-9]?[0-9]?\n" ${sample})
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/A.mtx
  "%%MatrixMarket matrix coordinate real general\n2 2 3\n2 1 3\n1 2 2\n2 2 4\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/x.txt "1\n10\n")
add_tutorial(main_job.c "^20\n43\n$")
add_tutorial(cg.c "step 3: [0-9]+ iterations under [a-z]+, residual [0-9.]+e-(09|1)")
add_tutorial(heat.c "step 10: +[0-9]+ iterations, 0.7153 at")
if(HAVE_DIRECT)
  add_tutorial(solve.c "lu gives x = \\(1, 2, 3, 4\\).*cg: the matrix is not positive definite")
endif()
if(HAVE_CUDA)
  add_tutorial(gpu.cu "all results match the first" ${sample})
  target_link_libraries(tutorial_gpu PRIVATE CUDA::cudart_static)
  # With SPREORDER_REQUIRE_GPU=1, the library's suite fails where this is skipped.
  set_tests_properties(tutorial_gpu PROPERTIES SKIP_RETURN_CODE 77)
endif()
