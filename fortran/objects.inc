! Making, updating and freeing each kind of object.
module spreorder_objects
  use spreorder_calls
  implicit none
  private
  public :: spr_context_create_cpu, spr_context_create_cuda, spr_matrix_read, spr_matrix_permute
  public :: spr_reorder, spr_ordering_import, spr_ordering_export, spr_plan_create
  public :: spr_solver_create, spr_update, spr_free

  interface spr_update
    module procedure update_plan, update_solver
  end interface
  interface spr_free
    module procedure free_context, free_matrix, free_ordering, free_plan, free_solver
  end interface

contains

  subroutine spr_context_create_cpu(context, threads, stat, errmsg)
    type(spr_context), intent(out) :: context
    integer, intent(in), optional :: threads
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_cpu_options) :: options
    it%status = c_cpu_options_init(options, c_sizeof(options), it%error)
    options%threads = given_or(options%threads, threads)
    if (it%ok()) it%status = c_context_create_cpu(options, context%handle, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  ! After a failure, the context stands for the CPU.
  subroutine spr_context_create_cuda(context, device, stat, errmsg)
    type(spr_context), intent(out) :: context
    integer, intent(in), optional :: device
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_cuda_options) :: options
    it%status = c_cuda_options_init(options, c_sizeof(options), it%error)
    options%device = given_or(options%device, device)
    if (it%ok()) it%status = c_context_create_cuda(options, context%handle, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine spr_matrix_read(path, matrix, context, stat, errmsg)
    character(*), intent(in) :: path
    type(spr_matrix), intent(out) :: matrix
    type(spr_context), intent(in), optional :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    character(:, c_char), allocatable, target :: name
    name = trim(path)//c_null_char
    it%status = c_matrix_read(context_or_cpu(context), &
                              c_source(c_loc(name), c_null_ptr, c_null_ptr, 0), c_null_ptr, &
                              matrix%handle, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine spr_matrix_permute(ordering, matrix, permuted, side, stat, errmsg)
    type(spr_ordering), intent(in) :: ordering
    type(spr_matrix), intent(in) :: matrix
    type(spr_matrix), intent(out) :: permuted
    integer, intent(in), optional :: side
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    it%status = c_matrix_permute(matrix%handle, ordering%handle, given_or(SPR_BOTH_SIDES, side), &
                                 c_null_ptr, permuted%handle, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine spr_reorder(matrix, method, ordering, side, seed, parts, block_size, stat, errmsg)
    type(spr_matrix), intent(in) :: matrix
    character(*), intent(in) :: method
    type(spr_ordering), intent(out) :: ordering
    integer, intent(in), optional :: side, seed, parts, block_size
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_reorder_options) :: options
    it%status = c_reorder_options_init(options, c_sizeof(options), it%error)
    options%side = given_or(options%side, side)
    if (present(seed)) options%seed = seed
    if (present(parts)) options%kway_parts = parts
    if (present(parts)) options%metis_parts = parts
    if (present(block_size)) options%block_size = block_size
    if (it%ok()) it%status = c_reorder(matrix%handle, trim(method)//c_null_char, options, &
                                       c_null_ptr, ordering%handle, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  ! One map, which counts from 1, for both rows and columns.
  subroutine spr_ordering_import(map, ordering, direction, stat, errmsg)
    integer, intent(in) :: map(:)
    type(spr_ordering), intent(out) :: ordering
    integer, intent(in), optional :: direction
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    integer(c_int64_t), allocatable, target :: from_0(:)
    allocate (from_0, source=map - 1_c_int64_t)
    it%status = c_ordering_import(c_null_ptr, c_ordering_view(given_or(SPR_OLD_OF_NEW, direction), &
                                  SPR_I64, size(map), size(map), c_loc(from_0), c_loc(from_0)), &
                                  ordering%handle, it%error)
    if (it%status == SPR_ERROR_DATA) call it%say(text_of(it%error%message)//', counting from 0')
    call it%finish(stat, errmsg)
  end subroutine

  ! By default the rows' map, with which the permuted x is x(map).
  subroutine spr_ordering_export(ordering, map, side, direction, stat, errmsg)
    type(spr_ordering), intent(in) :: ordering
    integer, intent(out), allocatable :: map(:)
    integer, intent(in), optional :: side, direction
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_ordering_view) :: view
    integer(c_int64_t), allocatable, target :: from_0(:)
    view = c_ordering_get_view(ordering%handle, SPR_OLD_OF_NEW)
    allocate (from_0(merge(view%cols, view%rows, given_or(SPR_ROWS, side) == SPR_COLUMNS)))
    it%status = c_ordering_export(ordering%handle, given_or(SPR_ROWS, side), &
                                  given_or(SPR_OLD_OF_NEW, direction), c_loc(from_0), &
                                  size(from_0, kind=c_int64_t), it%error)
    if (it%ok()) map = int(from_0 + 1)
    call it%finish(stat, errmsg)
  end subroutine

  ! Without an `ordering`, it takes the one that makes the products quickest.
  subroutine spr_plan_create(matrix, plan, ordering, order, operation, columns, calls, stat, errmsg)
    type(spr_matrix), intent(in) :: matrix
    type(spr_plan), intent(out) :: plan
    type(spr_ordering), intent(in), optional :: ordering
    integer, intent(in), optional :: order, operation, columns, calls
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_plan_options) :: options
    it%status = c_plan_options_init(options, c_sizeof(options), it%error)
    options%order = given_or(SPR_ORIGINAL_ORDER, order)
    options%operation = given_or(options%operation, operation)
    if (present(columns)) options%columns = columns
    if (present(calls)) options%calls = calls
    call it%require(present(ordering) .or. options%order /= SPR_PERMUTED_ORDER, &
                    SPR_ERROR_ARGUMENT, 'SPR_PERMUTED_ORDER needs an ordering; try "auto"')
    if (it%ok() .and. present(ordering)) then
      it%status = c_plan_create(matrix%handle, ordering%handle, options, c_null_ptr, plan%handle, &
                                it%error)
    else if (it%ok()) then
      it%status = c_choose_plan(matrix%handle, options%order, options, c_null_ptr, plan%handle, &
                                c_null_ptr, it%error)
    end if
    plan%order = options%order
    plan%operation = options%operation
    call it%finish(stat, errmsg)
  end subroutine

  subroutine spr_solver_create(matrix, solver, kind, preconditioner, tolerance, max_iterations, &
                               method, coordinates, stat, errmsg)
    type(spr_matrix), intent(in) :: matrix
    type(spr_solver), intent(out) :: solver
    integer, intent(in), optional :: kind, preconditioner, max_iterations
    real(c_double), intent(in), optional :: tolerance
    character(*), intent(in), optional :: method
    real(c_double), intent(in), optional, contiguous, target :: coordinates(:, :)
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_solve_options) :: options
    character(:, c_char), allocatable, target :: name
    it%status = c_solve_options_init(options, c_sizeof(options), it%error)
    options%kind = given_or(options%kind, kind)
    options%preconditioner = given_or(options%preconditioner, preconditioner)
    if (present(tolerance)) options%tolerance = tolerance
    if (present(max_iterations)) options%max_iterations = max_iterations
    if (present(method)) then
      name = trim(method)//c_null_char
      options%method = c_loc(name)
    end if
    if (present(coordinates)) options%coordinates = it%borrow(c_null_ptr, c_array_view(SPR_F64, &
        SPR_COLUMN_MAJOR, size(coordinates, 1), size(coordinates, 2), 0, c_loc(coordinates)))
    if (it%ok()) it%status = c_solver_create(matrix%handle, options, c_null_ptr, solver%handle, &
                                             it%error)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine update_plan(plan, matrix, stat, errmsg)
    type(spr_plan), intent(in) :: plan
    type(spr_matrix), intent(in) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    it%status = c_plan_update(plan%handle, matrix%handle, c_null_ptr, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine update_solver(solver, matrix, stat, errmsg)
    type(spr_solver), intent(in) :: solver
    type(spr_matrix), intent(in) :: matrix
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    it%status = c_solver_update(solver%handle, matrix%handle, c_null_ptr, it%error)
    call it%finish(stat, errmsg)
  end subroutine

  subroutine free_context(context)
    type(spr_context), intent(inout) :: context
    call c_context_free(context%handle)
    context%handle = c_null_ptr
  end subroutine

  subroutine free_matrix(matrix)
    type(spr_matrix), intent(inout) :: matrix
    call c_matrix_free(matrix%handle)
    matrix%handle = c_null_ptr
  end subroutine

  subroutine free_ordering(ordering)
    type(spr_ordering), intent(inout) :: ordering
    call c_ordering_free(ordering%handle)
    ordering%handle = c_null_ptr
  end subroutine

  subroutine free_plan(plan)
    type(spr_plan), intent(inout) :: plan
    call c_plan_free(plan%handle)
    plan%handle = c_null_ptr
  end subroutine

  subroutine free_solver(solver)
    type(spr_solver), intent(inout) :: solver
    call c_solver_free(solver%handle)
    solver%handle = c_null_ptr
  end subroutine
end module
