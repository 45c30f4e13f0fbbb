#include "io/entries.h"

#include "formats/host/host.h"
#include "io/symmetry.h"
#include "spreorder/convert.h"

enum { FIRST_CAPACITY = 1 << 10 };

spri_entries spri_entries_of(spr_context *context, spr_type type, bool indexed, bool wide) {
    return (spri_entries){.coo = {.context = context,
                                  .layout = indexed ? SPR_COO : SPR_DENSE,
                                  .widths = wide ? SPR_64_64 : SPR_64_32,
                                  .type = type}};
}

void spri_entries_release(spri_entries *entries) {
    spri_release_parts(&entries->coo);
    entries->capacity = entries->coo.nnz = 0;
}

/* Moves one array at a time, so that the peak is the list plus one array. */
static spr_status reallocate(spri_entries *entries, int64_t capacity, spr_widths widths,
                             spr_error *error) {
    spr_matrix *coo = &entries->coo;
    spr_matrix grown = *coo;
    grown.widths = widths;
    for (int part = 0; part < SPR_MAX_BUFFERS; part++) {
        const size_t old_size = spri_size_of_part(coo, part).item_size;
        const size_t size = spri_size_of_part(&grown, part).item_size;
        if (size == 0)
            continue;
        spri_buffer buffer;
        SPRI_TRY(spri_buffer_create(coo->context, capacity, size, &buffer, error));
        if (size != old_size)
            spri_host_shift(coo->context, spri_indices_of(buffer.data, true),
                            spri_indices_of(coo->parts[part].data, false), coo->nnz, 0, error);
        else if (coo->nnz > 0)
            memcpy(buffer.data, coo->parts[part].data, (size_t)coo->nnz * size);
        spri_buffer_release(&coo->parts[part]);
        coo->parts[part] = buffer;
    }
    coo->widths = widths;
    entries->capacity = capacity;
    return SPR_OK;
}

spr_status spri_entries_reserve(spri_entries *entries, int64_t count, spr_error *error) {
    if (count <= entries->capacity && entries->capacity > 0)
        return SPR_OK;
    int64_t capacity = spri_max(spri_max(count, 2 * entries->capacity), FIRST_CAPACITY);
    if (count <= entries->expected)
        capacity = spri_min(capacity, entries->expected);
    return reallocate(entries, capacity, entries->coo.widths, error);
}

/* Returns the union of the bits of the indices' sizes. One that stands for a name is negative. */
SPRI_VECTORISED static int64_t append_indices(spri_indices to, const int64_t *from, int64_t count,
                                              int64_t shift) {
    int64_t bits = 0;
    for (int64_t k = 0; k < count; k++) {
        spri_set(to, k, from[k] + shift);
        bits |= (from[k] + shift) ^ ((from[k] + shift) >> 63);
    }
    return bits;
}

spr_status spri_entries_append(spri_entries *entries, const spri_entries *more, int64_t row_shift,
                               spr_error *error) {
    spr_matrix *coo = &entries->coo;
    const int64_t count = more->coo.nnz;
    if (count == 0)
        return SPR_OK;
    SPRI_TRY(spri_entries_reserve(entries, coo->nnz + count, error));
    while (coo->layout == SPR_COO) {
        const int64_t bits = append_indices(spri_indices_from(spri_row_indices(coo), coo->nnz),
                                            spri_row_indices(&more->coo).data, count, row_shift) |
                             append_indices(spri_indices_from(spri_col_indices(coo), coo->nnz),
                                            spri_col_indices(&more->coo).data, count, 0);
        if (bits <= INT32_MAX || coo->widths == SPR_64_64)
            break;
        SPRI_TRY(reallocate(entries, entries->capacity, SPR_64_64, error));
    }
    const size_t size = spr_type_size(coo->type);
    if (size > 0)
        memcpy((char *)spri_values(coo) + (size_t)coo->nnz * size, spri_values(&more->coo),
               (size_t)count * size);
    coo->nnz += count;
    return SPR_OK;
}

spr_status spri_entries_from(const spr_matrix *matrix, spri_entries *entries, spr_error *error) {
    const spr_type type = spri_is_complex(matrix->type)  ? SPR_COMPLEX_F64
                          : spri_is_single(matrix->type) ? SPR_F64
                                                         : matrix->type;
    *entries = spri_entries_of(matrix->context, type, true, false);
    entries->coo.rows = matrix->rows;
    entries->coo.cols = matrix->cols;
    spr_matrix *wide;
    spr_matrix *coo;
    SPRI_TRY(spr_matrix_cast(matrix, type, SPR_64_64, &wide, error));
    spr_status status = spr_matrix_convert(wide, SPR_COO, matrix->context, NULL, &coo, error);
    spr_matrix_free(wide);
    if (status == SPR_OK)
        status = spri_entries_append(entries, &(spri_entries){.coo = *coo}, 0, error);
    spr_matrix_free(coo);
    return status;
}

/* A file may mix the triangles, but with both of a pair its meaning is unclear. */
static spr_status refuse_pairs(const spr_matrix *coo, spr_symmetry symmetry, spr_error *error) {
    const spr_matrix pattern = spri_pattern_of(coo);
    spr_matrix *csr;
    SPRI_TRY(spri_host_assemble(&pattern, &csr, error));
    spr_status status = SPR_OK;
    for (int64_t k = 0; k < coo->nnz && status == SPR_OK; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        if (row != col && spri_find_entry(csr, col, row) >= 0)
            status = SPRI_FAIL(
                error, SPR_ERROR_PARSE,
                "entry %" PRId64 ": this %s file lists both (%" PRId64 ",%" PRId64 ") and (%" PRId64
                ",%" PRId64 "); " SPRI_SET("symmetry", "general") " reads it as written",
                k + 1, spr_symmetry_name(symmetry), row + 1, col + 1, col + 1, row + 1);
    }
    spr_matrix_free(csr);
    return status;
}

/* Gives each entry off the diagonal its mirror. */
static spr_status add_mirror_entries(spri_entries *entries, spr_symmetry symmetry,
                                     spr_error *error) {
    const spr_matrix *coo = &entries->coo;
    const bool skew = symmetry == SPR_SKEW_SYMMETRIC;
    if (coo->rows != coo->cols)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a %s matrix cannot be %" PRId64 " x %" PRId64,
                         spr_symmetry_name(symmetry), coo->rows, coo->cols);
    if (skew && coo->type == SPR_PATTERN)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "a pattern cannot be skew-symmetric");
    const int64_t stored = coo->nnz;
    int64_t below = 0;
    int64_t above = 0;
    for (int64_t k = 0; k < stored; k++) {
        const int64_t distance =
            spri_get(spri_row_indices(coo), k) - spri_get(spri_col_indices(coo), k);
        if (skew && distance == 0 && !spri_is_zero(coo->type, spri_values(coo), k))
            return SPRI_FAIL(
                error, SPR_ERROR_PARSE,
                "entry %" PRId64 ": a skew-symmetric matrix has only zeros on its diagonal", k + 1);
        below += distance > 0;
        above += distance < 0;
    }
    if (below > 0 && above > 0)
        SPRI_TRY(refuse_pairs(coo, symmetry, error));
    entries->expected = stored + below + above;
    SPRI_TRY(spri_entries_reserve(entries, entries->expected, error));
    for (int64_t k = 0; k < stored; k++) {
        const int64_t row = spri_get(spri_row_indices(coo), k);
        const int64_t col = spri_get(spri_col_indices(coo), k);
        if (row == col)
            continue;
        spri_value value;
        SPRI_TRY(spri_mirror_value(coo->type, spri_values(coo), k, symmetry, &value, error));
        SPRI_TRY(spri_entries_push(entries, col, row, value, error));
    }
    return SPR_OK;
}

spr_status spri_entries_to_csr(spri_entries *entries, spr_symmetry symmetry, spr_matrix **csr,
                               spr_error *error) {
    spr_matrix *coo = &entries->coo;
    const spr_widths needed = spri_narrowest_widths(coo->rows, coo->cols, 0);
    SPRI_TRY(spri_entries_reserve(entries, coo->nnz, error));
    if (needed > coo->widths)
        SPRI_TRY(reallocate(entries, entries->capacity, needed, error));
    if (symmetry != SPR_GENERAL)
        SPRI_TRY(add_mirror_entries(entries, symmetry, error));
    spr_matrix view = *coo;
    if (view.widths != SPR_64_64)
        view.widths = spri_narrowest_widths(view.rows, view.cols, view.nnz);
    return spri_host_assemble(&view, csr, error);
}

spr_status spri_entries_to_array(spri_entries *entries, spr_storage storage, int64_t rows,
                                 int64_t cols, spr_array **array, spr_error *error) {
    const spr_matrix *list = &entries->coo;
    SPRI_TRY(spri_entries_reserve(entries, list->nnz, error));
    const spr_array_view view = {list->type, storage, rows, cols, 0, spri_values(list)};
    SPRI_TRY(spr_array_borrow_writable(list->context, view, array, error));
    (*array)->buffer = spri_buffer_share(list->parts[SPR_VALUES]);
    return SPR_OK;
}
