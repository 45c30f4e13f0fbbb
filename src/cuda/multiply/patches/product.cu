// The product with a matrix in patches: shaping them for the GPU, and launching the kernel.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/patches/kernel.cuh"
#include "cuda/multiply/patches/matrix.cuh"

#include <cstdio>
#include <numeric>

namespace spri {
namespace {

// The kernel's registers allow max_patch_threads on a multiprocessor. Up to this many entries for
// each, one wave of the largest patches is quickest, as it copies the least x. Beyond it, two
// blocks on a multiprocessor and two waves or more let one block's copying overlap another's sums.
constexpr int64_t entries_in_a_single_wave = 48;

// Smaller blocks spread a small matrix over more multiprocessors, but copy more x.
constexpr int fewest_threads = 256;

// Loads in flight need room in L1, which is what shared memory leaves. With 28 KiB instead of 60,
// an H100's products take up to a fifth longer.
constexpr int bytes_left_to_l1 = 32 << 10;
constexpr int reserved_bytes_in_a_block = (1 << 10) + static_shared_allowance;

// About what a multiprocessor's share of memory delivers while it copies x.
constexpr int prefetched_bytes_for_a_multiprocessor = 80 << 10;

PatchShape choose_shape(const Device &device, const spr_matrix *csr, int run, size_t value_size) {
    const Limits limits = device.limits();
    const int64_t work = (csr->nnz + csr->rows) / limits.multiprocessors;
    const bool is_small = work < entries_in_a_single_wave * max_patch_threads;
    // Half of shared memory holds too few complex doubles for a patch to use many of them twice.
    const int blocks = is_small || value_size > sizeof(double) ? 1 : 2;
    int threads = max_patch_threads / blocks;
    while (threads > fewest_threads && work < int64_t{threads} / 2 * batch_items(run) * run)
        threads /= 2;
    const int shared = (limits.shared_bytes_per_multiprocessor - bytes_left_to_l1) / blocks;
    return {threads, shared - reserved_bytes_in_a_block, blocks * limits.multiprocessors,
            is_small ? 1 : 2};
}

bool reads_callers_x(const Patching &patching, int64_t cols) {
    const int64_t reads =
        patching.items().run *
        std::accumulate(patching.columns().begin(), patching.columns().end(), int64_t{0});
    return reads < spri_reads_to_pack_x(cols);
}

template <class T>
class PatchMultiplier : public Multiplier {
public:
    PatchMultiplier(const Device &device, const spr_matrix *csr, const Patching &patching,
                    const spri_request &request, const int *old_of_new)
        : Multiplier(device), matrix_(device, patching, old_of_new), shape_(patching.shape()),
          chunk_sums_(device, matrix_.chunk_count()), arrivals_(device, matrix_.chunk_count()),
          ordered_stores_(device, csr, request), storage_(request.types.storage) {
        device.fill_bytes(arrivals_.data(), 0, arrivals_.bytes());
        maps_x_from = old_of_new != nullptr;
        workspace_bytes = matrix_.original_order_bytes() + ordered_stores_.bytes();
        describe();
    }

    void multiply(const Device &device, const spri_product &product) override {
        ordered_stores_.run(device, product, [&](const spri_product &inner) {
            launch<std::is_floating_point_v<T> ? max_patch_run : 1>(device, inner);
        });
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        matrix_.open_values(device, positions, spr_type_size(storage_), slots);
        describe();
    }

private:
    void describe() {
        bytes = matrix_.bytes() + chunk_sums_.bytes() + arrivals_.bytes();
        std::snprintf(encoding, sizeof encoding, "%s", matrix_.description().c_str());
    }

    template <int Run>
    void launch(const Device &device, const spri_product &product) {
        if constexpr (Run > 1)
            if (matrix_.run() < Run)
                return launch<Run - 1>(device, product);
        Grid grid = matrix_.grid();
        grid.starts_early = true;
        const int blocks = shape_.blocks_at_once / device.limits().multiprocessors;
        device.launch(patch_kernel<T, Run>, grid,
                      PatchProduct<T>{matrix_.view(),
                                      matrix_.columns(product.cols.data != nullptr),
                                      static_cast<const T *>(product.x),
                                      {chunk_sums_.data(), arrivals_.data()},
                                      Output<T>(product),
                                      static_cast<unsigned>(shape_.blocks_at_once),
                                      prefetched_bytes_for_a_multiprocessor / blocks});
    }

    PatchMatrix<T> matrix_;
    PatchShape shape_;
    Array<T> chunk_sums_;
    Array<unsigned> arrivals_;
    OrderedStores<T> ordered_stores_;
    spr_type storage_;
};

} // namespace
} // namespace spri

spr_status spri_make_patches(const spr_matrix *csr, const spri_request *request,
                             spri_multiplier **multiplier, spr_error *error) {
    using namespace spri;
    return make_multiplier(csr, request, multiplier, error, [&](const Device &device, auto types) {
        using T = OnlyType<decltype(types)>;
        const int run = std::is_floating_point_v<T> ? find_run(device, csr) : 1;
        const Patching patching(device, csr, run, sizeof(T),
                                choose_shape(device, csr, run, sizeof(T)));
        const void *old_of_new =
            reads_callers_x(patching, csr->cols) ? request->col_map.data : nullptr;
        return std::make_unique<PatchMultiplier<T>>(device, csr, patching, *request,
                                                    static_cast<const int *>(old_of_new));
    });
}
