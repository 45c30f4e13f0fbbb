#ifndef SPRI_FORMATS_ARRAY_H
#define SPRI_FORMATS_ARRAY_H

#include "formats/kernels.h"
#include "spreorder/array.h"

struct spr_array {
    spr_context *context;
    spr_type type;
    spr_storage storage;
    int64_t rows;
    int64_t cols;
    int64_t leading_dimension;
    bool writable;
    spri_buffer buffer;
};

spri_dense spri_dense_of(const spr_array *array);

/* Whether it is stored by row with no gaps, and aligned to a whole value. */
static inline bool spri_is_packed_by_row(const spr_array *array) {
    const spri_dense dense = spri_dense_of(array);
    return dense.rows * dense.cols == 0 ||
           ((dense.rows == 1 || dense.row_stride == dense.cols) &&
            (dense.cols == 1 || dense.col_stride == 1) &&
            (uintptr_t)dense.data % spr_type_size(array->type) == 0);
}

/* Bytes from the first value to the end of the last. */
size_t spri_array_span(const spr_array *array);

/* Exact for blocks of one parent array, whose spans interleave; otherwise errs towards true. */
bool spri_arrays_overlap(const spr_array *a, const spr_array *b);

/* A packed, uninitialised array. */
spr_status spri_array_create(spr_context *context, spr_array_view shape, spr_array **array,
                             spr_error *error);

/* A packed array on the same context whose row i is row map[i], or row i with no map. */
spr_status spri_array_gather(const spr_array *array, spri_indices map, spr_storage storage,
                             spr_array **result, spr_error *error);

/* A caller's vector of `length` values, packed and on `context`: a handle to it if it is so
 * already, else a copy. Messages call it `name`. */
spr_status spri_vector_on(spr_context *context, const spr_array *vector, const char *name,
                          int64_t length, spr_array **local, spr_error *error);

/* Ends a function that builds `*result`: after a failure, frees it. Returns `status`. */
spr_status spri_array_finish(spr_status status, spr_array **result);

#endif
