/* Permutation files. */
#include "job.h"

#include <inttypes.h>

/* Reads the permutation of one side, and checks it there so that a message can name the file. */
static spr_status read_map(job *run, const char *path, int64_t length, const char *unit,
                           spr_array **map) {
    TRY(job_read_array(run, path, SPR_I64, map));
    const spr_array_view view = spr_array_get_view(*map);
    if (view.rows * view.cols != length || (view.rows > 1 && view.cols > 1))
        return FAIL(run->error, SPR_ERROR_MISMATCH,
                    "%s: the permutation has length %" PRId64 ", but %s has %" PRId64 " %s", path,
                    view.rows * view.cols, run->settings.operands[0], length, unit);
    spr_ordering *checked;
    spr_error cause;
    const spr_status status = spr_ordering_import(
        run->cpu, (spr_ordering_view){SPR_NEW_OF_OLD, SPR_I64, length, 0, view.data, NULL},
        &checked, &cause);
    spr_ordering_free(checked);
    if (status != SPR_OK)
        return FAIL(run->error, status, "%s: %s (both count from 0)", path, cause.message);
    return SPR_OK;
}

spr_status job_read_ordering(job *run) {
    const settings *chosen = &run->settings;
    const spr_matrix_view a = spr_matrix_get_view(run->matrix);
    /* A vector has one side to permute, whichever way it lies. */
    const bool is_row_vector = a.rows == 1 && a.cols > 1 && chosen->reorder.side == SPR_BOTH_SIDES;
    const bool on_columns =
        chosen->reorder.side == SPR_COLUMNS || (is_row_vector && !chosen->column_permutation);
    const char *row_path = on_columns ? NULL : chosen->permutation;
    const char *col_path = chosen->reorder.side == SPR_ROWS ? NULL
                           : chosen->column_permutation     ? chosen->column_permutation
                           : on_columns                     ? chosen->permutation
                                                            : NULL;
    if (!row_path && !col_path)
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "--side leaves no permutation to apply");
    spr_array *row_map = NULL;
    spr_array *col_map = NULL;
    spr_status status = row_path ? read_map(run, row_path, a.rows, "rows", &row_map) : SPR_OK;
    if (status == SPR_OK && col_path)
        status = read_map(run, col_path, a.cols, "columns", &col_map);
    const bool alike = !col_path && a.rows == a.cols && chosen->reorder.side == SPR_BOTH_SIDES;
    const spr_ordering_view view = {chosen->inverse ? SPR_OLD_OF_NEW : SPR_NEW_OF_OLD,
                                    SPR_I64,
                                    a.rows,
                                    a.cols,
                                    spr_array_get_view(row_map).data,
                                    spr_array_get_view(alike ? row_map : col_map).data};
    if (status == SPR_OK)
        status = spr_ordering_import(run->cpu, view, &run->given, run->error);
    spr_array_free(col_map);
    spr_array_free(row_map);
    return status;
}

spr_status job_write_permutation(job *run, bool of_columns, const char *path) {
    const spr_ordering *ordering = run->results.ordering;
    const spr_ordering_view view = spr_ordering_get_view(ordering, SPR_NEW_OF_OLD);
    spr_array *map;
    TRY(spr_array_borrow(spr_ordering_context(ordering),
                         of_columns ? spr_vector_view(view.type, view.cols, view.col_map)
                                    : spr_vector_view(view.type, view.rows, view.row_map),
                         &map, run->error));
    const spr_status status = job_write_list(run, map, path);
    spr_array_free(map);
    return status;
}
