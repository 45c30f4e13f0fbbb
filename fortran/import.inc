  ! For SPR_CSR, `first` and `second` are the offsets and the columns; for SPR_CSC, the offsets and
  ! the rows; and for SPR_COO, the rows and the columns.
  subroutine IMPORT(rows, cols, first, second, values, matrix, layout, symmetry, index_base, &
                    context, stat, errmsg)
    integer, intent(in) :: rows, cols
    integer(FIRST_KIND), intent(in), contiguous, target :: first(:)
    integer(SECOND_KIND), intent(in), contiguous, target :: second(:)
    NUMBER, intent(in), contiguous, target :: values(:)
    type(spr_matrix), intent(out) :: matrix
    integer, intent(in), optional :: layout, symmetry, index_base
    type(spr_context), intent(in), optional :: context
    integer, intent(out), optional :: stat
    character(*), intent(inout), optional :: errmsg
    type(call_state) :: it
    type(c_import_options) :: options
    type(c_matrix_view) :: view
    integer(c_int64_t) :: length
    it%status = c_import_options_init(options, c_sizeof(options), it%error)
    options%index_base = given_or(1_c_int, index_base)
    options%symmetry = given_or(options%symmetry, symmetry)
    view = c_matrix_view(given_or(SPR_CSR, layout), WIDTHS, NUMBER_TYPE, rows, cols, &
                         size(second, kind=c_int64_t), c_loc(first), c_loc(second), &
                         c_loc(second), c_loc(values))
    length = merge(view%rows, view%cols, view%layout == SPR_CSR) + 1
    if (view%layout == SPR_COO) then
      view%row_indices = c_loc(first)
      length = view%nnz
    end if
    call it%require(any(view%layout == [SPR_CSR, SPR_CSC, SPR_COO]), SPR_ERROR_ARGUMENT, &
                    'the layout must be SPR_CSR, SPR_CSC or SPR_COO')
    call it%require(view%layout /= SPR_COO .or. kind(first) == kind(second), SPR_ERROR_ARGUMENT, &
                    'the rows and the columns of a COO must be of one kind')
    call it%require(size(first, kind=c_int64_t) == length, SPR_ERROR_MISMATCH, &
                    'there must be one more offset than rows (CSR) or columns (CSC), or a row '// &
                    'for each entry (COO)')
    call it%require(size(values, kind=c_int64_t) == view%nnz, SPR_ERROR_MISMATCH, &
                    'there must be as many values as indices')
    if (it%ok()) it%status = c_matrix_import_as(context_or_cpu(context), view, options, &
                                                matrix%handle, it%error)
    call it%finish(stat, errmsg)
  end subroutine
#undef IMPORT
#undef FIRST_KIND
#undef SECOND_KIND
#undef WIDTHS
