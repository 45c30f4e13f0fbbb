// The GPU's kernels for reorder/kernels.h.
#pragma once

#include "cuda/formats/formats.cuh"
#include "reorder/kernels.h"

namespace spri {

void permute(const Device &device, const spr_matrix *csr, spri_indices row_old_of_new,
             spri_indices col_new_of_old, const spr_matrix *result);
void argsort(const Device &device, spr_context *, spri_indices keys, int64_t count, int64_t limit,
             spri_indices order);
void degree_keys(const Device &device, const spr_matrix *graph, bool falling, spri_indices keys);
void first_appearances(const Device &device, const spr_matrix *csr, int64_t *row_times,
                       int64_t *col_times);
void gray(const Device &device, const spr_matrix *csr, const spr_reorder_options *options,
          spri_indices row_order);
void rcm(const Device &device, const spr_matrix *graph, spr_effort effort, spri_progress progress,
         spri_indices order);
void color(const Device &device, const spr_matrix *graph, spri_indices colors, int64_t *count);

} // namespace spri
