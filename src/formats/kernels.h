/* What a back end computes for this layer. Inputs are valid and on the back end's context,
 * unless stated; the work is complete on return. Every back end gives identical arrays. */
#ifndef SPRI_FORMATS_KERNELS_H
#define SPRI_FORMATS_KERNELS_H

#include "formats/matrix.h"
#include "formats/scalar.h"

SPR_BEGIN_C

/* A dense matrix with strides counted in values. */
typedef struct spri_dense {
    void *data;
    int64_t rows;
    int64_t cols;
    int64_t row_stride;
    int64_t col_stride;
} spri_dense;

/* What is wrong with unchecked input. A position is the first such, or -1. */
typedef struct spri_inspection {
    int64_t bad_offset; /* if there is one, the indices were not looked at */
    int64_t bad_row_index;
    int64_t bad_col_index;
    bool sorted; /* strictly, so without repeats */
} spri_inspection;

typedef struct spri_format_kernels {
    /* Unchecked CSR or COO. */
    spr_status (*inspect)(const spr_matrix *a, spri_inspection *found, spr_error *error);
    /* Any COO to CSR. Repeats are summed in the order given. */
    spr_status (*assemble)(const spr_matrix *coo, spr_matrix **csr, spr_error *error);
    /* The CSR of a CSR's transpose. */
    spr_status (*transpose)(const spr_matrix *csr, spr_matrix **transposed, spr_error *error);
    /* A CSR's row of each entry, and back from a sorted COO. */
    spr_status (*expand)(const spr_matrix *csr, spri_indices rows, spr_error *error);
    spr_status (*compress)(const spr_matrix *coo, spri_indices offsets, spr_error *error);
    /* Writes a CSR's values into a zeroed dense matrix, and collects a dense one's nonzeros. */
    spr_status (*scatter)(const spr_matrix *csr, void *dense, spr_error *error);
    spr_status (*sparsify)(const spr_matrix *dense, spr_matrix **csr, spr_error *error);
    /* Of a square CSR's pattern. */
    spr_status (*is_symmetric)(const spr_matrix *csr, bool *symmetric, spr_error *error);
    /* The union of two CSR patterns of one shape and widths. */
    spr_status (*unite)(const spr_matrix *a, const spr_matrix *b, spr_matrix **sum,
                        spr_error *error);

    /* to[i] = from[i] + amount, in place if wished. With no `from`, to[i] = i + amount. */
    spr_status (*shift)(spr_context *context, spri_indices to, spri_indices from, int64_t count,
                        int64_t amount, spr_error *error);
    /* `failed` is the first value that spri_cast_value refuses, or -1. */
    spr_status (*cast)(spr_context *context, spr_type to_type, void *to, spr_type from_type,
                       const void *from, int64_t count, bool conjugate, int64_t *failed,
                       spr_error *error);
    /* Row i of `to` = row map[i] of `from`, or row i with no map. On a GPU, a negative map[i] puts
     * zero in a vector. Alone among these it is only queued, as products use it. */
    spr_status (*gather)(spr_context *context, spri_dense to, spri_dense from, spri_indices map,
                         size_t value_size, spr_error *error);
    /* inverse[map[i]] = i for an unchecked map. `failed` is the first position that is out of
     * range or repeats an earlier one, or -1. */
    spr_status (*invert)(spr_context *context, spri_indices map, int64_t count,
                         spri_indices inverse, int64_t *failed, spr_error *error);

    /* Turns `count` lengths into offsets, in place, and puts their sum after them and in `sum`. */
    spr_status (*sum_lengths)(spr_context *context, spri_indices numbers, int64_t count,
                              int64_t *sum, spr_error *error);
} spri_format_kernels;

extern const spri_format_kernels spri_host_format_kernels;

static inline const spri_format_kernels *spri_formats(const spr_context *context) {
    return spri_is_host(context) ? &spri_host_format_kernels : context->backend->formats;
}

static inline spri_dense spri_row_major(void *data, int64_t rows, int64_t cols) {
    const spri_dense dense = {data, rows, cols, cols, 1};
    return dense;
}

static inline spri_indices spri_no_map(void) {
    return spri_indices_of(NULL, false);
}

/* Kernels wrapped for the front layer. */
spr_status spri_gather(spr_context *context, spri_dense to, spri_dense from, spri_indices map,
                       size_t value_size, spr_error *error); /* complete on return */
spr_status spri_cast_values(spr_context *context, spr_type to_type, void *to, spr_type from_type,
                            const void *from, int64_t count, bool conjugate, spr_error *error);
spr_status spri_read_index(spr_context *context, spri_indices array, int64_t at, int64_t *value,
                           spr_error *error);

/* Fails unless the context's kernels can use a caller's array of `type` in place. */
spr_status spri_check_pointer(spr_context *context, const void *data, spr_type type,
                              const char *name, spr_error *error);

/* The failure of `assemble` when integers overflow. */
spr_status spri_fail_sum(int64_t row, int64_t col, spr_error *error);

SPR_END_C
#endif
