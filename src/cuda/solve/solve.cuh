// The GPU's kernels for this layer. See solve/kernels.h.
#pragma once

#include "cuda/core/device.cuh"
#include "solve/kernels.h"

namespace spri {

void find_fsai_rows(const Device &device, spr_context *, const spri_fsai_rows *rows);
void solve_tridiagonal(const Device &device, spr_context *, spr_type type, int rows,
                       const void *bands, void *x);

} // namespace spri
