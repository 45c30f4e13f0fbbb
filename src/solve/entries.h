/* How loops read a matrix and vectors of any type. They compute in double precision. */
#ifndef SPRI_SOLVE_ENTRIES_H
#define SPRI_SOLVE_ENTRIES_H

#include "core/loop.h"
#include "formats/scalar.h"
#include "spreorder/spreorder.h"

SPRI_PORTABLE spri_indices spri_offsets_in(const spr_matrix_view *a) {
    return spri_indices_of((void *)a->offsets, a->widths != SPR_32_32);
}

SPRI_PORTABLE spri_indices spri_columns_in(const spr_matrix_view *a) {
    return spri_indices_of((void *)a->col_indices, a->widths == SPR_64_64);
}

SPRI_PORTABLE spri_range spri_entries_of_row(const spr_matrix_view *a, int64_t row) {
    const spri_range entries = {spri_get(spri_offsets_in(a), row),
                                spri_get(spri_offsets_in(a), row + 1)};
    return entries;
}

SPRI_PORTABLE int64_t spri_column_at(const spr_matrix_view *a, int64_t k) {
    return spri_get(spri_columns_in(a), k);
}

SPRI_PORTABLE spr_complex spri_value_at(const spr_matrix_view *a, int64_t k) {
    return spri_load_value(a->type, a->values, k);
}

SPRI_PORTABLE spr_complex spri_complex_of(double real, double imag) {
    const spr_complex value = {real, imag};
    return value;
}

SPRI_PORTABLE spr_complex spri_entry_at(const spr_matrix_view *a, int64_t row, int64_t col) {
    const spri_range entries = spri_entries_of_row(a, row);
    const int64_t at = spri_find(spri_columns_in(a), entries.begin, entries.end, col);
    return at >= 0 ? spri_value_at(a, at) : spri_complex_of(0, 0);
}

/* Unlike fmax, this compiles to one instruction on the host. */
SPRI_PORTABLE double spri_larger(double a, double b) {
    return a > b ? a : b;
}

/* Within a factor of the square root of 2, which is all that its users need. It cannot overflow. */
SPRI_PORTABLE double spri_magnitude(spr_complex value) {
    return spri_larger(fabs(value.real), fabs(value.imag));
}

SPRI_PORTABLE double spri_squared_modulus(spr_complex value) {
    return value.real * value.real + value.imag * value.imag;
}

SPRI_PORTABLE double spri_largest_in_row(const spr_matrix_view *a, int64_t row) {
    double largest = 0;
    for (spri_range k = spri_entries_of_row(a, row); k.begin < k.end; k.begin++)
        largest = spri_larger(spri_magnitude(spri_value_at(a, k.begin)), largest);
    return largest;
}

/* The diagonal entry, or the size of the row where that entry is too small to divide by. */
SPRI_PORTABLE spr_complex spri_safe_diagonal(const spr_matrix_view *a, int64_t row) {
    const double negligible = 1e-6; /* below any that a scaled definite matrix has */
    const spr_complex diagonal = spri_entry_at(a, row, row);
    const double largest = spri_largest_in_row(a, row);
    return spri_magnitude(diagonal) > negligible * largest
               ? diagonal
               : spri_complex_of(largest > 0 ? largest : 1, 0);
}

/* A number in [-1.5, -0.5] or [0.5, 1.5] that looks random. */
SPRI_PORTABLE double spri_scattered(int64_t i, int seed) {
    const uint64_t bits = spri_mix(spri_mix((uint64_t)i + 1) + (uint64_t)seed);
    const double size = 0.5 + (double)(bits >> 11) * 0x1p-53;
    return bits & 1 ? -size : size;
}

typedef struct spri_vector {
    spr_type type;
    void *data;
    int64_t stride;
} spri_vector;

SPRI_PORTABLE spr_complex spri_read(spri_vector vector, int64_t i) {
    return spri_load_value(vector.type, vector.data, i * vector.stride);
}

SPRI_PORTABLE void spri_write(spri_vector vector, int64_t i, spr_complex value) {
    spri_store_value(vector.type, vector.data, i * vector.stride, value);
}

static inline spri_vector spri_vector_of(const spr_array *array) {
    const spr_array_view view = spr_array_get_view(array);
    const spri_vector vector = {view.type, (void *)view.data, 1};
    return vector;
}

/* Zeroed. */
static inline spr_status spri_create_vector(spr_context *context, spr_type type, int64_t length,
                                            spr_array **vector, spr_error *error) {
    return spr_array_create(context, spr_vector_view(type, length, NULL), vector, error);
}

/* A map of an ordering, or none if the ordering is NULL. */
static inline spri_indices spri_map_in(const spr_ordering *ordering, spr_side side,
                                       spr_direction direction) {
    const spr_ordering_view view = spr_ordering_get_view(ordering, direction);
    return spri_indices_of((void *)(side == SPR_ROWS ? view.row_map : view.col_map),
                           view.type == SPR_I64);
}

#endif
