/* The host's kernels for this layer (see formats/kernels.h), and helpers for parallel loops. */
#ifndef SPRI_FORMATS_HOST_HOST_H
#define SPRI_FORMATS_HOST_HOST_H

#include "formats/kernels.h"

/* Calls an SPRI_INLINE function with the index width and value size as constant last arguments.
 * Use it inside the OpenMP region, or the compiler leaves their tests in the inner loop. */
#define SPRI_FOR_VALUE_SIZE(size, function, ...)                                                   \
    ((size) == 8   ? function(__VA_ARGS__, 8)                                                      \
     : (size) == 4 ? function(__VA_ARGS__, 4)                                                      \
     : (size) == 0 ? function(__VA_ARGS__, 0)                                                      \
                   : function(__VA_ARGS__, 16))
#define SPRI_SPECIALISE(wide, size, function, ...)                                                 \
    ((wide) ? SPRI_FOR_VALUE_SIZE(size, function, __VA_ARGS__, true)                               \
            : SPRI_FOR_VALUE_SIZE(size, function, __VA_ARGS__, false))

/* Compiles a function for AVX2 as well, and picks at load time. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) &&                            \
    !defined(__SANITIZE_THREAD__)
#define SPRI_VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define SPRI_VECTORISED
#endif

static inline spri_range spri_row_entries(const spr_matrix *csr, int64_t row) {
    return (spri_range){spri_get(spri_offsets(csr), row), spri_get(spri_offsets(csr), row + 1)};
}

/* Where a CSR has the entry, or -1. */
static inline int64_t spri_find_entry(const spr_matrix *csr, int64_t row, int64_t col) {
    const spri_range entries = spri_row_entries(csr, row);
    return spri_find(spri_col_indices(csr), entries.begin, entries.end, col);
}

/* The first row with at least `work` rows + entries before it. */
int64_t spri_first_row_at(spri_indices offsets, int64_t rows, int64_t work);

/* Part `part` of `parts` runs of rows with about equal rows + entries. */
spri_range spri_balanced_rows(spri_indices offsets, int64_t rows, int64_t part, int64_t parts);

/* Turns lengths in offsets[1..rows] into offsets, and returns their sum. */
int64_t spri_lengths_to_offsets(spri_indices offsets, int64_t rows);

spr_status spri_host_inspect(const spr_matrix *a, spri_inspection *found, spr_error *error);
spr_status spri_host_assemble(const spr_matrix *coo, spr_matrix **csr, spr_error *error);
spr_status spri_host_transpose(const spr_matrix *csr, spr_matrix **transposed, spr_error *error);
spr_status spri_host_expand(const spr_matrix *csr, spri_indices rows, spr_error *error);
spr_status spri_host_compress(const spr_matrix *coo, spri_indices offsets, spr_error *error);
spr_status spri_host_scatter(const spr_matrix *csr, void *dense, spr_error *error);
spr_status spri_host_sparsify(const spr_matrix *dense, spr_matrix **csr, spr_error *error);
spr_status spri_host_is_symmetric(const spr_matrix *csr, bool *symmetric, spr_error *error);
spr_status spri_host_unite(const spr_matrix *a, const spr_matrix *b, spr_matrix **sum,
                           spr_error *error);
spr_status spri_host_shift(spr_context *context, spri_indices to, spri_indices from, int64_t count,
                           int64_t amount, spr_error *error);
spr_status spri_host_cast(spr_context *context, spr_type to_type, void *to, spr_type from_type,
                          const void *from, int64_t count, bool conjugate, int64_t *failed,
                          spr_error *error);
spr_status spri_host_gather(spr_context *context, spri_dense to, spri_dense from, spri_indices map,
                            size_t value_size, spr_error *error);
spr_status spri_host_invert(spr_context *context, spri_indices map, int64_t count,
                            spri_indices inverse, int64_t *failed, spr_error *error);

spr_status spri_host_sum_lengths(spr_context *context, spri_indices numbers, int64_t count,
                                 int64_t *sum, spr_error *error);

#endif
