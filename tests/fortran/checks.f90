! What the tests need of spreorder/array.h.
module c_arrays
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int), parameter :: SPR_F64 = 5

  type, bind(c) :: view
    integer(c_int) :: type, storage
    integer(c_int64_t) :: rows, cols, leading_dimension
    type(c_ptr) :: data
  end type

  interface
    integer(c_int) function array_import(context, given, array, error) bind(c, name='spr_array_import')
      import
      type(c_ptr), value :: context, error
      type(view), value :: given
      type(c_ptr), intent(out) :: array
    end function
    integer(c_int) function array_copy(array, context, copy, error) bind(c, name='spr_array_copy')
      import
      type(c_ptr), value :: array, context, error
      type(c_ptr), intent(out) :: copy
    end function
    type(c_ptr) function array_data(array) bind(c, name='spr_array_data')
      import
      type(c_ptr), value :: array
    end function
    subroutine array_free(array) bind(c, name='spr_array_free')
      import
      type(c_ptr), value :: array
    end subroutine
  end interface
end module

! The module's procedures, against dense arithmetic. Values are small whole numbers, so it is exact.
program checks
  use, intrinsic :: iso_fortran_env
  use spreorder
  implicit none

  real(real64), parameter :: DENSE(3, 3) = reshape([4, 0, 1, 2, 5, 0, 0, 3, 6], [3, 3])
  real(real64), parameter :: VALUES(6) = [4, 2, 5, 3, 1, 6], X(3) = [1, 10, 100]
  integer, parameter :: OFFSETS(4) = [1, 3, 5, 7], COLS(6) = [1, 2, 2, 3, 1, 3]
  integer, parameter :: ROWS(6) = [1, 1, 2, 2, 3, 3]
  type(spr_context) :: context
  character(300) :: message
  character :: requires_gpu
  integer :: stat

  call spr_context_create_cpu(context, threads=2)
  call check_all()
  call spr_context_create_cuda(context, stat=stat)
  call get_environment_variable('SPREORDER_REQUIRE_GPU', requires_gpu)
  call check(stat == SPR_OK .or. (stat == SPR_ERROR_NO_DEVICE .and. requires_gpu /= '1'), 'a GPU')
  if (stat == SPR_OK) call check_all()

contains

  subroutine check_all()
    call imports()
    call products()
    call sections()
    call device_memory()
    call orderings()
    call solves()
    call failures()
    call spr_free(context)
  end subroutine

  subroutine check(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (condition) return
    write (error_unit, '(2a)') 'failed: ', what
    error stop 1
  end subroutine

  subroutine check_equal(found, expected, what)
    real(real64), intent(in) :: found(:), expected(:)
    character(*), intent(in) :: what
    call check(all(abs(found - expected) < 1e-9_real64), what)
  end subroutine

  subroutine check_refused(status, words)
    integer, intent(in) :: status
    character(*), intent(in) :: words
    call check(stat == status .and. index(message, words) > 0, words//', not '//trim(message))
  end subroutine

  type(spr_matrix) function sample(factor)
    integer, intent(in) :: factor
    call spr_matrix_import(3, 3, OFFSETS, COLS, factor*VALUES, sample, context=context)
  end function

  ! It frees the matrix.
  subroutine check_holds(a, expected, what)
    type(spr_matrix), intent(inout) :: a
    real(real64), intent(in) :: expected(3, 3)
    character(*), intent(in) :: what
    integer, allocatable :: ia(:), ja(:)
    real(real64), allocatable :: entries(:)
    real(real64) :: found(3, 3)
    integer :: i
    call spr_matrix_export(a, ia, ja, entries)
    found = 0
    do i = 1, 3
      found(i, ja(ia(i):ia(i + 1) - 1)) = entries(ia(i):ia(i + 1) - 1)
    end do
    call check_equal([found], [expected], what)
    call spr_free(a)
  end subroutine

  subroutine imports()
    type(spr_matrix) :: a
    integer :: file
    call spr_matrix_import(3, 3, int(OFFSETS, int64), int(COLS, int32), real(VALUES, real32), a, &
                           context=context)
    call check_holds(a, DENSE, 'wide offsets')
    call spr_matrix_import(3, 3, int(OFFSETS, int64), int(COLS, int64), VALUES, a, SPR_CSC)
    call check_holds(a, transpose(DENSE), 'CSC')
    call spr_matrix_import(3, 3, ROWS(6:1:-1) - 1, COLS(6:1:-1) - 1, VALUES(6:1:-1), a, SPR_COO, &
                           index_base=0, context=context)
    call check_holds(a, DENSE, 'COO from 0')
    call spr_matrix_import(3, 3, [1, 1, 1, 1], COLS(:0), VALUES(:0), a, context=context)
    call check_holds(a, 0*DENSE, 'no entries')
    open (newunit=file, file='fortran.mtx', action='write')
    write (file, '(a)') '%%MatrixMarket matrix coordinate real general', '3 3 1', '2 1 7'
    close (file)
    call spr_matrix_read('fortran.mtx  ', a, context)
    call check_holds(a, reshape([real(real64) :: 0, 7], [3, 3], pad=[0.0_real64]), 'a file')
  end subroutine

  subroutine products()
    type(spr_matrix) :: a, twice
    type(spr_plan) :: plan
    real(real64) :: y(3), block(3, 3)
    real(real32) :: single(3)
    complex(real64) :: z(3)
    complex(real32) :: single_z(3)
    a = sample(1)
    twice = sample(2)
    call spr_plan_create(a, plan, calls=5)
    call spr_multiply(plan, X, y)
    call check_equal(y, matmul(DENSE, X), 'A x')
    call spr_multiply(plan, X, y, alpha=2.0_real64, beta=-1.0_real64, operation=SPR_TRANSPOSE)
    call check_equal(y, 2*matmul(X, DENSE) - matmul(DENSE, X), 'alpha and beta')
    call spr_multiply(plan, DENSE, block)
    call check_equal([block], [matmul(DENSE, DENSE)], 'columns')
    call spr_multiply(plan, real(X, real32), single)
    call check_equal(real(single, real64), matmul(DENSE, X), 'single precision')
    call spr_multiply(plan, cmplx(X, kind=real64), z, alpha=(0.0_real64, 1.0_real64))
    call check_equal(aimag(z), matmul(DENSE, X), 'a complex factor')
    call spr_update(plan, twice)
    call spr_multiply(plan, cmplx(0, X, real32), single_z)
    call check_equal(real(aimag(single_z), real64), 2*matmul(DENSE, X), 'an update')
    call spr_free(plan)
    call spr_plan_create(a, plan, operation=SPR_TRANSPOSE)
    call spr_multiply(plan, X, y)
    call check_equal(y, matmul(X, DENSE), "the plan's own operation")
    call spr_free(plan)
    call spr_free(twice)
    call spr_free(a)
  end subroutine

  subroutine sections()
    type :: node
      integer :: id
      real(real64) :: u, v
    end type
    type(spr_matrix) :: a
    type(spr_plan) :: plan
    type(node) :: nodes(3)
    real(real64) :: table(4, 3)
    a = sample(1)
    call spr_plan_create(a, plan)
    table = 0
    table(1, :) = X(3:1:-1)
    call spr_multiply(plan, table(1, 3:1:-1), table(2, :))
    call check_equal(table(2, :), matmul(DENSE, X), 'rows of a table')
    call spr_multiply(plan, transpose(DENSE), table(2:, :))
    call check_equal([table(2:, :)], [matmul(DENSE, transpose(DENSE))], 'part of a table')
    nodes = node(0, 0, 0)
    nodes%u = X
    call spr_multiply(plan, nodes%u, nodes%v)
    call check_equal(nodes%v, matmul(DENSE, X), 'components')
    call spr_free(plan)
    call spr_free(a)
  end subroutine

  ! The C library lends the memory, as gfortran has none of its own on a GPU.
  subroutine device_memory()
    use, intrinsic :: iso_c_binding
    use c_arrays
    type(spr_matrix) :: a
    type(spr_plan) :: plan
    type(c_ptr) :: there, back
    real(real64), target :: both(3, 2)
    real(real64), pointer, contiguous :: columns(:, :)
    both = spread(X, 2, 2)
    call check(array_import(transfer(context, there), view(SPR_F64, 0, 3, 2, 0, c_loc(both)), &
                            there, c_null_ptr) == SPR_OK, 'memory on the device')
    call c_f_pointer(array_data(there), columns, [3, 2])
    a = sample(1)
    call spr_plan_create(a, plan)
    call spr_multiply(plan, columns(:, 1), columns(:, 2), beta=2.0_real64, on_device=.true.)
    call check(array_copy(there, c_null_ptr, back, c_null_ptr) == SPR_OK, 'a copy on the host')
    call c_f_pointer(array_data(back), columns, [3, 2])
    call check_equal(columns(:, 2), matmul(DENSE, X) + 2*X, 'a product in device memory')
    call array_free(back)
    call array_free(there)
    call spr_free(plan)
    call spr_free(a)
  end subroutine

  subroutine orderings()
    integer, parameter :: GIVEN(3) = [3, 1, 2]
    type(spr_matrix) :: a, b
    type(spr_ordering) :: ordering
    type(spr_plan) :: plan
    integer, allocatable :: p(:)
    real(real64) :: new(3), y(3)
    a = sample(1)
    call spr_ordering_import(GIVEN, ordering)
    call spr_ordering_export(ordering, p, direction=SPR_NEW_OF_OLD)
    call check(all(p(GIVEN) == [1, 2, 3]), 'the inverse')
    call spr_permute(ordering, X, new)
    call check_equal(new, X(GIVEN), 'permuting')
    call spr_plan_create(a, plan, ordering, order=SPR_PERMUTED_ORDER)
    call spr_multiply(plan, new, y)
    call spr_unpermute(ordering, y, new)
    call check_equal(new, matmul(DENSE, X), 'the permuted order')
    call spr_free(plan)
    call spr_free(ordering)
    call spr_reorder(a, 'random ', ordering, side=SPR_COLUMNS, seed=3)
    call spr_ordering_export(ordering, p, SPR_COLUMNS)
    call check(any(p /= [1, 2, 3]), 'a shuffle')
    call spr_matrix_permute(ordering, a, b)
    call check_holds(b, DENSE(:, p), 'permuted columns')
    call spr_free(ordering)
    call spr_free(a)
  end subroutine

  subroutine solves()
    type(spr_matrix) :: a, twice
    type(spr_solver) :: solver
    type(spr_solve_report) :: report
    real(real64) :: found(3)
    a = sample(1)
    twice = sample(2)
    call spr_solver_create(a, solver, SPR_SOLVER_GMRES, SPR_PRECONDITIONER_JACOBI, 1e-13_real64, &
                           method='rcm')
    call spr_solve(solver, matmul(DENSE, X), found, report=report)
    call check_equal(found, X, 'a solve')
    call check(report%solver == SPR_SOLVER_GMRES .and. report%iterations > 0, 'its report')
    call check(report%preconditioner == SPR_PRECONDITIONER_JACOBI .and. report%note == '', 'more')
    call spr_update(solver, twice)
    found = X/2
    call spr_solve(solver, matmul(DENSE, X), found, x_is_guess=.true., report=report)
    call check(report%iterations == 0, 'an exact guess')
    call spr_free(solver)
    call spr_solver_create(a, solver, coordinates=DENSE(:, :1))
    call spr_solve(solver, matmul(DENSE, X), found, report=report)
    call check(report%preconditioner == SPR_PRECONDITIONER_AMG, 'coordinates')
    call spr_free(solver)
    call spr_free(twice)
    call spr_free(a)
  end subroutine

  subroutine failures()
    type(spr_matrix) :: a
    type(spr_ordering) :: ordering
    type(spr_plan) :: plan
    real(real64) :: y(3), cube(3, 1, 1)
    call spr_matrix_import(3, 3, OFFSETS(:3), COLS, VALUES, a, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_MISMATCH, 'one more offset')
    call spr_matrix_import(3, 3, OFFSETS, COLS, VALUES(:5), a, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_MISMATCH, 'as many values')
    call spr_matrix_import(3, 3, OFFSETS, COLS + 1, VALUES, a, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_DATA, ' 4')
    call spr_ordering_import([1, 1, 2], ordering, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_DATA, 'counting from 0')
    call spr_multiply(plan, X, y, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_ARGUMENT, 'plan')
    a = sample(1)
    call spr_reorder(a, 'best', ordering, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_ARGUMENT, "unknown method 'best'")
    call spr_plan_create(a, plan)
    call spr_multiply(plan, X(:2), y, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_MISMATCH, '2')
    call spr_multiply(plan, X, cube, stat=stat, errmsg=message)
    call check_refused(SPR_ERROR_ARGUMENT, 'dimensions')
    call spr_free(plan)
    call spr_free(a)
    call spr_free(a)
  end subroutine
end program
