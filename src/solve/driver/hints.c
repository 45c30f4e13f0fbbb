#include "solve/driver/hints.h"

static spr_status keep(const spri_problem *problem, const spr_array **option, const char *name,
                       spr_array **copy, spr_error *error) {
    const spr_array_view given = spr_array_get_view(*option);
    if (spri_is_complex(given.type))
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH, "the %s must be real, not %s", name,
                         spr_type_name(given.type));
    SPRI_TRY(spr_array_create(
        problem->home.context,
        (spr_array_view){SPR_F64, SPR_ROW_MAJOR, given.rows, .cols = given.cols}, copy, error));
    SPRI_TRY(spr_array_assign(*option, *copy, error));
    *option = *copy;
    spri_totals totals;
    SPRI_TRY(spri_measure_vector(problem->home.context, given.rows * given.cols,
                                 (spri_measure_args){.vector = spri_vector_of(*copy)}, &totals,
                                 error));
    const int64_t bad = spri_first(&totals, SPRI_VECTOR_NOT_FINITE);
    if (bad >= 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "the %s hold NaN or an infinity in row %" PRId64 ", counting from 0", name,
                         bad / given.cols);
    return SPR_OK;
}

spr_status spri_keep_hints(spri_problem *problem, spr_error *error) {
    spr_solve_options *options = &problem->options;
    const int64_t rows = problem->home.view.rows;
    if (options->coordinates) {
        const spr_array_view given = spr_array_get_view(options->coordinates);
        const int64_t unknowns = given.rows > 0 ? rows / given.rows : 1;
        if (given.cols < 1 || given.cols > 3 || unknowns * given.rows != rows ||
            unknowns > SPR_MOST_NEAR_NULL)
            return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                             "the coordinates are %" PRId64 " x %" PRId64
                             ", but must have 1 to 3 columns, and a row for each node of "
                             "1 to %d of the matrix's %" PRId64 " rows",
                             given.rows, given.cols, SPR_MOST_NEAR_NULL, rows);
        problem->node_rows = (int)spri_max(unknowns, 1);
        SPRI_TRY(keep(problem, &options->coordinates, "coordinates", &problem->coordinates, error));
    }
    if (!options->near_null)
        return SPR_OK;
    const spr_array_view given = spr_array_get_view(options->near_null);
    if (given.rows != rows || given.cols < 1 || given.cols > SPR_MOST_NEAR_NULL)
        return SPRI_FAIL(error, SPR_ERROR_MISMATCH,
                         "the near-null vectors are %" PRId64 " x %" PRId64
                         ", but must have %" PRId64 " rows and 1 to %d columns",
                         given.rows, given.cols, rows, SPR_MOST_NEAR_NULL);
    return keep(problem, &options->near_null, "near-null vectors", &problem->near_null, error);
}

spr_status spri_settle_node_rows(spri_problem *problem, spr_error *error) {
    if (problem->node_rows > 0)
        return SPR_OK;
    enum { FEWEST_COUPLED_ENTRIES = 9 }; /* in a row, where nodes of two unknowns lie in a plane */
    const spr_matrix_view a = problem->home.view;
    int64_t size = spri_max(problem->reorder.block_size, 1);
    if (problem->reorder.block_size <= 0 && a.nnz > FEWEST_COUPLED_ENTRIES * a.rows)
        SPRI_TRY(spr_matrix_detect_block_size(problem->home.a, NULL, &size, error));
    problem->node_rows = size <= SPR_MOST_NEAR_NULL && a.rows % size == 0 ? (int)size : 1;
    return SPR_OK;
}
