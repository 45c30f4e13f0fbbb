! The body of a module of the procedures that take arrays of NUMBER. They are declared contiguous, so
! that the compiler packs a section. With class(*) one module would do, but gfortran misreads a%x.
  use spreorder_calls
  implicit none
  private
  public :: spr_matrix_import, spr_matrix_export, spr_permute, spr_unpermute, spr_multiply
  public :: spr_solve

  interface spr_matrix_import
    module procedure import_32_32, import_64_32, import_64_64
  end interface
  interface spr_matrix_export
    module procedure export
  end interface
  interface spr_permute
    module procedure permute
  end interface
  interface spr_unpermute
    module procedure unpermute
  end interface
  interface spr_multiply
    module procedure multiply
  end interface
  interface spr_solve
    module procedure solve
  end interface

contains

#define IMPORT import_32_32
#define FIRST_KIND c_int32_t
#define SECOND_KIND c_int32_t
#define WIDTHS SPR_32_32
#include "import.inc"
#define IMPORT import_64_32
#define FIRST_KIND c_int64_t
#define SECOND_KIND c_int32_t
#define WIDTHS SPR_64_32
#include "import.inc"
#define IMPORT import_64_64
#define FIRST_KIND c_int64_t
#define SECOND_KIND c_int64_t
#define WIDTHS SPR_64_64
#include "import.inc"

  ! The matrix as a CSR that counts from 1.
  subroutine export(matrix, offsets, col_indices, values, stat, errmsg)
    type(spr_matrix), intent(in) :: matrix
    integer, intent(out), allocatable :: offsets(:), col_indices(:)
    NUMBER, intent(out), allocatable :: values(:)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_ptr) :: csr, cast
    type(c_matrix_view) :: view
    integer, pointer :: indices(:)
    NUMBER, pointer :: numbers(:)
    cast = c_null_ptr
    it%status = c_matrix_convert(matrix%handle, SPR_CSR, c_null_ptr, c_null_ptr, csr, it%error)
    if (it%ok()) it%status = c_matrix_cast(csr, NUMBER_TYPE, merge(SPR_32_32, SPR_64_64, &
                                           kind(0) == c_int32_t), cast, it%error)
    if (it%ok()) then
      view = c_matrix_get_view(cast)
      call c_f_pointer(view%offsets, indices, [view%rows + 1])
      offsets = indices + 1
      call c_f_pointer(view%col_indices, indices, [view%nnz])
      col_indices = indices + 1
      call c_f_pointer(view%values, numbers, [view%nnz])
      values = numbers
    end if
    call c_matrix_free(csr)
    call c_matrix_free(cast)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine permute(ordering, old, new, side, stat, errmsg)
    type(spr_ordering), intent(in) :: ordering
    NUMBER, intent(in), contiguous, target :: old(..)
    NUMBER, intent(inout), contiguous, target :: new(..)
    integer, intent(in), optional :: side
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call move(c_array_permute, ordering, old, new, side, stat, errmsg)
  end subroutine

  subroutine unpermute(ordering, new, old, side, stat, errmsg)
    type(spr_ordering), intent(in) :: ordering
    NUMBER, intent(in), contiguous, target :: new(..)
    NUMBER, intent(inout), contiguous, target :: old(..)
    integer, intent(in), optional :: side
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    call move(c_array_unpermute, ordering, new, old, side, stat, errmsg)
  end subroutine

  subroutine move(operation, ordering, from, to, side, stat, errmsg)
    procedure(c_array_permute) :: operation
    type(spr_ordering), intent(in) :: ordering
    NUMBER, intent(in), contiguous, target :: from(..)
    NUMBER, intent(inout), contiguous, target :: to(..)
    integer, intent(in), optional :: side
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_ptr) :: source, moved, result
    source = it%borrow(c_null_ptr, view_of(from))
    result = it%borrow(c_null_ptr, view_of(to))
    moved = c_null_ptr
    if (it%ok()) it%status = operation(source, ordering%handle, given_or(SPR_BOTH_SIDES, side), &
                                       moved, it%error)
    call it%keep(moved)
    call it%assign(moved, result)
    call it%finish(stat, errmsg)
  end subroutine

  ! y = alpha op(A) x + beta y
  subroutine multiply(plan, x, y, alpha, beta, operation, order, on_device, stat, errmsg)
    type(spr_plan), intent(in) :: plan
    NUMBER, intent(in), contiguous, target :: x(..)
    NUMBER, intent(inout), contiguous, target :: y(..)
    NUMBER, intent(in), optional :: alpha, beta
    integer, intent(in), optional :: operation, order
    logical, intent(in), optional :: on_device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_product) :: product
    type(c_array_view) :: of_x, of_y
    type(c_ptr) :: context, home, operand, result, moved
    it%status = c_product_init(product, c_sizeof(product), it%error)
    if (present(alpha)) product%alpha = transfer(cmplx(alpha, kind=c_double), product%alpha)
    if (present(beta)) product%beta = transfer(cmplx(beta, kind=c_double), product%beta)
    product%operation = given_or(plan%operation, operation)
    product%order = given_or(plan%order, order)
    context = c_plan_context(plan%handle)
    home = c_null_ptr
    if (c_context_device(context) < 0) home = context
    if (present(on_device)) then
      if (on_device) home = context
    end if
    of_x = view_of(x)
    of_y = view_of(y)
    operand = it%borrow(home, of_x)
    result = it%borrow(home, of_y)
    moved = result
    if (.not. c_associated(home)) then
      operand = it%copy(context, of_x, operand)
      moved = it%copy(context, of_y, merge(result, c_null_ptr, present(beta)))
    end if
    if (it%ok()) it%status = c_plan_apply(plan%handle, product, operand, moved, it%error)
    if (.not. c_associated(home)) call it%assign(moved, result)
    if (it%ok()) it%status = c_context_synchronize(context, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  ! With `x_is_guess`, an iteration starts from x. A failure leaves x as it was.
  subroutine solve(solver, b, x, x_is_guess, report, stat, errmsg)
    type(spr_solver), intent(in) :: solver
    NUMBER, intent(in), contiguous, target :: b(..)
    NUMBER, intent(inout), contiguous, target :: x(..)
    logical, intent(in), optional :: x_is_guess
    type(spr_solve_report), intent(out), optional :: report
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_solve_report) :: found
    type(c_ptr) :: right, guess, solution
    it%status = c_solve_report_init(found, c_sizeof(found), it%error)
    right = it%borrow(c_null_ptr, view_of(b))
    solution = it%borrow(c_null_ptr, view_of(x))
    guess = c_null_ptr
    if (present(x_is_guess)) guess = merge(solution, guess, x_is_guess)
    if (it%ok()) it%status = c_solver_solve_into(solver%handle, right, guess, c_null_ptr, &
                                                 solution, found, it%error)
    if (present(report)) then
      report = spr_solve_report(found%solver, found%preconditioner, int(found%iterations), &
                                found%relative_residual, found%backward_error)
      report%account = text_of(found%account)
      report%note = text_of(found%note)
    end if
    call it%finish(stat, errmsg)
  end subroutine

  ! It gives C the address of x, so the caller's own argument must be contiguous. An array of
  ! another rank than 1 or 2 gets a negative length.
  type(c_array_view) function view_of(x) result(view)
    NUMBER, intent(in), target :: x(..)
    view = c_array_view(NUMBER_TYPE, SPR_COLUMN_MAJOR, -1, 1, 0, c_loc(x))
    if (any(rank(x) == [1, 2])) view%rows = size(x, 1, c_int64_t)
    if (rank(x) == 2) view%cols = size(x, 2, c_int64_t)
  end function
#undef NUMBER
#undef NUMBER_TYPE
