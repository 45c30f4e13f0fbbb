// The product with a CSR, a group of lanes a row. It serves dense matrices, and products too few
// to repay slicing. A group's lanes are spread over the row's entries and over x's columns.
#include "cuda/multiply/chunks.cuh"
#include "cuda/multiply/multiplier.cuh"

#include <cstdio>

namespace spri {
namespace {

constexpr int64_t max_columns = 256;

// Adjacent columns of x that one instruction loads.
template <class T, int Width>
struct alignas(Width * sizeof(T)) Pack {
    T at[Width];
};

template <class T, int Width>
__device__ Pack<T, Width> load_pack(const char *address) {
    using Words = std::conditional_t<sizeof(T) * Width == 16, uint4,
                                     std::conditional_t<sizeof(T) * Width == 8, uint2, unsigned>>;
    const Words words = __ldg(reinterpret_cast<const Words *>(address));
    Pack<T, Width> pack;
    memcpy(&pack, &words, sizeof pack);
    return pack;
}

struct Groups {
    int lane_bits;        // log2 of the lanes in a group
    int column_lane_bits; // of those that share an entry
    unsigned strips;      // of columns; a group does one
};

template <class T>
struct GroupedProduct {
    Csr a;
    const Chunk *chunks;
    int chunk_count;
    int chunk_entries;
    const T *x;
    int width;
    T *chunk_sums;
    Output<T> output;
    Groups groups;

    // Work items are the chunks and then the rows. A row in chunks is an item with begin > end.
    __device__ spri_range entries_of(int64_t item) const {
        if (item < chunk_count) {
            const Chunk chunk = chunks[item];
            const int64_t begin = a.begin(chunk.row) + (item - chunk.first_of_row) * chunk_entries;
            return {begin, begin + chunk.entries};
        }
        const int64_t row = item - chunk_count;
        return row < a.rows && a.length(row) <= chunk_entries ? spri_range{a.begin(row), a.end(row)}
                                                              : spri_range{1, 0};
    }

    template <int Width>
    __device__ void store(int64_t item, int col, Pack<T, Width> sums) const {
        T *plain = item < chunk_count ? chunk_sums + item * width
                                      : output.plain_row(item - chunk_count, sizeof sums);
        if (plain)
            *reinterpret_cast<Pack<T, Width> *>(plain + col) = sums;
        else
#pragma unroll
            for (int i = 0; i < Width; i++)
                output.store(item - chunk_count, sums.at[i], col + i);
    }
};

// Adds every `stride`th of `count` entries to the sums of a lane's packs, which start at xs[] in
// x's first row. Past the last entry, a batch adds 0 times 0.
template <int Packs, int Width, class T>
__device__ void add_entries(Pack<T, Width> (&sums)[Packs], const unsigned *cols, const T *values,
                            int count, int stride, const char *const (&xs)[Packs],
                            unsigned row_bytes) {
    constexpr int batch = Packs == 1   ? 4
                          : Packs <= 3 ? 2
                                       : 1; // more warps hide more than longer batches do
#pragma unroll 1
    for (int first = 0; first < count; first += batch * stride) {
        unsigned rows[batch] = {};
        T factors[batch] = {};
        Pack<T, Width> packs[batch][Packs] = {};
#pragma unroll
        for (int i = 0; i < batch; i++) {
            if (const int k = first + i * stride; i == 0 || k < count) {
                rows[i] = __ldg(cols + k);
                factors[i] = values ? Scalar<T>::read_only(values + k) : Scalar<T>::one();
            }
        }
#pragma unroll
        for (int i = 0; i < batch; i++)
#pragma unroll
            for (int p = 0; p < Packs; p++)
                if (i == 0 || first + i * stride < count)
                    packs[i][p] = load_pack<T, Width>(xs[p] + uint64_t{rows[i]} * row_bytes);
#pragma unroll
        for (int i = 0; i < batch; i++)
#pragma unroll
            for (int j = 0; j < Packs * Width; j++) {
                T &sum = sums[j / Width].at[j % Width];
                sum = sum + factors[i] * packs[i][j / Width].at[j % Width];
            }
    }
}

// For a y stored by column. The block turns its strip of sums round in shared memory, so that
// neighbouring threads write neighbouring rows.
template <int Packs, int Width, class T>
__device__ void store_by_column(const GroupedProduct<T> &product,
                                const Pack<T, Width> (&sums)[Packs], int64_t first_item,
                                int first_col) {
    const Groups groups = product.groups;
    const int items = block_size >> groups.lane_bits;
    const int column_lanes = 1 << groups.column_lane_bits;
    const int lane = lane_id() & ((1 << groups.lane_bits) - 1);
    T *turned = dynamic_shared<T>();
    if (lane < column_lanes)
#pragma unroll
        for (int j = 0; j < Packs * Width; j++)
            turned[((j / Width * column_lanes + lane) * Width + j % Width) * (items + 1) +
                   (threadIdx.x >> groups.lane_bits)] = sums[j / Width].at[j % Width];
    __syncthreads();
    const int mine = static_cast<int>(threadIdx.x) & (items - 1);
    const int64_t item = first_item + mine;
    const spri_range entries = product.entries_of(item);
    const int cols = entries.begin > entries.end
                         ? 0
                         : min(Packs * column_lanes * Width, product.width - first_col);
    const int64_t start = item < product.chunk_count || cols == 0
                              ? 0
                              : product.output.start_of(item - product.chunk_count);
    const int lanes = 1 << groups.lane_bits;
#pragma unroll 4
    for (int col = static_cast<int>(threadIdx.x) * lanes / block_size; col < cols; col += lanes) {
        const T sum = turned[col * (items + 1) + mine];
        if (item < product.chunk_count)
            product.chunk_sums[item * product.width + first_col + col] = sum;
        else
            product.output.store_from(start, sum, first_col + col);
    }
}

template <class T, int Width, int Packs, bool ByColumn>
__global__ void __launch_bounds__(block_size) grouped_kernel(const GroupedProduct<T> product) {
    const Groups groups = product.groups;
    const int lanes = 1 << groups.lane_bits;
    const int column_lanes = 1 << groups.column_lane_bits;
    const int entry_lane = (lane_id() & (lanes - 1)) >> groups.column_lane_bits;
    const int strip_col =
        static_cast<int>(blockIdx.x % groups.strips) * Packs * column_lanes * Width;
    const int first_col = strip_col + (lane_id() & (column_lanes - 1)) * Width;
    const int64_t first_item =
        int64_t{blockIdx.x / groups.strips} * (block_size >> groups.lane_bits);
    const int64_t item = first_item + (threadIdx.x >> groups.lane_bits);
    const spri_range entries = product.entries_of(item);
    const char *xs[Packs];
#pragma unroll
    for (int p = 0; p < Packs; p++) // lanes past the last column repeat it
        xs[p] = pinned(reinterpret_cast<const char *>(
            product.x + min(first_col + p * column_lanes * Width, product.width - Width)));
    const int64_t first = entries.begin + entry_lane;
    const auto *values = static_cast<const T *>(product.a.values.data);
    Pack<T, Width> sums[Packs] = {};
    add_entries(sums, pinned(static_cast<const unsigned *>(product.a.cols.data) + first),
                pinned(values ? values + first : nullptr), static_cast<int>(entries.end - first),
                lanes / column_lanes, xs, product.width * sizeof(T));
    for (int mask = column_lanes; mask < lanes; mask *= 2)
#pragma unroll
        for (int j = 0; j < Packs * Width; j++) {
            T &sum = sums[j / Width].at[j % Width];
            sum = sum + Scalar<T>::shuffle_xor(sum, mask);
        }
    if constexpr (ByColumn)
        store_by_column(product, sums, first_item, strip_col);
    else if (entries.begin <= entries.end && entry_lane == 0)
#pragma unroll
        for (int p = 0; p < Packs; p++)
            if (const int col = first_col + p * column_lanes * Width; col < product.width)
                product.store(item, col, sums[p]);
}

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
        if (entries_in_a_lane < (!is_full ? 2 : lane_bits < 2 ? 5 : 64))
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
          chunk_entries_(static_cast<int>(
              std::clamp<int64_t>(csr->nnz / device.limits().resident_threads(), 128, 512))),
          chunks_(split_rows(device, Csr(csr), chunk_entries_)) {
        columns = std::min(request.columns, max_columns);
        chunk_sums_ = Array<T>(device, chunks_.size() * columns);
        bytes = spr_matrix_bytes(csr) + chunks_.bytes();
        workspace_bytes = chunk_sums_.bytes();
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
        const Groups groups = choose_groups(device, csr_.get(), width / Width, Packs, line_bits);
        const GroupedProduct<T> grouped{Csr(csr_.get()),
                                        chunks_.data(),
                                        static_cast<int>(chunks_.size()),
                                        chunk_entries_,
                                        static_cast<const T *>(product.x),
                                        width,
                                        chunk_sums_.data(),
                                        Output<T>(product),
                                        groups};
        Grid grid{groups.strips *
                  spri_ceil_div((chunks_.size() + csr_->rows) << groups.lane_bits, block_size)};
        const bool by_column = product.y.col_stride > 1 && groups.column_lane_bits > 1;
        if (by_column)
            grid.shared_bytes = ((block_size >> groups.lane_bits) + 1) * sizeof(T) *
                                (Packs * Width << groups.column_lane_bits);
        device.launch(by_column ? grouped_kernel<T, Width, Packs, true>
                                : grouped_kernel<T, Width, Packs, false>,
                      grid, grouped);
        add_chunks(device, grouped);
    }

    Matrix csr_;
    spr_type type_;
    int chunk_entries_;
    Array<Chunk> chunks_;
    Array<T> chunk_sums_;
};

} // namespace

MultiplierPointer make_grouped(const Device &device, const spr_matrix *csr,
                               const spri_multiply_request &request) {
    return with_scalar(request.type, [&](auto zero) -> MultiplierPointer {
        return std::make_unique<GroupedMultiplier<decltype(zero)>>(device, csr, request);
    });
}

} // namespace spri
