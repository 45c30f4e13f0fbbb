// What a sample of a square matrix's entries says of its pairs.
#include "cuda/core/entry.cuh"
#include "cuda/multiply/patches/block_set.cuh"
#include "cuda/multiply/patches/deal.cuh"
#include "cuda/multiply/patches/values.cuh"

namespace spri {
namespace {

constexpr int samples = 4096; // which give a share to about a hundredth

// The values of a few stretches are counted, each about half as long as a patch.
constexpr int windows = 8;
constexpr int window_entries = 4 * max_distinct;

constexpr int mirrorings = 4;
__host__ __device__ spri_mirroring mirroring_of(int index) {
    return {index % 2 == 1, index / 2 == 1};
}

struct Findings {
    float mirrored[mirrorings];
    float
        paired[mirrorings]; // in sixteenths, so that the order of the additions is nothing to them
    int repeating_windows;
};

// Where the patches will start: at the groups, or else about every `patch_rows`.
struct Parts {
    spri_indices starts;
    int64_t groups;
    int64_t patch_rows;
    int longest_partner;

    __device__ float chance_of_one_patch(int64_t row, int64_t col) const {
        if (groups > 0)
            return spri_lower_bound(starts, 0, groups, row + 1) ==
                   spri_lower_bound(starts, 0, groups, col + 1);
        return static_cast<float>(spri_max(16 - 16 * llabs(row - col) / patch_rows, 0)) / 16;
    }
};

void sample_entries(const Device &device, Csr a, spr_type type, Parts parts, Findings *found) {
    device.for_each(samples, [=] __device__(int64_t sample) {
        const auto entry = static_cast<int64_t>(spri_mix(sample) % a.nnz);
        const int64_t row = spri_lower_bound(a.offsets, 1, a.rows, entry + 1) - 1;
        const int64_t col = a.col(entry);
        const int64_t mirror = spri_find(a.cols, a.begin(col), a.end(col), row);
        const bool may_pair = spri_min(a.length(row), a.length(col)) <= parts.longest_partner;
        for (int i = 0; i < mirrorings && mirror >= 0 && row != col && may_pair; i++)
            if (spri_are_mirrored(type, a.values.data, entry, mirror, mirroring_of(i))) {
                atomicAdd(found->mirrored + i, 1);
                atomicAdd(found->paired + i, parts.chance_of_one_patch(row, col));
            }
    });
}

template <class Bits>
__global__ void __launch_bounds__(max_patch_threads)
    count_repeats_kernel(const Bits *values, int64_t count, int limit, Findings *found) {
    __shared__ int counter;
    BlockSet<Bits> set(limit, &counter);
    const int64_t first = count * blockIdx.x / windows;
    const int64_t end = spri_min(first + window_entries, count);
    for (int64_t k = first + threadIdx.x; k < end && set.insert(values[k]);)
        k += blockDim.x;
    if (set.count() <= limit && threadIdx.x == 0)
        atomicAdd(&found->repeating_windows, 1);
}

template <class Bits>
void count_repeats(const Device &device, const Csr &a, Findings *found) {
    const int limit = BlockSet<Bits>::fitting(device, max_distinct);
    device.launch(count_repeats_kernel<Bits>,
                  {windows, max_patch_threads, BlockSet<Bits>::slots_for(limit) * sizeof(Bits)},
                  static_cast<const Bits *>(a.values.data), a.nnz, limit, found);
}

void survey(const Device &device, const spr_matrix *csr, spri_request *request) {
    const Csr a(csr);
    const PatchShape shape = shape_for_pairs(device.limits(), *request);
    request->ideal_parts = int64_t{shape.least_waves} * shape.blocks_at_once;
    const std::vector<int64_t> starts = usable_groups(shape, *request);
    const Array<int64_t> groups(device, starts);
    const Result<Findings> findings(device, {});
    if (a.nnz > 0)
        sample_entries(device, a, csr->type,
                       {spri_indices_of(groups.data(), true), groups.size(),
                        spri_ceil_div(a.rows, request->ideal_parts),
                        longest_partner(a.nnz / request->ideal_parts, shape.threads)},
                       findings.data());
    if (!spri_is_complex(csr->type))
        (a.values.size == sizeof(unsigned)
             ? count_repeats<unsigned>
             : count_repeats<unsigned long long>)(device, a, findings.data());
    const Findings found = findings.read();
    const auto best = static_cast<int>(
        std::max_element(found.mirrored, found.mirrored + mirrorings) - found.mirrored);
    request->mirroring = mirroring_of(best);
    request->unmirrored_share = 1 - found.mirrored[best] / samples;
    request->unpaired_share = 1 - found.paired[best] / samples;
    request->repeats_values = 2 * found.repeating_windows > windows;
}

} // namespace
} // namespace spri

spr_status spri_survey_pairs(const spr_matrix *csr, spri_request *request, spr_error *error) {
    return spri::guarded(csr->context, error,
                         [&](const spri::Device &device) { spri::survey(device, csr, request); });
}
