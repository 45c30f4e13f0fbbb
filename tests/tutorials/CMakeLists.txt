# Runs each tutorial, and checks what it prints.

function(test_tutorial name expected)
  add_test(NAME tutorial_${name} COMMAND tutorial_${name} ${ARGN})
  # With SPREORDER_REQUIRE_GPU=1, the library's suite fails where these are skipped.
  set_tests_properties(tutorial_${name} PROPERTIES
    FIXTURES_REQUIRED tutorial_sample PASS_REGULAR_EXPRESSION "${expected}" SKIP_RETURN_CODE 77)
endfunction()

add_test(NAME tutorial_sample COMMAND spreorder_command generate star5 --size 50 --scramble -o grid.mtx)
set_tests_properties(tutorial_sample PROPERTIES FIXTURES_SETUP tutorial_sample)
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/A.mtx
  "%%MatrixMarket matrix coordinate real general\n2 2 3\n2 1 3\n1 2 2\n2 2 4\n")
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/x.txt "1\n10\n")

test_tutorial(formats "y = \\(20, 43\\)\nthe library has finished with x")
test_tutorial(reorder "rcm +bandwidth 50," grid.mtx)
test_tutorial(choose "auto takes none.*rcm +bandwidth +50,.*recommended: " grid.mtx)
test_tutorial(own_method "bfs +bandwidth [0-9][0-9]?[0-9]?\n" grid.mtx)
test_tutorial(main_job "^20\n43\n$")
test_tutorial(cg "step 3: [0-9]+ iterations under [a-z]+, residual [0-9.]+e-(09|1)")
test_tutorial(heat "step 10: +[0-9]+ iterations, 0.7153 at")
test_tutorial(own_kernel "rcm +my-ell [0-9.]+ ms")
test_tutorial(assembly "401 pairs fall on 301 entries.*stiffness 4: the end moves by 25.25")
if(TARGET tutorial_fortran)
  test_tutorial(fortran "A x is 1001.0\nthe end moves by 1000.000\nfour times as stiff, by 250.000")
endif()
if(HAVE_DIRECT)
  test_tutorial(solve "lu gives x = \\(1, 2, 3, 4\\).*cg: the matrix is not positive definite")
endif()
if(HAVE_CUDA)
  test_tutorial(own_format "diagonals -> COO -> CSR -> CSC with 6940000 entries.*(none +mine|needs a GPU)")
  test_tutorial(gpu "every y is right" grid.mtx)
  test_tutorial(from_cusparse "both products add up to \\(40, 86\\)")
endif()
if(HAVE_PETSC)
  add_test(NAME tutorial_petsc_matrix COMMAND spreorder_command generate box27 --size 32 --values laplacian -o box.mtx)
  add_test(NAME tutorial_petsc_convert COMMAND spreorder_command convert box.mtx A.petsc)
  set_tests_properties(tutorial_petsc_matrix tutorial_petsc_convert PROPERTIES FIXTURES_SETUP tutorial_petsc_sample)
  set_tests_properties(tutorial_petsc_convert PROPERTIES DEPENDS tutorial_petsc_matrix)
  add_mpi_test(tutorial_petsc 2 tutorial_petsc -f A.petsc -ksp_type cg -pc_type gamg -ksp_view -log_view
    -dll_append $<TARGET_FILE:spreorder_petsc> -mat_type aijspreorder -use_gpu_aware_mpi 0)
  set_tests_properties(tutorial_petsc PROPERTIES FIXTURES_REQUIRED tutorial_petsc_sample
    PASS_REGULAR_EXPRESSION "type: mpiaijspreorder.*iterations, error [0-9.]+e-(0[7-9]|1).*SpreorderMult")
endif()
