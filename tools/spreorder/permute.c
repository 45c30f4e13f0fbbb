#include "commands.h"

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

static spr_status read_ordering(job *run) {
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
        status = spr_ordering_import(run->context, view, &run->results.ordering, run->error);
    spr_array_free(col_map);
    spr_array_free(row_map);
    return status;
}

static spr_array_view transposed(spr_array_view view) {
    const spr_storage other = view.storage == SPR_ROW_MAJOR ? SPR_COLUMN_MAJOR : SPR_ROW_MAJOR;
    return (spr_array_view){view.type, other, view.cols, view.rows, view.leading_dimension,
                            view.data};
}

/* An array's columns move as the rows of its transpose. */
static spr_status permute_dense(job *run) {
    const spr_ordering *ordering = run->results.ordering;
    spr_array *by_rows = NULL;
    spr_array *flipped = NULL;
    spr_array *by_both = NULL;
    spr_array *result = NULL;
    spr_status status = spr_array_permute(run->array, ordering, SPR_ROWS, &by_rows, run->error);
    if (status == SPR_OK)
        status = spr_array_borrow(run->cpu, transposed(spr_array_get_view(by_rows)), &flipped,
                                  run->error);
    if (status == SPR_OK)
        status = spr_array_permute(flipped, ordering, SPR_COLUMNS, &by_both, run->error);
    if (status == SPR_OK)
        status = spr_array_borrow(run->cpu, transposed(spr_array_get_view(by_both)), &result,
                                  run->error);
    if (status == SPR_OK)
        status = job_write_array(run, result, run->settings.output);
    spr_array_free(result);
    spr_array_free(by_both);
    spr_array_free(flipped);
    spr_array_free(by_rows);
    return status;
}

static spr_status permute(job *run) {
    const settings *chosen = &run->settings;
    if (!chosen->output || (!chosen->permutation && !chosen->column_permutation))
        return FAIL(run->error, SPR_ERROR_ARGUMENT, "permute needs --perm and -o");
    TRY(job_choose_device(run, false));
    TRY(job_read_either(run, chosen->operands[0]));
    TRY(read_ordering(run));
    if (run->array) {
        TRY(permute_dense(run));
    } else {
        TRY(job_transfer(run));
        TRY(job_permute(run));
        TRY(job_write_permuted(run));
    }
    job_report_shape(run, run->matrix);
    job_report_seconds(run);
    return SPR_OK;
}

const command permute_command = {
    .name = "permute",
    .usage = "A --perm P [--inverse] -o OUT",
    .summary = "Applies or undoes a saved permutation, on a matrix or a vector",
    .example = "y.txt --perm rcm.txt --inverse -o y-original.txt",
    .operands = 1,
    .flag_sets = FLAGS_READ | FLAGS_WRITE | FLAGS_OUTPUT | FLAGS_PERMUTATION | FLAGS_SIDE |
                 FLAGS_INVERSE | FLAGS_REPEAT,
    .run = permute};
