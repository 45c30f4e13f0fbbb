/* Triangles and submatrices. Both pick stretches of rows; columns are picked from the transpose. */
#include "spreorder/algebra.h"

#include "formats/array.h"
#include "formats/kernels.h"
#include "formats/layouts/plain.h"
#include "formats/loops/entries.h"
#include "formats/match.h"

static spri_picking whole_rows_of(const spr_matrix *a) {
    return (spri_picking){spri_arrays_of(a), a->rows, .lowest = -a->rows, .highest = a->cols};
}

static spr_status copy_picks(const spr_matrix *like, spri_picking picking, const char *unit,
                             spr_matrix **result, spr_error *error) {
    spri_totals totals;
    int64_t index;
    SPRI_TRY(spri_measure_picks(like->context, like->rows, picking, &totals, error));
    const int64_t at = spri_first(&totals, 0);
    if (at >= 0) {
        SPRI_TRY(spri_read_index(like->context, picking.picked, at, &index, error));
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "the list of %s has %" PRId64 " at position %" PRId64
                         ", outside the matrix's %" PRId64,
                         unit, index, at, picking.rows);
    }
    SPRI_TRY(spri_create_csr(like, picking.result.offsets.data, result, error));
    picking.result = spri_arrays_of(*result);
    return spri_copy_picks(*result, picking, error);
}

static spr_status pick(const spr_matrix *a, spri_picking picking, int64_t rows, const char *unit,
                       spr_matrix **result, spr_error *error) {
    spr_matrix like = spri_shape_of(a, SPR_CSR);
    like.rows = rows;
    spri_scratch scratch = spri_scratch_on(a->context, error);
    picking.starts = spri_scratch_take(&scratch, rows, sizeof *picking.starts);
    picking.result.offsets = spri_scratch_indices(&scratch, rows + 1, true);
    *result = NULL;
    if (scratch.status == SPR_OK)
        scratch.status = copy_picks(&like, picking, unit, result, error);
    return spri_matrix_finish(spri_scratch_release(&scratch), result);
}

spr_status spr_matrix_triangle(const spr_matrix *matrix, spr_triangle triangle, int64_t diagonal,
                               const spr_policy *policy, spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    if ((unsigned)triangle > SPR_UPPER)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%d is not a triangle", (int)triangle);
    spr_matrix *a;
    SPRI_TRY(spri_match_csr(matrix, policy, "taking a triangle", &a, error));
    spri_picking picking = whole_rows_of(a);
    *(triangle == SPR_LOWER ? &picking.highest : &picking.lowest) =
        spri_min(spri_max(diagonal, picking.lowest), picking.highest);
    const spr_status status = pick(a, picking, a->rows, "rows", result, error);
    spr_matrix_free(a);
    return status;
}

/* These two replace `*a`, with NULL if they fail. */
static spr_status keep_rows(spr_matrix **a, const spr_array *list, const char *unit,
                            spr_error *error) {
    spr_array *local = NULL;
    spr_matrix *kept = NULL;
    spr_status status =
        spri_vector_on((*a)->context, list, "a list of indices", list->rows, &local, error);
    if (status == SPR_OK) {
        spri_picking picking = whole_rows_of(*a);
        picking.picked = spri_indices_of(local->buffer.data, local->type == SPR_I64);
        status = pick(*a, picking, list->rows, unit, &kept, error);
    }
    spr_array_free(local);
    spr_matrix_free(*a);
    *a = kept;
    return status;
}

static spr_status transpose(spr_matrix **a, spr_error *error) {
    spr_matrix *transposed = NULL;
    const spr_status status = spri_formats((*a)->context)->transpose(*a, &transposed, error);
    spr_matrix_free(*a);
    *a = transposed;
    return status;
}

spr_status spr_matrix_submatrix(const spr_matrix *matrix, const spr_array *rows,
                                const spr_array *cols, const spr_policy *policy,
                                spr_matrix **result, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(result, error);
    SPRI_REQUIRE(matrix, error);
    if ((rows && !spri_is_integer(rows->type)) || (cols && !spri_is_integer(cols->type)))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the lists of rows and columns must be of i32 or i64");
    SPRI_TRY(spri_match_csr(matrix, policy, "taking a submatrix", result, error));
    if (rows)
        SPRI_TRY(keep_rows(result, rows, "rows", error));
    if (!cols)
        return SPR_OK;
    SPRI_TRY(transpose(result, error));
    SPRI_TRY(keep_rows(result, cols, "columns", error));
    return transpose(result, error);
}
