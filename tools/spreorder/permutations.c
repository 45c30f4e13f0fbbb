/* Permutation files. */
#include "job.h"

#include <inttypes.h>

/* Counts the map from 0, and checks it here so that a message can name the file. */
static spr_status rebase(job *run, const char *path, int64_t *map, int64_t length) {
    const int base = run->settings.permutation_base;
    int64_t least = INT64_MAX;
    int64_t most = -1;
    for (int64_t i = 0; i < length; i++) {
        least = map[i] < least ? map[i] : least;
        most = map[i] > most ? map[i] : most;
    }
    if (least == 1 - base && most == length - base)
        return FAIL(run->error, SPR_ERROR_DATA,
                    "%s: its numbers run from %" PRId64 " to %" PRId64 "; give --perm-base %d%s",
                    path, least, most, 1 - base,
                    base == 0 && !is_given(&run->settings, "perm-direction")
                        ? ", and for a p as in MATLAB's A(p,p) also --perm-direction old-of-new"
                        : "");
    for (int64_t i = 0; i < length; i++)
        map[i] -= map[i] > INT64_MIN ? base : 0;
    spr_ordering *checked;
    spr_error cause;
    const spr_status status = spr_ordering_import(
        run->cpu, (spr_ordering_view){SPR_NEW_OF_OLD, SPR_I64, length, 0, map, NULL}, &checked,
        &cause);
    spr_ordering_free(checked);
    if (status != SPR_OK)
        return FAIL(run->error, status, "%s: %s (both count from 0%s)", path, cause.message,
                    base ? ", so the file has one more" : "");
    return SPR_OK;
}

static spr_direction direction_of(const settings *chosen) {
    return (chosen->permutation_direction != 0) != chosen->inverse ? SPR_OLD_OF_NEW
                                                                   : SPR_NEW_OF_OLD;
}

static spr_status read_map(job *run, const char *path, int64_t length, const char *unit,
                           spr_array **map) {
    TRY(job_read_array(run, path, SPR_I64, map));
    const spr_array_view view = spr_array_get_view(*map);
    if (view.rows * view.cols != length || (view.rows > 1 && view.cols > 1))
        return FAIL(run->error, SPR_ERROR_MISMATCH,
                    "%s: the permutation has length %" PRId64 ", but %s has %" PRId64 " %s", path,
                    view.rows * view.cols, run->path, length, unit);
    return rebase(run, path, spr_array_data(*map), length);
}

spr_status job_read_ordering(job *run) {
    const settings *chosen = &run->settings;
    if (!has_permutation(chosen))
        return SPR_OK;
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
    if (chosen->permutation && chosen->column_permutation && chosen->reorder.side != SPR_BOTH_SIDES)
        return FAIL(run->error, SPR_ERROR_ARGUMENT,
                    "--side leaves one of the two permutations unused");
    spr_array *row_map = NULL;
    spr_array *col_map = NULL;
    spr_status status = row_path ? read_map(run, row_path, a.rows, "rows", &row_map) : SPR_OK;
    if (status == SPR_OK && col_path)
        status = read_map(run, col_path, a.cols, "columns", &col_map);
    const bool alike = !col_path && a.rows == a.cols && chosen->reorder.side == SPR_BOTH_SIDES;
    const spr_ordering_view view = {direction_of(chosen),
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
    const spr_direction direction = direction_of(&run->settings);
    const spr_ordering_view view = spr_ordering_get_view(run->results.ordering, direction);
    const int64_t length = of_columns ? view.cols : view.rows;
    spr_array *wide;
    spr_array *map = NULL;
    TRY(spr_array_create(run->cpu, spr_vector_view(SPR_I64, length, NULL), &wide, run->error));
    int64_t *numbers = spr_array_data(wide);
    spr_status status =
        spr_ordering_export(run->results.ordering, of_columns ? SPR_COLUMNS : SPR_ROWS, direction,
                            numbers, length, run->error);
    for (int64_t i = 0; i < length; i++)
        numbers[i] += run->settings.permutation_base;
    if (status == SPR_OK)
        status = spr_array_cast(wide, view.type, &map, run->error);
    if (status == SPR_OK)
        status = job_write_list(run, map, path);
    spr_array_free(map);
    spr_array_free(wide);
    return status;
}
