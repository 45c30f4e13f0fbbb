! Orders, multiplies and solves with a rod's stiffness matrix, on the GPU if there is one.
program rod
  use, intrinsic :: iso_fortran_env, only: real64
  use spreorder
  implicit none
  integer, parameter :: n = 1000
  integer :: ia(n + 1), ja(2*n - 1), i, stat
  integer, allocatable :: p(:)
  real(real64) :: values(2*n - 1), x(n), b(n), solution(n)
  character(200) :: message
  type(spr_context) :: gpu
  type(spr_matrix) :: a
  type(spr_ordering) :: ordering
  type(spr_plan) :: plan
  type(spr_solver) :: solver
  type(spr_solve_report) :: report

  call spr_context_create_cuda(gpu, stat=stat, errmsg=message)
  if (stat /= SPR_OK) print '(2a)', 'on the CPU, as ', trim(message)

  ! The upper triangle: 2 on the diagonal, and -1 beside it.
  ia = [(2*i - 1, i=1, n), 2*n]
  ja = [([i, i + 1], i=1, n - 1), n]
  values = [([2, -1], i=1, n - 1), 2]
  call spr_matrix_import(n, n, ia, ja, values, a, symmetry=SPR_SYMMETRIC, context=gpu)

  call spr_reorder(a, 'nd', ordering)
  call spr_ordering_export(ordering, p)
  print '(a, i0)', 'the last to be eliminated is node ', p(n)

  x = [(i, i=1, n)]
  call spr_plan_create(a, plan)
  call spr_multiply(plan, x, b)
  print '(a, f0.1)', 'the last of A x is ', b(n)

  call spr_solver_create(a, solver, tolerance=1e-12_real64)
  call spr_solve(solver, b, solution, report=report)
  print '(a, f0.3)', 'the end moves by ', solution(n)

  call spr_free(a)
  call spr_matrix_import(n, n, ia, ja, 4*values, a, symmetry=SPR_SYMMETRIC, context=gpu)
  call spr_update(solver, a)
  call spr_solve(solver, b, solution, x_is_guess=.true.)
  print '(a, f0.3)', 'four times as stiff, by ', solution(n)

  call spr_free(solver)
  call spr_free(plan)
  call spr_free(ordering)
  call spr_free(a)
  call spr_free(gpu)
end program
