// The product with a matrix in patches: making them, and launching the kernel.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/patches/kernel.cuh"
#include "cuda/multiply/patches/matrix.cuh"

#include <cstdio>
#include <numeric>

namespace spri {
namespace {

// About what a multiprocessor's share of memory delivers while it copies x.
constexpr int prefetched_bytes_for_a_multiprocessor = 80 << 10;

// Parts that are split more often to fit shared memory, as in a dense graph of neighbours, lose too
// many pairs. The matrix then gets plain patches.
constexpr double most_patches_for_a_part = 1.25;

bool reads_callers_x(const Patching &patching, int64_t cols) {
    const int64_t reads =
        patching.items().run *
        std::accumulate(patching.columns().begin(), patching.columns().end(), int64_t{0});
    return reads + (patching.shape().pairs ? cols : 0) < spri_reads_to_pack_x(cols);
}

template <class T>
class PatchMultiplier : public Multiplier {
public:
    PatchMultiplier(const Device &device, const spr_matrix *csr, const Patching &patching,
                    const spri_request &request, const int *old_of_new)
        : Multiplier(device),
          matrix_(device, patching, request.types.storage, request.mirroring, old_of_new),
          chunk_sums_(device, matrix_.chunk_count()), ordered_stores_(device, csr, request) {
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
        matrix_.open_values(device, positions, slots);
        describe();
    }

private:
    void describe() {
        bytes = matrix_.bytes() + chunk_sums_.bytes();
        std::snprintf(encoding, sizeof encoding, "%s", matrix_.description().c_str());
    }

    template <int Run>
    void launch(const Device &device, const spri_product &product) {
        if constexpr (Run > 1)
            if (matrix_.run() < Run)
                return launch<Run - 1>(device, product);
        Grid grid = matrix_.grid();
        grid.starts_early = true;
        const PatchShape shape = matrix_.shape();
        const int blocks = shape.blocks_at_once / device.limits().multiprocessors;
        device.launch(shape.pairs ? patch_kernel<T, 1, true> : patch_kernel<T, Run, false>, grid,
                      PatchProduct<T>{matrix_.view(), matrix_.columns(product.cols.data != nullptr),
                                      static_cast<const T *>(product.x),
                                      static_cast<const int *>(product.cols.data),
                                      chunk_sums_.view(), Output<T>(product), matrix_.mirroring(),
                                      static_cast<unsigned>(shape.blocks_at_once),
                                      prefetched_bytes_for_a_multiprocessor / blocks});
    }

    PatchMatrix<T> matrix_;
    ChunkMemory<T> chunk_sums_;
    OrderedStores<T> ordered_stores_;
};

Patching cut_patches(const Device &device, const spr_matrix *csr, const spri_request &request,
                     bool pairs) {
    const size_t value_size = spr_type_size(request.types.operand);
    if (pairs) {
        const PatchShape shape = shape_for_pairs(device.limits(), request);
        const std::vector<int64_t> parts = usable_groups(shape, request);
        Patching patching(device, csr, 1, value_size, shape, parts);
        if (parts.empty() ||
            patching.count() <= most_patches_for_a_part * static_cast<double>(parts.size()))
            return patching;
    }
    const int run = spri_is_complex(request.types.operand) ? 1 : find_run(device, csr);
    return {device, csr, run, value_size, shape_for(device.limits(), request, run), {}};
}

spr_status make(const spr_matrix *csr, const spri_request *request, bool pairs,
                spri_multiplier **multiplier, spr_error *error) {
    return make_multiplier(csr, request, multiplier, error, [&](const Device &device, auto types) {
        const Patching patching = cut_patches(device, csr, *request, pairs);
        const void *old_of_new =
            reads_callers_x(patching, csr->cols) ? request->col_map.data : nullptr;
        return std::make_unique<PatchMultiplier<OnlyType<decltype(types)>>>(
            device, csr, patching, *request, static_cast<const int *>(old_of_new));
    });
}

} // namespace
} // namespace spri

spr_status spri_make_patches(const spr_matrix *csr, const spri_request *request,
                             spri_multiplier **multiplier, spr_error *error) {
    return spri::make(csr, request, false, multiplier, error);
}

spr_status spri_make_pairs(const spr_matrix *csr, const spri_request *request,
                           spri_multiplier **multiplier, spr_error *error) {
    return spri::make(csr, request, true, multiplier, error);
}
