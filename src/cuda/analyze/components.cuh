#pragma once

#include "cuda/formats/csr.cuh"

namespace spri {

// Numbers the components of A + A^T by their lowest vertices, and labels each vertex with its
// component. Returns their count. A symmetric pattern needs only half its entries read.
int64_t label_components(const Device &device, const Csr &a, bool symmetric, spri_indices labels);

} // namespace spri
