/* How a caller's arrays become a matrix: checked where they live, and sorted if need be. */
#include "formats/edges.h"
#include "formats/kernels.h"

static const char *const PART_NAMES[SPRI_PART_COUNT] = {"offsets", "row_indices", "col_indices",
                                                        "values"};

static spr_status check_shape(const spr_matrix *a, spr_error *error) {
    SPRI_TRY(spri_check_layout(a->layout, error));
    SPRI_TRY(spri_check_matrix_type(a->type, error));
    if (spri_min(a->rows, spri_min(a->cols, a->nnz)) < 0 ||
        spri_max(a->rows, spri_max(a->cols, a->nnz)) > INT64_MAX / 64)
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a matrix cannot be %" PRId64 " x %" PRId64 " with %" PRId64 " entries",
                         a->rows, a->cols, a->nnz);
    int64_t cells;
    if (a->layout == SPR_DENSE &&
        (a->type == SPR_PATTERN || __builtin_mul_overflow(a->rows, a->cols, &cells) ||
         cells != a->nnz))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "a dense matrix needs values, and nnz = rows * cols");
    return spri_check_widths(a, error);
}

/* A view of the caller's arrays. Those with no items are left out, so they may be NULL. */
static spr_status describe(spr_context *context, spr_matrix_view view, spr_matrix *a,
                           spr_error *error) {
    *a = (spr_matrix){spri_context_or_default(context),
                      view.layout,
                      view.widths,
                      view.type,
                      view.rows,
                      view.cols,
                      view.nnz,
                      {{0}}};
    if (a->layout == SPR_DENSE && a->widths == SPR_WIDTHS_AUTO)
        a->widths = spri_narrowest_widths(a->rows, a->cols, a->nnz);
    SPRI_TRY(check_shape(a, error));
    const void *given[] = {view.offsets, view.row_indices, view.col_indices, view.values};
    for (int part = 0; part < SPRI_PART_COUNT; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0 && size.count > 0 && !given[part])
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "this %s matrix needs `%s`, which is NULL",
                             spr_layout_name(a->layout), PART_NAMES[part]);
        if (size.item_size > 0)
            a->parts[part].data = (void *)given[part];
    }
    return SPR_OK;
}

static spr_status fail_offset(const spr_matrix *csr, int64_t at, spr_error *error) {
    int64_t value;
    int64_t before = 0;
    SPRI_TRY(spri_read_index(csr->context, spri_offsets(csr), at, &value, error));
    if (at > 0)
        SPRI_TRY(spri_read_index(csr->context, spri_offsets(csr), at - 1, &before, error));
    if (at == 0 && value != 0)
        return SPRI_FAIL(error, SPR_ERROR_DATA, "offsets[0] is %" PRId64 ", not 0", value);
    if (value < before)
        return SPRI_FAIL(error, SPR_ERROR_DATA,
                         "offsets[%" PRId64 "] falls to %" PRId64 " from %" PRId64, at, value,
                         before);
    return SPRI_FAIL(error, SPR_ERROR_DATA,
                     "offsets[%" PRId64 "] is %" PRId64 ", but nnz is %" PRId64, at, value,
                     csr->nnz);
}

static spr_status fail_index(const spr_matrix *a, int part, int64_t at, spr_error *error) {
    const bool is_row = part == SPRI_ROW_INDICES;
    int64_t value;
    SPRI_TRY(spri_read_index(a->context, is_row ? spri_row_indices(a) : spri_col_indices(a), at,
                             &value, error));
    return SPRI_FAIL(error, SPR_ERROR_DATA,
                     "%s[%" PRId64 "] is %" PRId64 ", outside the matrix's %" PRId64 " %s",
                     PART_NAMES[part], at, value, is_row ? a->rows : a->cols,
                     is_row ? "rows" : "columns");
}

spr_status spri_matrix_admit(const spr_matrix *a, spr_matrix **matrix, spr_error *error) {
    if (a->layout == SPR_DENSE)
        return spri_matrix_create(a, matrix, error);
    const bool flip = a->layout == SPR_CSC;
    const spr_matrix by_row = spri_as_csr(a);
    spri_inspection found;
    SPRI_TRY(spri_formats(a->context)->inspect(&by_row, &found, error));
    if (found.bad_offset >= 0)
        return fail_offset(&by_row, found.bad_offset, error);
    if (found.bad_row_index >= 0)
        return fail_index(a, SPRI_ROW_INDICES, found.bad_row_index, error);
    if (found.bad_col_index >= 0)
        return fail_index(a, flip ? SPRI_ROW_INDICES : SPRI_COL_INDICES, found.bad_col_index,
                          error);
    return found.sorted ? spri_matrix_create(a, matrix, error)
                        : spri_sort_entries(a, matrix, error);
}

static spr_status check_pointers(const spr_matrix *a, spr_error *error) {
    for (int part = 0; part < SPRI_PART_COUNT; part++) {
        const spri_part_size size = spri_size_of_part(a, part);
        if (size.item_size > 0 && size.count > 0)
            SPRI_TRY(spri_check_pointer(a->context, a->parts[part].data,
                                        part == SPRI_VALUES   ? a->type
                                        : size.item_size == 8 ? SPR_I64
                                                              : SPR_I32,
                                        PART_NAMES[part], error));
    }
    if (!spri_is_host(a->context) && spri_is_complex(a->type) &&
        (uintptr_t)spri_values(a) & (spr_type_size(a->type) - 1))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "complex `values` on a GPU must be aligned to %zu bytes",
                         spr_type_size(a->type));
    return SPR_OK;
}

spr_status spr_matrix_import(spr_context *context, spr_matrix_view view, spr_matrix **matrix,
                             spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    spr_matrix a;
    SPRI_TRY(describe(context, view, &a, error));
    spr_status status = SPR_OK;
    for (int part = 0; part < SPRI_PART_COUNT && status == SPR_OK; part++) {
        const spri_part_size size = spri_size_of_part(&a, part);
        if (size.item_size > 0)
            status = spri_buffer_import(a.context, a.parts[part].data, size.count, size.item_size,
                                        &a.parts[part], error);
    }
    if (status == SPR_OK)
        status = spri_matrix_admit(&a, matrix, error);
    spri_release_parts(&a);
    return status;
}

spr_status spr_matrix_borrow(spr_context *context, spr_matrix_view view, spr_matrix **matrix,
                             spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    spr_matrix a;
    SPRI_TRY(describe(context, view, &a, error));
    SPRI_TRY(check_pointers(&a, error));
    return spri_matrix_admit(&a, matrix, error);
}

/* One array may serve as two parts (a diagonal's rows and columns), and has one owner. */
static spr_status own_part(spr_matrix *a, int part, spr_error *error) {
    for (int earlier = 0; earlier < part; earlier++) {
        if (a->parts[earlier].data == a->parts[part].data) {
            a->parts[part] = spri_buffer_share(a->parts[earlier]);
            return SPR_OK;
        }
    }
    return spri_buffer_own(a->context, &a->parts[part], error);
}

spr_status spr_matrix_adopt(spr_context *context, spr_matrix_view view, spr_release_fn release,
                            void *user, spr_matrix **matrix, spr_error *error) {
    SPRI_REQUIRE_OUTPUT(matrix, error);
    spr_matrix a;
    SPRI_TRY(describe(context, view, &a, error));
    SPRI_TRY(check_pointers(&a, error));
    spr_status status = SPR_OK;
    for (int part = 0; part < SPRI_PART_COUNT && status == SPR_OK; part++)
        if (a.parts[part].data)
            status = own_part(&a, part, error);
    if (status == SPR_OK)
        status = spri_matrix_admit(&a, matrix, error);
    for (int part = 0; part < SPRI_PART_COUNT && status == SPR_OK; part++)
        if (a.parts[part].owner)
            spri_buffer_arm(a.parts[part], release, user);
    spri_release_parts(&a);
    return status;
}
