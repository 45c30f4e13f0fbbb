! The part of the C headers that the module spreorder needs. A name c_x stands for C's spr_x.
module spreorder_c
  use, intrinsic :: iso_c_binding
  implicit none

  enum, bind(c)
    enumerator :: SPR_I64 = 3, SPR_F32, SPR_F64, SPR_COMPLEX_F32, SPR_COMPLEX_F64
    enumerator :: SPR_32_32 = 1, SPR_64_32, SPR_64_64
    enumerator :: SPR_COLUMN_MAJOR = 0
  end enum

  type, bind(c) :: c_advice
    character(kind=c_char) :: option(16), value(28)
    integer(c_int16_t) :: begin, end
  end type

  type, bind(c) :: c_error
    integer(c_int) :: status
    character(kind=c_char) :: message(772)
    integer(c_int) :: system_error, advice_count
    type(c_advice) :: advice(5)
  end type

  type, bind(c) :: c_complex
    real(c_double) :: real, imag
  end type

  type, bind(c) :: c_allocator
    type(c_funptr) :: allocate, release
    type(c_ptr) :: user
  end type

  type, bind(c) :: c_cpu_options
    integer(c_size_t) :: size
    integer(c_int) :: threads
    integer(c_size_t) :: memory_limit
    type(c_allocator) :: allocator
  end type

  type, bind(c) :: c_cuda_options
    integer(c_size_t) :: size
    integer(c_int) :: device
    type(c_ptr) :: stream, host
    integer(c_size_t) :: memory_limit
    type(c_allocator) :: allocator
    logical(c_bool) :: allocator_is_stream_ordered
  end type

  type, bind(c) :: c_array_view
    integer(c_int) :: type, storage
    integer(c_int64_t) :: rows, cols, leading_dimension
    type(c_ptr) :: data
  end type

  type, bind(c) :: c_matrix_view
    integer(c_int) :: layout, widths, type
    integer(c_int64_t) :: rows, cols, nnz
    type(c_ptr) :: offsets, row_indices, col_indices, values
  end type

  type, bind(c) :: c_ordering_view
    integer(c_int) :: direction, type
    integer(c_int64_t) :: rows, cols
    type(c_ptr) :: row_map, col_map
  end type

  type, bind(c) :: c_source
    type(c_ptr) :: name, stream, data
    integer(c_size_t) :: bytes
  end type

  type, bind(c) :: c_import_options
    integer(c_size_t) :: size
    integer(c_int) :: ownership, index_base, symmetry
    type(c_funptr) :: release
    type(c_ptr) :: user
  end type

  type, bind(c) :: c_reorder_options
    integer(c_size_t) :: size
    integer(c_int) :: side
    integer(c_int64_t) :: seed
    integer(c_int) :: rcm_effort, gray_resolution
    integer(c_int64_t) :: gray_threshold, gray_group_size
    logical(c_bool) :: degree_rising
    integer(c_int64_t) :: metis_parts
    logical(c_bool) :: metis_recursive
    integer(c_int) :: metis_objective
    logical(c_bool) :: metis_random_matching
    integer(c_int) :: metis_imbalance, metis_iterations, metis_tries
    type(c_ptr) :: products
    real(c_double) :: amd_dense
    logical(c_bool) :: amd_no_absorption
    integer(c_int64_t) :: slashburn_hubs, block_size
    type(c_ptr) :: choice
    integer(c_int64_t) :: kway_parts
    integer(c_int) :: kway_effort
    logical(c_bool) :: kway_by_entries
  end type

  type, bind(c) :: c_plan_options
    integer(c_size_t) :: size
    integer(c_int) :: kernel, operation, type
    integer(c_int64_t) :: columns
    logical(c_bool) :: already_permuted
    integer(c_int64_t) :: calls
    integer(c_int) :: storage, order
  end type

  type, bind(c) :: c_product
    integer(c_size_t) :: size
    integer(c_int) :: operation, order
    type(c_complex) :: alpha, beta
    type(c_ptr) :: stream
  end type

  type, bind(c) :: c_solve_options
    integer(c_size_t) :: size
    integer(c_int) :: kind
    type(c_ptr) :: ordering, method, reorder
    real(c_double) :: tolerance
    integer(c_int64_t) :: max_iterations
    real(c_double) :: rank_tolerance
    integer(c_int) :: storage, preconditioner
    type(c_funptr) :: precondition
    type(c_ptr) :: precondition_user, approximate_inverse
    type(c_funptr) :: monitor
    type(c_ptr) :: monitor_user
    integer(c_int) :: restart
    logical(c_bool) :: keeps_last
    integer(c_int64_t) :: right_hand_sides
    type(c_ptr) :: coordinates, near_null
  end type

  type, bind(c) :: c_solve_report
    integer(c_size_t) :: size
    integer(c_int) :: solver, device
    type(c_ptr) :: method
    real(c_double) :: relative_residual, backward_error
    integer(c_int64_t) :: iterations, rank
    character(kind=c_char) :: account(1024)
    integer(c_int) :: preconditioner
    logical(c_bool) :: converged
    character(kind=c_char) :: note(512)
  end type

  interface
    integer(c_int) function c_cpu_options_init(to, size, error) bind(c, name='spr_cpu_options_init')
      import
      type(c_cpu_options), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_cuda_options_init(to, size, error) &
        bind(c, name='spr_cuda_options_init')
      import
      type(c_cuda_options), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_import_options_init(to, size, error) &
        bind(c, name='spr_import_options_init')
      import
      type(c_import_options), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_reorder_options_init(to, size, error) &
        bind(c, name='spr_reorder_options_init')
      import
      type(c_reorder_options), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_plan_options_init(to, size, error) &
        bind(c, name='spr_plan_options_init')
      import
      type(c_plan_options), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_product_init(to, size, error) bind(c, name='spr_product_init')
      import
      type(c_product), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_solve_options_init(to, size, error) &
        bind(c, name='spr_solve_options_init')
      import
      type(c_solve_options), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_solve_report_init(to, size, error) &
        bind(c, name='spr_solve_report_init')
      import
      type(c_solve_report), intent(inout) :: to
      integer(c_size_t), value :: size
      type(c_error), intent(inout) :: error
    end function
    subroutine c_context_free(context) bind(c, name='spr_context_free')
      import
      type(c_ptr), value :: context
    end subroutine
    subroutine c_matrix_free(matrix) bind(c, name='spr_matrix_free')
      import
      type(c_ptr), value :: matrix
    end subroutine
    subroutine c_array_free(array) bind(c, name='spr_array_free')
      import
      type(c_ptr), value :: array
    end subroutine
    subroutine c_ordering_free(ordering) bind(c, name='spr_ordering_free')
      import
      type(c_ptr), value :: ordering
    end subroutine
    subroutine c_plan_free(plan) bind(c, name='spr_plan_free')
      import
      type(c_ptr), value :: plan
    end subroutine
    subroutine c_solver_free(solver) bind(c, name='spr_solver_free')
      import
      type(c_ptr), value :: solver
    end subroutine
    integer(c_int) function c_context_create_cpu(options, context, error) &
        bind(c, name='spr_context_create_cpu')
      import
      type(c_cpu_options), intent(in) :: options
      type(c_ptr), intent(out) :: context
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_context_create_cuda(options, context, error) &
        bind(c, name='spr_context_create_cuda')
      import
      type(c_cuda_options), intent(in) :: options
      type(c_ptr), intent(out) :: context
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_context_device(context) bind(c, name='spr_context_device')
      import
      type(c_ptr), value :: context
    end function
    integer(c_int) function c_context_synchronize(context, error) &
        bind(c, name='spr_context_synchronize')
      import
      type(c_ptr), value :: context
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_array_borrow_writable(context, view, array, error) &
        bind(c, name='spr_array_borrow_writable')
      import
      type(c_ptr), value :: context
      type(c_array_view), value :: view
      type(c_ptr), intent(out) :: array
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_array_create(context, shape, array, error) &
        bind(c, name='spr_array_create')
      import
      type(c_ptr), value :: context
      type(c_array_view), value :: shape
      type(c_ptr), intent(out) :: array
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_array_assign(from, to, error) bind(c, name='spr_array_assign')
      import
      type(c_ptr), value :: from, to
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_array_permute(array, ordering, side, result, error) &
        bind(c, name='spr_array_permute')
      import
      type(c_ptr), value :: array, ordering
      integer(c_int), value :: side
      type(c_ptr), intent(out) :: result
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_array_unpermute(array, ordering, side, result, error) &
        bind(c, name='spr_array_unpermute')
      import
      type(c_ptr), value :: array, ordering
      integer(c_int), value :: side
      type(c_ptr), intent(out) :: result
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_matrix_import_as(context, view, options, matrix, error) &
        bind(c, name='spr_matrix_import_as')
      import
      type(c_ptr), value :: context
      type(c_matrix_view), value :: view
      type(c_import_options), intent(in) :: options
      type(c_ptr), intent(out) :: matrix
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_matrix_read(context, source, options, matrix, error) &
        bind(c, name='spr_matrix_read')
      import
      type(c_ptr), value :: context, options
      type(c_source), value :: source
      type(c_ptr), intent(out) :: matrix
      type(c_error), intent(inout) :: error
    end function
    type(c_matrix_view) function c_matrix_get_view(matrix) bind(c, name='spr_matrix_get_view')
      import
      type(c_ptr), value :: matrix
    end function
    integer(c_int) function c_matrix_convert(matrix, layout, context, policy, result, error) &
        bind(c, name='spr_matrix_convert')
      import
      type(c_ptr), value :: matrix, context, policy
      integer(c_int), value :: layout
      type(c_ptr), intent(out) :: result
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_matrix_cast(matrix, type, widths, result, error) &
        bind(c, name='spr_matrix_cast')
      import
      type(c_ptr), value :: matrix
      integer(c_int), value :: type, widths
      type(c_ptr), intent(out) :: result
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_matrix_permute(matrix, ordering, side, policy, result, error) &
        bind(c, name='spr_matrix_permute')
      import
      type(c_ptr), value :: matrix, ordering, policy
      integer(c_int), value :: side
      type(c_ptr), intent(out) :: result
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_reorder(matrix, method, options, policy, ordering, error) &
        bind(c, name='spr_reorder')
      import
      type(c_ptr), value :: matrix, policy
      character(kind=c_char), intent(in) :: method(*)
      type(c_reorder_options), intent(in) :: options
      type(c_ptr), intent(out) :: ordering
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_ordering_import(context, view, ordering, error) &
        bind(c, name='spr_ordering_import')
      import
      type(c_ptr), value :: context
      type(c_ordering_view), value :: view
      type(c_ptr), intent(out) :: ordering
      type(c_error), intent(inout) :: error
    end function
    type(c_ordering_view) function c_ordering_get_view(ordering, direction) &
        bind(c, name='spr_ordering_get_view')
      import
      type(c_ptr), value :: ordering
      integer(c_int), value :: direction
    end function
    integer(c_int) function c_ordering_export(ordering, side, direction, host, length, error) &
        bind(c, name='spr_ordering_export')
      import
      type(c_ptr), value :: ordering, host
      integer(c_int), value :: side, direction
      integer(c_int64_t), value :: length
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_choose_plan(matrix, order, options, policy, plan, choice, error) &
        bind(c, name='spr_choose_plan')
      import
      type(c_ptr), value :: matrix, policy, choice
      integer(c_int), value :: order
      type(c_plan_options), intent(in) :: options
      type(c_ptr), intent(out) :: plan
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_plan_create(matrix, ordering, options, policy, plan, error) &
        bind(c, name='spr_plan_create')
      import
      type(c_ptr), value :: matrix, ordering, policy
      type(c_plan_options), intent(in) :: options
      type(c_ptr), intent(out) :: plan
      type(c_error), intent(inout) :: error
    end function
    type(c_ptr) function c_plan_context(plan) bind(c, name='spr_plan_context')
      import
      type(c_ptr), value :: plan
    end function
    integer(c_int) function c_plan_apply(plan, product, x, y, error) bind(c, name='spr_plan_apply')
      import
      type(c_ptr), value :: plan, x, y
      type(c_product), intent(in) :: product
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_plan_update(plan, matrix, policy, error) &
        bind(c, name='spr_plan_update')
      import
      type(c_ptr), value :: plan, matrix, policy
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_solver_create(matrix, options, policy, solver, error) &
        bind(c, name='spr_solver_create')
      import
      type(c_ptr), value :: matrix, policy
      type(c_solve_options), intent(in) :: options
      type(c_ptr), intent(out) :: solver
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_solver_update(solver, matrix, policy, error) &
        bind(c, name='spr_solver_update')
      import
      type(c_ptr), value :: solver, matrix, policy
      type(c_error), intent(inout) :: error
    end function
    integer(c_int) function c_solver_solve_into(solver, b, guess, policy, x, report, error) &
        bind(c, name='spr_solver_solve_into')
      import
      type(c_ptr), value :: solver, b, guess, policy, x
      type(c_solve_report), intent(inout) :: report
      type(c_error), intent(inout) :: error
    end function
  end interface
end module
