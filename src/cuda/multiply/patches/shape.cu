#include "cuda/multiply/patches/shape.cuh"

#include <cmath>

namespace spri {
namespace {

// The kernel's registers allow two such blocks on a multiprocessor.
constexpr int usual_threads = max_patch_threads / 2;

// Up to this many entries for each multiprocessor, one wave of the largest patches is quickest. It
// copies the least x, and leaves room for the next product to start early. Beyond it, two blocks on
// a multiprocessor and two waves or more let one block's copying overlap another's sums.
constexpr int64_t entries_in_a_single_wave = 48 << 10;

// Rows this short share little of their x, so copying it is most of the work. Their blocks are too
// large for two to meet on one multiprocessor, as those of an early start otherwise do.
constexpr int short_row_entries = 5, threads_for_short_rows = max_patch_threads * 3 / 4;

// Smaller blocks spread a small matrix over more multiprocessors, but copy more x.
constexpr int fewest_threads = 256;

// Loads in flight need room in L1, which is what shared memory leaves. With 28 KiB instead of 60,
// an H100's products take up to a fifth longer, unless they have pairs.
constexpr int bytes_left_to_l1 = 32 << 10;
constexpr int reserved_bytes_in_a_block = (1 << 10) + static_shared_allowance;

// With pairs, a row has its x and two sums in shared memory. The rest is for the dictionary and for
// the columns of other rows, of which longer rows have more. It holds a mesh's fullest patch.
constexpr double values_in_a_paired_row = 3.75, halo_for_an_entry = 0.025;

// With fewer, threads often want to add to the same row.
constexpr int paired_rows_in_a_thread = 3;

// Two blocks with pairs would leave each other too few rows in less shared memory.
constexpr int shared_bytes_for_two_blocks = 160 << 10;

int shared_bytes_of(const Limits &limits, int blocks, int left_to_l1) {
    return (limits.shared_bytes_per_multiprocessor - left_to_l1) / blocks -
           reserved_bytes_in_a_block;
}

// Unpacking them pays only where a product waits for memory, and not for the cache.
bool shortens_exponents(const Limits &limits, const spri_request &request) {
    return request.nnz * sizeof(double) > static_cast<size_t>(limits.cache_bytes) / 2;
}

} // namespace

PatchShape shape_for(const Limits &limits, const spri_request &request, int run) {
    const int64_t work = (request.nnz + request.rows) / limits.multiprocessors;
    const bool is_small = work < entries_in_a_single_wave;
    // Half of shared memory holds too few complex doubles for a patch to use many of them twice.
    const int blocks = is_small || request.types.operand == SPR_COMPLEX_F64 ? 1 : 2;
    int threads = is_small ? usual_threads : max_patch_threads / blocks;
    while (threads > fewest_threads && work < int64_t{threads} / 2 * batch_items(run, false) * run)
        threads /= 2;
    if (is_small && threads == usual_threads && request.nnz < short_row_entries * request.rows)
        threads = threads_for_short_rows;
    return {threads,
            shared_bytes_of(limits, blocks, bytes_left_to_l1),
            blocks * limits.multiprocessors,
            is_small ? 1 : 2,
            false,
            shortens_exponents(limits, request)};
}

PatchShape shape_for_pairs(const Limits &limits, const spri_request &request) {
    const int blocks = limits.shared_bytes_per_multiprocessor < shared_bytes_for_two_blocks ||
                               request.types.operand == SPR_COMPLEX_F64
                           ? 1
                           : 2;
    const int shared_bytes = shared_bytes_of(limits, blocks, 0),
              wave = blocks * limits.multiprocessors;
    const double bytes = (values_in_a_paired_row * static_cast<double>(request.rows) +
                          halo_for_an_entry * static_cast<double>(request.nnz)) *
                         static_cast<double>(spr_type_size(request.types.operand));
    const auto waves = static_cast<int>(std::ceil(bytes / shared_bytes / wave));
    int threads = max_patch_threads / blocks;
    while (threads > fewest_threads &&
           request.rows / waves / wave < int64_t{paired_rows_in_a_thread} * threads)
        threads /= 2;
    return {threads, shared_bytes, wave, waves, true, shortens_exponents(limits, request)};
}

std::vector<int64_t> usable_groups(PatchShape shape, const spri_request &request) {
    const int64_t ideal = int64_t{shape.least_waves} * shape.blocks_at_once;
    std::vector<int64_t> starts;
    if (2 * request.groups >= ideal && request.groups <= 4 * ideal)
        for (int64_t group = 0; group < request.groups; group++)
            if (request.group_starts[group] < request.group_starts[group + 1])
                starts.push_back(request.group_starts[group]);
    return starts;
}

} // namespace spri
