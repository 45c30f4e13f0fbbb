// The product with a sliced matrix: choosing a kernel from its structure, and launching it.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/sliced/kernels.cuh"

namespace spri {
namespace {

// A block holds its registers until its slowest warp ends, so blocks are small, unless tiles have
// so few steps that starting blocks would be the limit.
constexpr int usual_warps = 4;
constexpr int steps_of_a_short_tile = 8;

// A matrix under half the cache stays there whichever way it is swept.
constexpr double roomy_cache = 2;

// With over one chunk in this many tiles, the chunks must stay first or the GPU would end up idle.
constexpr int tiles_for_each_chunk = 16;

// Prefetching helps diagonals and steps. The other codings keep enough loads in flight, or need the
// cache for x. It runs this share of the cache ahead, so that nothing is pushed out before its
// turn.
constexpr double least_share_to_prefetch = 0.75;
constexpr double prefetched_share_of_cache = 0.05;

// A matrix with this share in one kind of coding gets a kernel shaped for it. Runs need few
// registers for their columns, so they take longer batches. Windows wait at each copy of x, so they
// take more warps.
constexpr double least_share_for_a_shape = 0.5;

double share_of_runs(const SlicedMatrix &matrix) {
    return matrix.share_of(Coding::runs_of_2) + matrix.share_of(Coding::runs_of_3) +
           matrix.share_of(Coding::runs_of_4);
}

template <class T>
class SlicedMultiplier : public Multiplier {
public:
    SlicedMultiplier(const Device &device, const spr_matrix *csr, const spri_request &request)
        : Multiplier(device), matrix_(device, csr), nnz_(csr->nnz),
          chunk_sums_(device, matrix_.view().chunk_count), ordered_stores_(device, csr, request) {
        workspace_bytes = ordered_stores_.bytes();
        describe();
    }

    void multiply(const Device &device, const spri_product &product) override {
        ordered_stores_.run(device, product,
                            [&](const spri_product &inner) { launch(device, inner); });
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        matrix_.open_values(device, positions, sizeof(T), slots);
        describe();
    }

private:
    void describe() {
        bytes = matrix_.bytes() + chunk_sums_.bytes();
        matrix_.describe(encoding, sizeof encoding);
    }

    void launch(const Device &device, const spri_product &product) {
        const SlicedView a = matrix_.view();
        if constexpr (std::is_floating_point_v<T>)
            if (a.dictionary)
                return launch_with<NamedValues<T>>(device, product);
        if (a.values)
            return launch_with<StoredValues<T>>(device, product);
        launch_with<Ones<T>>(device, product);
    }

    template <class Source>
    void launch_with(const Device &device, const spri_product &product) {
        if constexpr (std::is_floating_point_v<T>)
            if (share_of_runs(matrix_) > least_share_for_a_shape)
                return launch_as<RunShape, Source>(device, product);
        if constexpr (std::is_same_v<T, double>)
            if (matrix_.share_of(Coding::windows) > least_share_for_a_shape)
                return launch_as<WindowShape, Source>(device, product);
        launch_as<UsualShape<T>, Source>(device, product);
    }

    template <class Shape, class Source>
    void launch_as(const Device &device, const spri_product &product) {
        const SlicedProduct<T> sliced{matrix_.view(), static_cast<const T *>(product.x),
                                      chunk_sums_.view(), Output<T>(product)};
        const int64_t tiles = matrix_.view().tile_count;
        const bool are_short = nnz_ < tiles * steps_of_a_short_tile * warp_size;
        const int warps = are_short ? Shape::block_warps : usual_warps;
        Grid grid{spri_ceil_div(tiles, warps), warps * warp_size};
        if (matrix_.share_of(Coding::windows) > 0)
            grid.shared_bytes = warps * windowed_columns * sizeof(T);
        device.launch(sliced_kernel<Shape, Source, T>, grid, sliced, next_traversal(device));
    }

    // Each product starts where the last one ended, on what is still in the cache. That changes no
    // sum.
    Traversal next_traversal(const Device &device) {
        const SlicedView a = matrix_.view();
        const double cached = device.limits().cache_bytes / static_cast<double>(matrix_.bytes());
        if (cached > roomy_cache || a.chunk_count > a.tile_count / tiles_for_each_chunk)
            return {};
        backwards_ = !backwards_;
        const double suited = matrix_.share_of(Coding::full_diagonals) +
                              matrix_.share_of(Coding::diagonals) + matrix_.share_of(Coding::steps);
        if (cached > 1 || suited < least_share_to_prefetch)
            return {backwards_, 0};
        const auto ahead = static_cast<int>(prefetched_share_of_cache * cached * a.tile_count);
        return {backwards_, backwards_ ? -ahead : ahead};
    }

    SlicedMatrix matrix_;
    int64_t nnz_;
    ChunkMemory<T> chunk_sums_;
    OrderedStores<T> ordered_stores_;
    bool backwards_ = true;
};

} // namespace
} // namespace spri

spr_status spri_make_slices(const spr_matrix *csr, const spri_request *request,
                            spri_multiplier **multiplier, spr_error *error) {
    using namespace spri;
    return make_multiplier(csr, request, multiplier, error, [&](const Device &device, auto types) {
        return std::make_unique<SlicedMultiplier<OnlyType<decltype(types)>>>(device, csr, *request);
    });
}

spr_status spri_survey_slices(const spr_matrix *csr, spri_request *request, spr_error *error) {
    return spri::guarded(csr->context, error, [&](const spri::Device &device) {
        const spri::SlicedEstimate estimate = spri::estimate_sliced(device, csr);
        request->sliced_code_bytes = estimate.code_bytes;
        request->share_of_runs = estimate.share_of_runs;
        // The answer matters only where other formats would hold narrower values.
        if (request->types.storage != request->types.operand)
            request->has_many_values = !spri::Dictionary(device, csr).values();
    });
}
