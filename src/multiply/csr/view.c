/* A product straight from the caller's arrays, which are checked as they are read. */
#include "formats/array.h"
#include "formats/host/host.h"
#include "formats/import.h"
#include "formats/layouts/plain.h"
#include "multiply/csr/host.h"
#include "multiply/host_operands.h"

/* The indices of so many entries are still in the cache after their check. */
enum { CHECKED_ENTRIES = 1 << 15 };

static spr_status check_array(const spr_array *array, const char *name, spr_type type, int64_t rows,
                              int64_t cols, spr_error *error) {
    if (!spri_is_host(array->context) || !spri_is_packed_by_row(array))
        return SPRI_FAIL(
            error, SPR_ERROR_MISMATCH,
            "%s must be on the CPU, packed, stored by row, and aligned to a whole value", name);
    if (array->type != type || array->rows != rows || array->cols != cols)
        return SPRI_FAIL(
            error, SPR_ERROR_MISMATCH,
            "%s is %" PRId64 " x %" PRId64 " of %s, not %" PRId64 " x %" PRId64 " of %s", name,
            array->rows, array->cols, spr_type_name(array->type), rows, cols, spr_type_name(type));
    return SPR_OK;
}

#define DEFINE_CHECKS(bits)                                                                        \
    SPRI_VECTORISED static bool rise_##bits(const int##bits##_t *at, spri_range among) {           \
        int falls = 0;                                                                             \
        for (int64_t i = among.begin; i < among.end; i++)                                          \
            falls |= at[i + 1] < at[i];                                                            \
        return !falls;                                                                             \
    }                                                                                              \
    SPRI_VECTORISED static bool are_below_##bits(const uint##bits##_t *at, spri_range among,       \
                                                 uint##bits##_t limit) {                           \
        int exceeds = 0;                                                                           \
        for (int64_t i = among.begin; i < among.end; i++)                                          \
            exceeds |= at[i] >= limit;                                                             \
        return !exceeds;                                                                           \
    }
DEFINE_CHECKS(32)
DEFINE_CHECKS(64)

static bool has_valid_offsets(const spr_matrix *a) {
    const spri_indices offsets = spri_offsets(a);
    const spri_range rows = {0, a->rows};
    return spri_get(offsets, 0) == 0 && spri_get(offsets, a->rows) == a->nnz &&
           (offsets.wide ? rise_64(offsets.data, rows) : rise_32(offsets.data, rows));
}

typedef struct job {
    const spr_matrix *a;
    const spri_product *product;
    int parts;
    _Atomic bool has_failed;
} job;

static void gather_part(void *user, int part) {
    job *self = user;
    const spr_matrix *a = self->a;
    const spri_indices offsets = spri_offsets(a), cols = spri_col_indices(a);
    const spri_range rows = spri_balanced_rows(offsets, a->rows, part, self->parts);
    const spri_range entries = {spri_get(offsets, rows.begin), spri_get(offsets, rows.end)};
    if (cols.wide ? are_below_64(cols.data, entries, (uint64_t)a->cols)
                  : are_below_32(cols.data, entries, (uint32_t)a->cols))
        spri_multiply_rows(a, self->product, rows, spri_widest_vector());
    else
        self->has_failed = true;
}

/* Fails as spri_scatter_rows does. */
static spr_status gather_rows(const spr_matrix *a, const spri_product *product) {
    const int threads = spri_threads_for_view(a, product->y.cols);
    job self = {a, product, (int)(a->nnz / CHECKED_ENTRIES) + threads, false};
    spri_run_parts_aside(threads, self.parts, gather_part, &self);
    return self.has_failed ? SPR_ERROR_DATA : SPR_OK;
}

spr_status spr_multiply_view(spr_matrix_view matrix, const spr_array *x, spr_array *y,
                             spr_error *error) {
    SPRI_REQUIRE(x, error);
    SPRI_REQUIRE(y, error);
    if ((matrix.layout != SPR_CSR && matrix.layout != SPR_CSC) || !spri_is_floating(matrix.type))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "the view must be a CSR or a CSC of floating-point values, not %s of %s",
                         spr_layout_name(matrix.layout), spr_type_name(matrix.type));
    SPRI_TRY(check_array(x, "x", matrix.type, matrix.cols, x->cols, error));
    SPRI_TRY(check_array(y, "y", matrix.type, matrix.rows, x->cols, error));
    if (!y->writable || spri_arrays_overlap(x, y))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "y must be writable, and must not overlap x");
    spr_matrix given;
    SPRI_TRY(spri_view_unchecked(y->context, matrix, &given, error));
    if (y->rows * y->cols == 0)
        return SPR_OK;
    const spr_matrix a = spri_as_csr(&given);
    const spri_product product = {.alpha = {1, 0},
                                  .x = x->buffer.data,
                                  .y = spri_row_major(y->buffer.data, y->rows, y->cols),
                                  .type = a.type,
                                  .values = {spri_values(&a), a.type, 1, NULL}};
    const spr_status status = !has_valid_offsets(&a)     ? SPR_ERROR_DATA
                              : matrix.layout == SPR_CSR ? gather_rows(&a, &product)
                                                         : spri_scatter_rows(&a, &product, error);
    if (status == SPR_ERROR_DATA)
        spri_check_indices(&given, 0, &(bool){false}, error);
    return status;
}
