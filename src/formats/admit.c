/* The checks that arrays from outside must pass: an import's, or those of a caller's conversion. */
#include "formats/layout.h"

#include <stdio.h>

static spr_status fail_parameters(const spr_matrix *a, spr_error *error) {
    const spr_layout_descriptor *descriptor = spri_describe(a->layout);
    char list[SPR_MAX_PARAMETERS * 64] = "";
    for (int i = 0; i < SPR_MAX_PARAMETERS; i++)
        if (descriptor->parameters[i])
            snprintf(list + strlen(list), sizeof list - strlen(list), ", %s = %" PRId64,
                     descriptor->parameters[i], a->parameters[i]);
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                     "a matrix in %s cannot be %" PRId64 " x %" PRId64 "%s", descriptor->name,
                     a->rows, a->cols, list);
}

spr_status spri_check_shape(const spr_matrix *a, spr_error *error) {
    const int64_t most = INT64_MAX / 64;
    SPRI_TRY(spri_check_layout(a->layout, error));
    SPRI_TRY(spri_check_matrix_type(a->type, error));
    if (spri_min(a->rows, spri_min(a->cols, a->nnz)) < 0 ||
        spri_max(a->rows, spri_max(a->cols, a->nnz)) > most)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a matrix cannot be %" PRId64 " x %" PRId64 " with %" PRId64 " entries",
                         a->rows, a->cols, a->nnz);
    if (a->layout == SPR_DENSE &&
        (a->type == SPR_PATTERN || spri_length_times(a->rows, a->cols) != a->nnz))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a dense matrix needs values, and nnz = rows * cols");
    if (a->type == SPR_PATTERN && !spri_describe(a->layout)->holds_patterns)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "a matrix in %s needs values",
                         spr_layout_name(a->layout));
    for (int part = 0; part < SPR_MAX_BUFFERS; part++)
        if ((uint64_t)spri_size_of_part(a, part).count > (uint64_t)most + 1)
            return fail_parameters(a, error);
    return spri_check_widths(a, error);
}

static spr_status admit_own(const spr_matrix *a, spr_matrix **matrix, spr_error *error) {
    const spr_layout_descriptor *descriptor = spri_describe(a->layout);
    SPRI_TRY(spri_matrix_create(a, matrix, error));
    spr_error cause = {.message = "its check gave no reason"};
    const spr_status status = descriptor->check(*matrix, descriptor->user, &cause);
    if (status != SPR_OK)
        spri_error_set(error, status, "not a valid %s: %.900s", descriptor->name, cause.message);
    return spri_matrix_finish(status, matrix);
}

spr_status spri_matrix_admit(const spr_matrix *a, int index_base, spr_matrix **matrix,
                             spr_error *error) {
    const spri_layout *layout = spri_find_layout(a->layout);
    if (layout->admit)
        return layout->admit(a, index_base, matrix, error);
    return layout->descriptor.check ? admit_own(a, matrix, error)
                                    : spri_matrix_create(a, matrix, error);
}
