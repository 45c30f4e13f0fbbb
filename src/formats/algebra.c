/* The diagonal, scaling, and sums of matrices. */
#include "spreorder/algebra.h"

#include "formats/array.h"
#include "formats/kernels.h"
#include "formats/layouts/plain.h"
#include "formats/loops/entries.h"
#include "formats/match.h"
#include "spreorder/convert.h"

spr_status spr_matrix_diagonal(const spr_matrix *matrix, const spr_policy *policy,
                               spr_array **diagonal, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(diagonal, error);
    SPRI_REQUIRE(matrix, error);
    const unsigned compressed = SPRI_TAKES_CSR | SPRI_TAKES_CSC;
    spri_call call;
    spr_matrix *a;
    SPRI_TRY(spri_call_begin(policy, error, &call));
    SPRI_TRY(spri_match(&call, matrix,
                        (spri_implementations){"taking the diagonal", compressed, compressed}, &a));
    const spr_matrix csr = spri_as_csr(a);
    const spr_type type = a->type == SPR_PATTERN ? SPR_F64 : a->type;
    const int64_t length = spri_min(a->rows, a->cols);
    spr_status status =
        spri_array_create(a->context, spr_vector_view(type, length, NULL), diagonal, error);
    if (status == SPR_OK)
        status = spri_take_diagonal(
            a->context, length,
            (spri_take_diagonal_args){spri_arrays_of(&csr), type, (*diagonal)->buffer.data}, error);
    spr_matrix_free(a);
    return spri_array_finish(status, diagonal);
}

static spr_status create_values(const spr_matrix *pattern, bool is_single, bool is_complex,
                                spr_matrix **result, spr_error *error) {
    spr_matrix like = spri_pattern_of(pattern);
    like.type = is_complex ? (is_single ? SPR_COMPLEX_F32 : SPR_COMPLEX_F64)
                           : (is_single ? SPR_F32 : SPR_F64);
    return spri_matrix_create(&like, result, error);
}

static spr_status check_fit(const spr_matrix *result, int64_t failed, spr_error *error) {
    if (failed < 0)
        return SPR_OK;
    int64_t row, col;
    SPRI_TRY(spri_locate_entry(result, failed, &row, &col, error));
    return SPRI_FAIL(error, SPR_ERROR_RANGE,
                     "entry (%" PRId64 ", %" PRId64
                     ") of the result, counting from 0, overflows %s",
                     row, col, spr_type_name(result->type));
}

static spr_status scale(const spr_matrix *a, const spr_array *rows, const spr_array *cols,
                        spr_matrix **result, spr_error *error) {
    spri_scale_entries_args arguments = {
        spri_arrays_of(a), rows ? rows->type : SPR_PATTERN, rows ? rows->buffer.data : NULL,
        cols ? cols->type : SPR_PATTERN, .col_factors = cols ? cols->buffer.data : NULL};
    SPRI_TRY(create_values(a, spri_is_single(a->type),
                           spri_is_complex(a->type) || spri_is_complex(arguments.row_type) ||
                               spri_is_complex(arguments.col_type),
                           result, error));
    arguments.result = spri_arrays_of(*result);
    spri_totals totals;
    SPRI_TRY(spri_scale_entries(a, arguments, &totals, error));
    return check_fit(*result, spri_first(&totals, 0), error);
}

spr_status spr_matrix_scale(const spr_matrix *matrix, const spr_array *rows, const spr_array *cols,
                            const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    spr_matrix *a;
    spr_array *left = NULL, *right = NULL;
    SPRI_TRY(spri_match_csr(matrix, policy, "scaling", &a, error));
    spr_status status =
        rows ? spri_vector_on(a->context, rows, "`rows`", a->rows, &left, error) : SPR_OK;
    if (status == SPR_OK && cols)
        status = spri_vector_on(a->context, cols, "`cols`", a->cols, &right, error);
    if (status == SPR_OK)
        status = scale(a, left, right, result, error);
    spr_array_free(right);
    spr_array_free(left);
    spr_matrix_free(a);
    return spri_matrix_finish(status, result);
}

static spr_status create_identity(const spr_matrix *a, spr_matrix **identity, spr_error *error) {
    const spri_format_kernels *kernels = spri_formats(a->context);
    spr_matrix like = spri_shape_of(a, SPR_CSR);
    like.type = SPR_PATTERN;
    like.nnz = a->rows;
    SPRI_TRY(spri_check_square(a, "adding the identity", error));
    SPRI_TRY(spri_matrix_create(&like, identity, error));
    SPRI_TRY(
        kernels->shift(a->context, spri_offsets(*identity), spri_no_map(), a->rows + 1, 0, error));
    return kernels->shift(a->context, spri_col_indices(*identity), spri_no_map(), a->rows, 0,
                          error);
}

/* Matrices that were assembled alike share their pattern, and then so does their sum. */
static spr_status unite(const spr_matrix *a, const spr_matrix *b, spr_matrix **pattern,
                        spr_error *error) {
    const spr_widths widths = (spr_widths)spri_max(a->widths, b->widths);
    if (a->widths == b->widths && spri_offsets(a).data == spri_offsets(b).data &&
        spri_col_indices(a).data == spri_col_indices(b).data)
        return spri_matrix_cast(a, SPR_PATTERN, widths, false, pattern, error);
    spr_matrix *first, *second = NULL;
    SPRI_TRY(spri_matrix_cast(a, SPR_PATTERN, widths, false, &first, error));
    spr_status status = spri_matrix_cast(b, SPR_PATTERN, widths, false, &second, error);
    if (status == SPR_OK)
        status = spri_formats(a->context)->unite(first, second, pattern, error);
    spr_matrix_free(second);
    spr_matrix_free(first);
    return status;
}

static spr_status add(const spr_matrix *a, spr_complex sigma, const spr_matrix *b, bool is_single,
                      spr_matrix **result, spr_error *error) {
    spr_matrix *pattern;
    SPRI_TRY(unite(a, b, &pattern, error));
    const spr_status status = create_values(
        pattern, is_single, spri_is_complex(a->type) || spri_is_complex(b->type) || sigma.imag != 0,
        result, error);
    spr_matrix_free(pattern);
    SPRI_TRY(status);
    spri_totals totals;
    SPRI_TRY(spri_add_entries(*result,
                              (spri_add_entries_args){spri_arrays_of(a), sigma, spri_arrays_of(b),
                                                      spri_arrays_of(*result)},
                              &totals, error));
    return check_fit(*result, spri_first(&totals, 0), error);
}

spr_status spr_matrix_add(const spr_matrix *a, spr_complex sigma, const spr_matrix *b,
                          const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(a, error);
    if (b && (a->rows != b->rows || a->cols != b->cols))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "A is %" PRId64 " x %" PRId64 ", but B is %" PRId64 " x %" PRId64, a->rows,
                         a->cols, b->rows, b->cols);
    spr_matrix *first, *second = NULL;
    SPRI_TRY(spri_match_csr(a, policy, "adding", &first, error));
    spr_status status = b ? spr_matrix_convert(b, SPR_CSR, first->context, policy, &second, error)
                          : create_identity(first, &second, error);
    if (status == SPR_OK)
        status = add(first, sigma, second,
                     spri_is_single(a->type) && (!b || spri_is_single(b->type)), result, error);
    spr_matrix_free(second);
    spr_matrix_free(first);
    return spri_matrix_finish(status, result);
}
