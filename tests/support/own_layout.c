#include "support/own_layout.h"

#include "support/harness.h"

#include <stdio.h>

fault record_fault;

static const char TAG[] = "rec";

static void lengths(const spr_layout_view *shape, void *user, int64_t *of) {
    (void)user;
    const int64_t spare = shape->parameters[RECORD_SPARE];
    of[RECORD_VALUES] = spare < 0 ? -1 : shape->nnz + spare;
    of[RECORD_PAIRS] = 2 * of[RECORD_VALUES];
    of[RECORD_TAG] = sizeof TAG;
}

static spr_status check_tag(const spr_matrix *matrix, void *user, spr_error *failure) {
    (void)user;
    spr_layout_view view = SPR_LAYOUT_VIEW_INIT;
    spr_matrix_get_layout_view(matrix, &view, NULL);
    if (IS_REAL_GPU(spr_matrix_context(matrix)) || !strcmp(view.buffers[RECORD_TAG], TAG))
        return SPR_OK;
    snprintf(failure->message, sizeof failure->message, "the tag is missing");
    return SPR_ERROR_DATA;
}

static void copy(void *to, int64_t to_at, const void *from, int64_t from_at, size_t size) {
    if (size > 0)
        memcpy((char *)to + (size_t)to_at * size, (const char *)from + (size_t)from_at * size,
               size);
}

static spr_status from_coo(const spr_matrix *from, spr_draft *to, void *user, spr_error *failure) {
    (void)user;
    const spr_matrix_view a = spr_matrix_get_view(from);
    const size_t index = a.widths == SPR_64_64 ? 8 : 4;
    const spr_status status = spr_draft_allocate(to, failure);
    if (status != SPR_OK)
        return status;
    for (int64_t k = 0; k < a.nnz; k++) {
        copy(to->buffers[RECORD_PAIRS], 2 * k, a.row_indices, k, index);
        copy(to->buffers[RECORD_PAIRS], 2 * k + 1, a.col_indices, k, index);
        copy(to->buffers[RECORD_VALUES], k, a.values, k, spr_type_size(a.type));
    }
    memcpy(to->buffers[RECORD_TAG], TAG, sizeof TAG);
    return SPR_OK;
}

static spr_status to_coo(const spr_matrix *from, spr_draft *to, void *user, spr_error *failure) {
    (void)user;
    spr_layout_view a = SPR_LAYOUT_VIEW_INIT;
    spr_matrix_get_layout_view(from, &a, NULL);
    const size_t index = a.widths == SPR_64_64 ? 8 : 4;
    if (record_fault == ALLOCATES_NOTHING)
        return SPR_OK;
    const spr_status status = spr_draft_allocate(to, failure);
    if (status != SPR_OK)
        return status;
    for (int64_t k = 0; k < a.nnz; k++) {
        const int64_t at = record_fault == WRITES_BACKWARDS ? a.nnz - 1 - k : k;
        copy(to->buffers[SPR_ROW_INDICES], at, a.buffers[RECORD_PAIRS], 2 * k, index);
        copy(to->buffers[SPR_COL_INDICES], at, a.buffers[RECORD_PAIRS], 2 * k + 1, index);
        copy(to->buffers[SPR_VALUES], at, a.buffers[RECORD_VALUES], k, spr_type_size(a.type));
    }
    if (record_fault == WRITES_BAD_INDEX)
        copy(to->buffers[SPR_COL_INDICES], 1, &(int64_t){-7}, 0, index);
    to->nnz += record_fault == GROWS_UNALLOCATED;
    if (record_fault == SWAPS_BUFFER)
        to->buffers[SPR_VALUES] = (void *)a.buffers[RECORD_VALUES];
    if (record_fault == IS_CANCELLED)
        snprintf(failure->message, sizeof failure->message, "enough");
    return record_fault == GIVES_UP       ? SPR_ERROR_EXTERNAL
           : record_fault == IS_CANCELLED ? SPR_ERROR_CANCELLED
                                          : SPR_OK;
}

spr_layout record_layout(void) {
    static spr_layout layout;
    if (layout)
        return layout;
    char name[] = "records"; /* the library must copy it */
    const spr_layout_descriptor descriptor = {
        sizeof descriptor,
        name,
        .buffers = {[RECORD_VALUES] = {"values", SPR_ITEM_VALUE},
                    [RECORD_PAIRS] = {"pairs", SPR_ITEM_INDEX},
                    [RECORD_TAG] = {"tag", SPR_ITEM_BYTE}},
        .parameters = {"spare"},
        .setting_count = 1,
        .lengths = lengths,
        .check = check_tag,
        .is_exact = true,
        .holds_patterns = true};
    OK(spr_layout_register(&descriptor, &layout, &error));
    OK(spr_conversion_register(
        &(spr_conversion){sizeof(spr_conversion), SPR_COO, layout, SPR_CPU, 5, .convert = from_coo},
        &error));
    OK(spr_conversion_register(
        &(spr_conversion){sizeof(spr_conversion), layout, SPR_COO, SPR_CPU, 5, .convert = to_coo},
        &error));
    return layout;
}
