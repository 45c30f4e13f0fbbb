#include "cuda/core/entry.cuh"
#include "cuda/reorder/reorder.cuh"

namespace spri {

const spri_reorder_kernels reorder_kernels = {
    Entry<permute>::call,     Entry<argsort>::call,
    Entry<degree_keys>::call, Entry<first_appearances>::call,
    Entry<gray>::call,        Entry<rcm>::call,
    Entry<color>::call,
};

} // namespace spri
