! What every procedure shares: the handles, and the state of one call.
module spreorder_calls
  use, intrinsic :: iso_fortran_env, only: error_unit
  use spreorder_c
  use spreorder_constants
  implicit none

  ! Each holds C's pointer, so that a program can declare further functions for itself.
  type :: spr_context
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: spr_matrix
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: spr_ordering
    type(c_ptr) :: handle = c_null_ptr
  end type
  type :: spr_plan
    type(c_ptr) :: handle = c_null_ptr
    integer(c_int) :: order = SPR_ORIGINAL_ORDER, operation = SPR_NO_TRANSPOSE ! unless one is given
  end type
  type :: spr_solver
    type(c_ptr) :: handle = c_null_ptr
  end type

  type :: spr_solve_report
    integer :: solver, preconditioner, iterations
    real(c_double) :: relative_residual, backward_error
    character(:), allocatable :: account, note
  end type

  ! After a failure, each further step of a call does nothing.
  type :: call_state
    integer(c_int) :: status = SPR_OK
    type(c_error) :: error
    type(c_ptr) :: arrays(4) ! to free: at most x, y and their copies on a GPU
    integer :: count = 0
  contains
    procedure :: ok, require, say, keep, borrow, copy, assign, finish
  end type

contains

  logical function ok(self)
    class(call_state), intent(in) :: self
    ok = self%status == SPR_OK
  end function

  subroutine require(self, condition, status, message)
    class(call_state), intent(inout) :: self
    logical, intent(in) :: condition
    integer(c_int), intent(in) :: status
    character(*), intent(in) :: message
    if (condition .or. .not. self%ok()) return
    self%status = status
    call self%say(message)
  end subroutine

  subroutine say(self, message)
    class(call_state), intent(inout) :: self
    character(*), intent(in) :: message
    self%error%message(:len(message) + 1) = transfer(message//c_null_char, self%error%message)
  end subroutine

  subroutine keep(self, array)
    class(call_state), intent(inout) :: self
    type(c_ptr), intent(in) :: array
    self%count = self%count + 1
    self%arrays(self%count) = array
  end subroutine

  ! The memory of `view`, which is on `context`.
  type(c_ptr) function borrow(self, context, view) result(array)
    class(call_state), intent(inout) :: self
    type(c_ptr), intent(in) :: context
    type(c_array_view), intent(in) :: view
    array = c_null_ptr
    call self%require(view%rows >= 0, SPR_ERROR_ARGUMENT, 'an array must have 1 or 2 dimensions')
    if (self%ok()) self%status = c_array_borrow_writable(context, view, array, self%error)
    call self%keep(array)
  end function

  ! A new array on `context`, with the shape of `view` and the values of `from`, if that is given.
  type(c_ptr) function copy(self, context, view, from) result(array)
    class(call_state), intent(inout) :: self
    type(c_ptr), intent(in) :: context, from
    type(c_array_view), intent(in) :: view
    array = c_null_ptr
    if (self%ok()) self%status = c_array_create(context, view, array, self%error)
    call self%keep(array)
    if (c_associated(from)) call self%assign(from, array)
  end function

  subroutine assign(self, from, to)
    class(call_state), intent(inout) :: self
    type(c_ptr), intent(in) :: from, to
    if (self%ok()) self%status = c_array_assign(from, to, self%error)
  end subroutine

  ! As with Fortran's own statements, a failure ends the program unless there is a `stat`.
  subroutine finish(self, stat, errmsg)
    class(call_state), intent(inout) :: self
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    integer :: i
    do i = 1, self%count
      call c_array_free(self%arrays(i))
    end do
    if (present(stat)) stat = self%status
    if (self%ok()) return
    if (present(errmsg)) errmsg = text_of(self%error%message)
    if (present(stat)) return
    write (error_unit, '(2a)') 'spreorder: ', text_of(self%error%message)
    error stop 1
  end subroutine

  function text_of(letters) result(text)
    character(kind=c_char), intent(in) :: letters(:)
    character(:), allocatable :: text
    allocate (character(findloc(letters == c_null_char, .true., 1) - 1) :: text)
    text = transfer(letters, text)
  end function

  integer(c_int) function given_or(default, value)
    integer(c_int), intent(in) :: default
    integer, intent(in), optional :: value
    given_or = default
    if (present(value)) given_or = int(value, c_int)
  end function

  type(c_ptr) function context_or_cpu(context)
    type(spr_context), intent(in), optional :: context
    context_or_cpu = c_null_ptr
    if (present(context)) context_or_cpu = context%handle
  end function
end module
