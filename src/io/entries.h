/* A growing list of entries on the host. It grows with what has been read, never with what a
 * header promises. */
#ifndef SPRI_IO_ENTRIES_H
#define SPRI_IO_ENTRIES_H

#include "formats/array.h"
#include "spreorder/io.h"

static inline bool spri_is_exact_as_double(int64_t value) {
    const double rounded = (double)value;
    return rounded < 0x1p63 && (int64_t)rounded == value;
}

typedef struct spri_entries {
    spr_matrix coo; /* its layout is SPR_DENSE for values alone; its shape is set at the end */
    int64_t capacity;
    int64_t expected; /* growth stops here, if it can */
} spri_entries;

/* An empty list of patterns, i64, f64 or complex f64. */
spri_entries spri_entries_of(spr_context *context, spr_type type, bool indexed, bool wide);

/* A list of a host matrix's entries, in the list type that holds its values. */
spr_status spri_entries_from(const spr_matrix *matrix, spri_entries *entries, spr_error *error);

void spri_entries_release(spri_entries *entries);

spr_status spri_entries_reserve(spri_entries *entries, int64_t count, spr_error *error);

typedef union spri_value {
    int64_t integer;
    double parts[2];
} spri_value;

static inline spr_status spri_entries_push(spri_entries *entries, int64_t row, int64_t col,
                                           spri_value value, spr_error *error) {
    spr_matrix *coo = &entries->coo;
    if (coo->nnz == entries->capacity)
        SPRI_TRY(spri_entries_reserve(entries, coo->nnz + 1, error));
    const int64_t at = coo->nnz++;
    if (coo->layout == SPR_COO) {
        spri_set(spri_row_indices(coo), at, row);
        spri_set(spri_col_indices(coo), at, col);
    }
    if (coo->type == SPR_COMPLEX_F64)
        spri_move_value(spri_values(coo), at, &value, 0, sizeof value);
    else if (coo->type != SPR_PATTERN)
        spri_move_value(spri_values(coo), at, &value, 0, sizeof value.integer);
    return SPR_OK;
}

/* Appends a wide list, adding `row_shift` to its rows. Widens `entries` if an index needs it. */
spr_status spri_entries_append(spri_entries *entries, const spri_entries *more, int64_t row_shift,
                               spr_error *error);

/* The CSR of a list whose shape is set, with the triangle that `symmetry` implies added. */
spr_status spri_entries_to_csr(spri_entries *entries, spr_symmetry symmetry, spr_matrix **csr,
                               spr_error *error);

/* A list of values alone as an array that shares them. */
spr_status spri_entries_to_array(spri_entries *entries, spr_storage storage, int64_t rows,
                                 int64_t cols, spr_array **array, spr_error *error);

#endif
