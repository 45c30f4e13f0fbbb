// The product with a CSR as it is. It serves dense matrices, and products too few to repay slicing.
#include "cuda/multiply/grouped_kernel.cuh"
#include "cuda/multiply/multiplier.cuh"

#include <cstdio>

namespace spri {
namespace {

constexpr int64_t max_columns = 256;

template <class T>
void add_chunks(const Device &device, const GroupedProduct<T> &product) {
    device.for_each(int64_t{product.chunk_count} * product.width, [=] __device__(int64_t at) {
        const Chunk chunk = product.chunks[at / product.width];
        if (chunk.first_of_row != at / product.width)
            return;
        T sum{};
#pragma unroll 8
        for (int64_t i = 0; i < chunk.count_of_row; i++)
            sum = sum + product.chunk_sums[at + i * product.width];
        product.output.store(chunk.row, sum, static_cast<int>(at % product.width));
    });
}

Array<Chunk> split_rows(const Device &device, const Csr &a, int chunk_entries) {
    const IndexArray counts(device, a.rows + 1, false);
    device.for_each(a.rows, [=, counts = counts.view()] __device__(int64_t row) {
        spri_set(counts, row,
                 a.length(row) > chunk_entries ? spri_ceil_div(a.length(row), chunk_entries) : 0);
    });
    return list_chunks(device, a, counts.view(), chunk_entries);
}

Array<int> renumber_columns(const Device &device, const Csr &a, spri_indices old_of_new) {
    Array<int> cols(device, a.nnz);
    device.for_each(a.nnz, [=, cols = cols.data()] __device__(int64_t k) {
        cols[k] = static_cast<int>(spri_get(old_of_new, a.col(k)));
    });
    return cols;
}

// Enough lanes to read a row's entries in whole sectors, and more while the GPU is not full.
Groups choose_groups(const Device &device, const spr_matrix *csr, int packs_in_a_row,
                     int packs_in_a_lane, int most_bits) {
    const int column_lane_bits =
        std::min(spri_bits_below(spri_ceil_div(packs_in_a_row, packs_in_a_lane)), most_bits);
    const int64_t strips = spri_ceil_div(packs_in_a_row, packs_in_a_lane << column_lane_bits);
    int lane_bits = column_lane_bits;
    for (; lane_bits < 5; lane_bits++) {
        const int64_t entries_in_a_lane = (csr->nnz / csr->rows) >> (lane_bits - column_lane_bits);
        const bool is_full =
            (csr->rows * strips << lane_bits) >= device.limits().resident_threads();
        if (entries_in_a_lane < (!is_full ? 2 : lane_bits < 2 ? 5 : knob("SPREAD", 64)))
            break;
    }
    return {lane_bits, column_lane_bits, static_cast<unsigned>(strips)};
}

template <class T>
class GroupedMultiplier : public Multiplier {
public:
    GroupedMultiplier(const Device &device, const spr_matrix *csr,
                      const spri_multiply_request &request)
        : Multiplier(device), csr_(device, *csr), type_(request.type),
          chunk_entries_(static_cast<int>(std::clamp<int64_t>(
              csr->nnz / device.limits().resident_threads(), knob("CHUNK", 128), 512))),
          chunks_(split_rows(device, Csr(csr), chunk_entries_)) {
        columns = std::min(request.columns, max_columns);
        chunk_sums_ = Array<T>(device, chunks_.size() * columns);
        bytes = spr_matrix_bytes(csr) + chunks_.bytes();
        // Rows of a dense x fill whole sectors, so they are as well read where they lie.
        maps_x = request.cols.data && columns > 1;
        if (maps_x)
            original_cols_ = renumber_columns(device, Csr(csr), request.cols);
        workspace_bytes = chunk_sums_.bytes() + original_cols_.bytes();
        std::snprintf(encoding, sizeof encoding, "CSR, a group of lanes a row");
    }

    void multiply(const Device &device, const spri_product &product) override {
        multiply_in_packs<sizeof(uint4) / sizeof(T)>(device, product);
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        Device::require(spri_open_csr_values(csr_.get(), type_, positions, slots, device.error));
        bytes = spr_matrix_bytes(csr_.get()) + chunks_.bytes();
    }

private:
    // The front layer has aligned x to the widest pack that divides its rows.
    template <int Width>
    void multiply_in_packs(const Device &device, const spri_product &product) {
        const auto width = static_cast<int>(product.y.cols);
        if constexpr (Width > 1)
            if (width % Width != 0)
                return multiply_in_packs<Width / 2>(device, product);
        // The lanes that share an entry span a cache line of x, and each takes as many packs as it
        // has registers for.
        constexpr bool is_wide = Width * sizeof(T) == sizeof(uint4);
        constexpr int line_bits = is_wide ? 3 : 4;
        constexpr int most_packs = is_wide ? 2 : 5;
        const int64_t lines = spri_ceil_div(width / Width, 1 << line_bits);
        if constexpr (is_wide && std::is_floating_point_v<T>)
            if (width / Width >= line_lanes && knob("DEEP", 0))
                return launch<Width, 4>(
                    device, product,
                    static_cast<int>(spri_ceil_div(lines, spri_ceil_div(lines, knob("PACKS", 4)))),
                    line_bits);
        const auto packs = static_cast<int>(spri_ceil_div(lines, spri_ceil_div(lines, most_packs)));
        launch<Width, most_packs>(device, product, packs == 1 && width / Width >= 8 ? 2 : packs,
                                  line_bits);
    }

    template <int Width, int Packs>
    void launch(const Device &device, const spri_product &product, int packs, int line_bits) {
        if constexpr (Packs > 1)
            if (packs < Packs)
                return launch<Width, Packs - 1>(device, product, packs, line_bits);
        const auto width = static_cast<int>(product.y.cols);
        Groups groups = choose_groups(device, csr_.get(), width / Width, Packs, line_bits);
        groups.slow = knob("SLOW", 0);
        groups.stream = knob("STREAM", 0);
        groups.tiles = knob("DEEP", 0) ? knob("TILES", 1) : 1;
        const int threads =
            std::min(knob("THREADS", 256), Packs == 4 && sizeof(T) == 8 ? 512 : 1024);
        Csr a(csr_.get());
        if (product.cols.data)
            a.cols.data = original_cols_.data();
        const GroupedProduct<T> grouped{a,
                                        chunks_.data(),
                                        static_cast<int>(chunks_.size()),
                                        chunk_entries_,
                                        static_cast<const T *>(product.x),
                                        width,
                                        chunk_sums_.data(),
                                        Output<T>(product),
                                        groups};
        Grid grid{groups.strips * spri_ceil_div((chunks_.size() + csr_->rows) << groups.lane_bits,
                                                threads * groups.tiles),
                  threads};
        const bool by_column = product.y.col_stride > 1 && groups.column_lane_bits > 1;
        if (by_column)
            grid.shared_bytes = ((block_size >> groups.lane_bits) + 1) * sizeof(T) *
                                (Packs * Width << groups.column_lane_bits);
        auto kernel = by_column ? grouped_kernel<T, Width, Packs, true>
                                : grouped_kernel<T, Width, Packs, false>;
        if constexpr (Width * sizeof(T) == 16 && std::is_floating_point_v<T> && Packs != 3)
            if (width / Width >= line_lanes && knob("DEEP", 0))
                kernel = knob("DEEP", 0) == 1 ? grouped_kernel<T, Width, Packs, false, 1>
                                              : grouped_kernel<T, Width, Packs, false, 2>;
        device.launch(kernel, grid, grouped);
        add_chunks(device, grouped);
    }

    Matrix csr_;
    spr_type type_;
    int chunk_entries_;
    Array<Chunk> chunks_;
    Array<T> chunk_sums_;
    Array<int> original_cols_;
};

} // namespace

MultiplierPointer make_grouped(const Device &device, const spr_matrix *csr,
                               const spri_multiply_request &request) {
    return with_scalar(request.type, [&](auto zero) -> MultiplierPointer {
        return std::make_unique<GroupedMultiplier<decltype(zero)>>(device, csr, request);
    });
}

} // namespace spri
