// The GPU's kernels for formats/kernels.h, and the steps that other folders build on.
#pragma once

#include "cuda/formats/csr.cuh"

namespace spri {

void inspect(const Device &device, const spr_matrix *a, spri_inspection *found);
void assemble(const Device &device, const spr_matrix *coo, spr_matrix **csr);
void transpose(const Device &device, const spr_matrix *csr, spr_matrix **transposed);
void expand(const Device &device, const spr_matrix *csr, spri_indices rows);
void compress(const Device &device, const spr_matrix *coo, spri_indices offsets);
void scatter(const Device &device, const spr_matrix *csr, void *dense);
void sparsify(const Device &device, const spr_matrix *dense, spr_matrix **csr);
void is_symmetric(const Device &device, const spr_matrix *csr, bool *symmetric);
void unite(const Device &device, const spr_matrix *a, const spr_matrix *b, spr_matrix **sum);
void shift(const Device &device, spr_context *, spri_indices to, spri_indices from, int64_t count,
           int64_t amount);
void cast(const Device &device, spr_context *, spr_type to_type, void *to, spr_type from_type,
          const void *from, int64_t count, bool conjugate, int64_t *failed);
void gather(const Device &device, spr_context *, spri_dense to, spri_dense from, spri_indices map,
            size_t value_size);
void invert(const Device &device, spr_context *, spri_indices map, int64_t count,
            spri_indices inverse, int64_t *failed);
void sum_lengths(const Device &device, spr_context *, spri_indices numbers, int64_t count,
                 int64_t *sum);

// offsets[key] = the first position in `sorted` with at least that key, for keys 0 to `limit`.
void offsets_of_keys(const Device &device, spri_indices sorted, int64_t count, int64_t limit,
                     spri_indices offsets);

// Whether the columns of every row rise strictly.
bool rows_rise(const Device &device, const Csr &a);

// A CSR shaped like `like` with `nnz` entries, in widths that hold them.
Matrix create_csr(const Device &device, const spr_matrix *like, int64_t nnz);

// Sorting each row by column, stably, takes two steps so that the input can be freed between
// them. sort_runs fills `to`, whose offsets are set, with sorted runs: the columns are `keys`, laid
// out as `to` is, and the values of row i are those of row source_rows[i] of `source`.
void sort_runs(const Device &device, spri_indices keys, const Csr &source, spri_indices source_rows,
               const Csr &to);
void merge_runs(const Device &device, const spr_matrix *csr);

} // namespace spri
