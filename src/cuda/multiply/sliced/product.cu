// The product with a sliced matrix: choosing a kernel from its structure, and launching it.
#include "cuda/multiply/multiplier.cuh"
#include "cuda/multiply/sliced/kernels.cuh"

namespace spri {
namespace {

double share_of_runs(const SlicedMatrix &matrix) {
    return matrix.share_of(Coding::runs_of_2) + matrix.share_of(Coding::runs_of_3) +
           matrix.share_of(Coding::runs_of_4);
}

template <class T>
class SlicedMultiplier : public Multiplier {
public:
    SlicedMultiplier(const Device &device, const spr_matrix *csr,
                     const spri_multiply_request &request)
        : Multiplier(device), matrix_(device, csr), nnz_(csr->nnz),
          chunk_sums_(device, matrix_.view().chunk_count),
          arrivals_(device, matrix_.view().chunk_count), ordered_stores_(device, csr, request) {
        device.fill_bytes(arrivals_.data(), 0, arrivals_.bytes());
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
        bytes = matrix_.bytes() + chunk_sums_.bytes() + arrivals_.bytes();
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
        const SlicedProduct<T> sliced{
            matrix_.view(), {chunk_sums_.data(), arrivals_.data()}, Output<T>(product)};
        const auto *x = static_cast<const T *>(product.x);
        auto kernel = sliced_kernel<UsualShape<T>, Source, T, PlainX<T>>;
        if constexpr (std::is_floating_point_v<T>)
            if (share_of_runs(matrix_) > 0.5)
                kernel = sliced_kernel<RunShape, Source, T, PlainX<T>>;
        const bool stages_x = matrix_.share_of(Coding::windows) > 0;
        device.launch(kernel, grid(stages_x ? windowed_columns * sizeof(T) : 0), sliced,
                      PlainX<T>{x}, next_traversal(device));
    }

    // A block holds its registers until its slowest warp ends, so blocks are small, unless tiles
    // are so short that starting blocks would be the limit.
    Grid grid(size_t shared_bytes_per_warp) const {
        const int64_t tiles = matrix_.view().tile_count;
        const int warps = nnz_ < tiles * 8 * warp_size ? 8 : 4;
        return {spri_ceil_div(tiles, warps), warps * warp_size, warps * shared_bytes_per_warp};
    }

    // Each product starts where the last one ended, on what is still in the cache. That changes no
    // sum. With many long rows the longest tiles must stay first, or the GPU would end up idle.
    Traversal next_traversal(const Device &device) {
        const SlicedView a = matrix_.view();
        const double cached = device.limits().cache_bytes / static_cast<double>(matrix_.bytes());
        if (cached > 2 || a.chunk_count > a.tile_count / 16)
            return {};
        backwards_ = !backwards_;
        // The other codings keep enough loads in flight, or need the cache for x.
        const double suited = matrix_.share_of(Coding::full_diagonals) +
                              matrix_.share_of(Coding::diagonals) + matrix_.share_of(Coding::steps);
        const int ahead =
            cached > 1 || suited < 0.75 ? 0 : static_cast<int>(cached / 20 * a.tile_count);
        return {backwards_, backwards_ ? -ahead : ahead};
    }

    SlicedMatrix matrix_;
    int64_t nnz_;
    Array<T> chunk_sums_;
    Array<unsigned> arrivals_;
    OrderedStores<T> ordered_stores_;
    bool backwards_ = true;
};

} // namespace

MultiplierPointer make_sliced(const Device &device, const spr_matrix *csr,
                              const spri_multiply_request &request) {
    return with_scalar(request.type, [&](auto zero) -> MultiplierPointer {
        return std::make_unique<SlicedMultiplier<decltype(zero)>>(device, csr, request);
    });
}

} // namespace spri
