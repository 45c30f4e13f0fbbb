#include "cuda/core/entry.cuh"
#include "cuda/formats/formats.cuh"

namespace spri {

const spri_format_kernels format_kernels = {
    Entry<inspect>::call,  Entry<assemble>::call,     Entry<transpose>::call,
    Entry<expand>::call,   Entry<compress>::call,     Entry<scatter>::call,
    Entry<sparsify>::call, Entry<is_symmetric>::call, Entry<unite>::call,
    Entry<shift>::call,    Entry<cast>::call,         Entry<gather, false>::call,
    Entry<invert>::call,   Entry<sum_lengths>::call,
};

} // namespace spri
