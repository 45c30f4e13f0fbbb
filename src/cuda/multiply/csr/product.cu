// The product with a CSR as it is. It serves a dense x, and products too few to repay encoding.
#include "cuda/multiply/csr/grouped_kernel.cuh"
#include "cuda/multiply/csr/segment_kernel.cuh"
#include "cuda/multiply/multiplier.cuh"

#include <cstdio>

namespace spri {
namespace {

// Wider operands go in panels, which bounds the workspace.
constexpr int64_t max_columns = 256;

// A chunk is about a resident thread's share of the entries. Shorter ones would spend too much on
// their partial sums, and longer ones would leave a few warps running at the end.
constexpr int64_t fewest_chunk_entries = 128;
constexpr int64_t most_chunk_entries = 512;

// A group doubles while each of its lanes has this many entries. That is soon while the GPU has
// idle threads, or while the group reads less than a sector of indices at once. Otherwise adding
// up the lanes' sums costs more than it saves.
constexpr int entries_to_fill_the_gpu = 2;
constexpr int entries_to_fill_a_sector = 5;
constexpr int entries_to_spread = 64;
constexpr int lane_bits_of_a_sector = 2;

// Small blocks with little work each keep the rows in progress close together, so that their x
// stays in L2. A tile gives each line of lanes about two rows, within these bounds.
constexpr int small_tile_threads = 128;
constexpr int64_t least_line_work = 32;
constexpr int64_t most_line_work = 128;

// Long rows find too little of their x in L1 that way. In one large block they move through their
// columns side by side, and share it. Its lines need several chunks' worth each to end together.
constexpr int large_tile_threads = 1024;
constexpr int64_t long_row_entries = 96;
constexpr int64_t large_tile_chunk_entries = 256;
constexpr int64_t least_large_line_work = 3 * large_tile_chunk_entries;
constexpr int64_t most_large_line_work = 6 * large_tile_chunk_entries;

int choose_tile_threads(const Device &device, const spr_matrix *csr) {
    const int64_t lines =
        int64_t{device.limits().multiprocessors} * large_tile_threads / line_lanes;
    const bool is_large =
        csr->nnz >= long_row_entries * csr->rows && csr->nnz >= least_large_line_work * lines;
    return is_large ? large_tile_threads : small_tile_threads;
}

int64_t choose_tile_work(const Device &device, const spr_matrix *csr, int threads) {
    const int lines = threads / line_lanes;
    if (threads == small_tile_threads)
        return lines * std::clamp(2 * csr->nnz / std::max<int64_t>(csr->rows, 1), least_line_work,
                                  most_line_work);
    // One block fills a multiprocessor, so the tiles come in whole waves.
    const int64_t share =
        spri_ceil_div(Segments::work_of(Csr(csr)), device.limits().multiprocessors);
    return spri_ceil_div(share, spri_ceil_div(share, lines * most_large_line_work));
}

int choose_chunk_entries(const Device &device, const spr_matrix *csr, int tile_threads) {
    const int64_t fewest =
        tile_threads == large_tile_threads ? large_tile_chunk_entries : fewest_chunk_entries;
    return static_cast<int>(
        std::clamp(csr->nnz / device.limits().resident_threads(), fewest, most_chunk_entries));
}

template <class Types>
void add_chunks(const Device &device, const CsrProduct<Types> &product) {
    const CsrItems items = product.items;
    device.for_each(int64_t{items.chunk_count} * product.width, [=] __device__(int64_t at) {
        const Chunk chunk = product.items.chunks[at / product.width];
        if (chunk.first_of_row != at / product.width)
            return;
        typename Types::Sum sum{};
#pragma unroll 8
        for (int64_t i = 0; i < chunk.count_of_row; i++)
            sum = sum + product.chunk_sums[at + i * product.width];
        product.output.store(chunk.row, static_cast<typename Types::Operand>(sum),
                             static_cast<int>(at % product.width));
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

// The same CSR with other column indices, which need not be sorted.
Matrix renumber_columns(const Device &device, const spr_matrix *csr, spri_indices old_of_new) {
    spr_matrix like = *csr;
    like.parts[SPR_COL_INDICES] = {};
    Matrix renumbered(device, like);
    const Csr a(csr);
    device.for_each(a.nnz, [=, cols = spri_col_indices(renumbered.get())] __device__(int64_t k) {
        spri_set(cols, k, spri_get(old_of_new, a.col(k)));
    });
    return renumbered;
}

Groups choose_groups(const Device &device, const spr_matrix *csr, int packs_in_a_row,
                     int packs_in_a_lane, int most_bits) {
    const int column_lane_bits =
        std::min(spri_bits_below(spri_ceil_div(packs_in_a_row, packs_in_a_lane)), most_bits);
    const int64_t strips = spri_ceil_div(packs_in_a_row, packs_in_a_lane << column_lane_bits);
    int lane_bits = column_lane_bits;
    for (; 1 << lane_bits < warp_size; lane_bits++) {
        int needed = entries_to_spread;
        if ((csr->rows * strips << lane_bits) < device.limits().resident_threads())
            needed = entries_to_fill_the_gpu;
        else if (lane_bits < lane_bits_of_a_sector)
            needed = entries_to_fill_a_sector;
        if ((csr->nnz / csr->rows) >> (lane_bits - column_lane_bits) < needed)
            break;
    }
    return {lane_bits, column_lane_bits, static_cast<unsigned>(strips)};
}

// The fewest packs in a lane that cover `lines` in as few strips as `most` would.
int even_packs(int64_t lines, int most) {
    return static_cast<int>(spri_ceil_div(lines, spri_ceil_div(lines, most)));
}

template <class Types>
class CsrMultiplier : public Multiplier {
    using T = typename Types::Operand;
    using Sum = typename Types::Sum;

public:
    CsrMultiplier(const Device &device, const spr_matrix *given, const spri_request &request,
                  bool lists_segments)
        : Multiplier(device), csr_(device, *given), storage_(request.types.storage),
          tile_threads_(choose_tile_threads(device, given)),
          chunk_entries_(choose_chunk_entries(device, given, tile_threads_)),
          chunks_(split_rows(device, Csr(given), chunk_entries_)) {
        columns = max_columns;
        scratch_bytes = chunks_.size() * sizeof(Sum);
        // Rows of a dense x fill whole sectors, so they are as well read where they lie.
        const bool is_only_permuted =
            request.serves_one_order && request.order == SPR_PERMUTED_ORDER;
        maps_x_from = request.col_map.data && request.columns > 1 && !is_only_permuted;
        csr_has_old_columns = maps_x_from && request.serves_one_order;
        if (csr_has_old_columns) {
            csr_ = renumber_columns(device, given, request.col_map);
        } else if (maps_x_from) {
            const spr_matrix pattern = spri_pattern_of(given);
            original_ = renumber_columns(device, &pattern, request.col_map);
            workspace_bytes = given->nnz * sizeof(int);
        }
        csr = csr_.get();
        if (lists_segments && Segments::can_list(items()))
            segments_ = Segments(device, items(), request.row_map,
                                 choose_tile_work(device, given, tile_threads_));
        describe();
    }

    void multiply(const Device &device, const spri_product &product) override {
        CsrProduct<Types> operands{items(), static_cast<const T *>(product.x),
                                   static_cast<int>(product.y.cols),
                                   static_cast<Sum *>(product.scratch), Output<T>(product)};
        if (product.cols.data && original_.get())
            operands.items.a.cols = spri_col_indices(original_.get());
        if (segments_.tiles() > 0 && fills_lines(operands.width) &&
            operands.output.has_aligned_rows(sizeof(uint4)))
            launch_segments(device, operands, product.rows.data != nullptr);
        else
            launch_groups<widest_pack<T>>(device, operands, product.y.col_stride > 1);
        add_chunks(device, operands);
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        Device::require(spri_open_csr_values(csr_.get(), storage_, positions, slots, device.error));
        describe();
    }

private:
    // Where rows are so uneven that some are in chunks, sorting them gains more than half-idle
    // lanes lose.
    bool fills_lines(int64_t width) const {
        const int fewest_packs = chunks_.size() > 0 ? line_lanes / 2 : line_lanes;
        return width % widest_pack<T> == 0 && width / widest_pack<T> >= fewest_packs;
    }

    CsrItems items() const {
        return {Csr(csr_.get()), chunks_.data(), static_cast<int>(chunks_.size()), chunk_entries_};
    }

    void describe() {
        bytes = spr_matrix_bytes(csr_.get()) + chunks_.bytes() + segments_.bytes();
        std::snprintf(encoding, sizeof encoding, "CSR, %s",
                      segments_.tiles() > 0 ? "segments sorted by length"
                                            : "a group of lanes a row");
    }

    void launch_segments(const Device &device, const CsrProduct<Types> &operands,
                         bool in_original_order) {
        // Each pack saves passing the entries round again, as far as the registers go.
        if (tile_threads_ == large_tile_threads)
            launch_segments<large_tile_threads, 2>(device, operands, in_original_order);
        else
            launch_segments<small_tile_threads, std::is_floating_point_v<T> ? 4 : 2>(
                device, operands, in_original_order);
    }

    template <int Threads, int Packs>
    void launch_segments(const Device &device, const CsrProduct<Types> &operands,
                         bool in_original_order) {
        const int64_t lines = spri_ceil_div(operands.width / widest_pack<T>, line_lanes);
        if constexpr (Packs > 1)
            if (even_packs(lines, Packs) < Packs)
                return launch_segments<Threads, Packs - 1>(device, operands, in_original_order);
        const SegmentsView view{segments_.data(), segments_.tile_starts(),
                                static_cast<unsigned>(spri_ceil_div(lines, Packs)),
                                in_original_order};
        device.launch(segment_kernel<Types, Threads, Packs>,
                      {segments_.tiles() * view.strips, Threads}, operands, view);
    }

    // The front layer has aligned x to the widest pack that divides its rows.
    template <int Width>
    void launch_groups(const Device &device, const CsrProduct<Types> &operands, bool by_column) {
        if constexpr (Width > 1)
            if (operands.width % Width != 0)
                return launch_groups<Width / 2>(device, operands, by_column);
        // The lanes that share an entry span about a cache line of x, and each takes as many packs
        // as it has registers for. Two packs halve the loads of the entries.
        constexpr bool is_wide = Width == widest_pack<T>;
        constexpr int line_bits = is_wide ? 3 : 4;
        constexpr int most_packs = is_wide ? 2 : 5;
        const int packs_in_a_row = operands.width / Width;
        const int packs = even_packs(spri_ceil_div(packs_in_a_row, 1 << line_bits), most_packs);
        launch_groups<Width, most_packs>(device, operands, by_column,
                                         packs_in_a_row >= line_lanes ? std::max(packs, 2) : packs,
                                         line_bits);
    }

    template <int Width, int Packs>
    void launch_groups(const Device &device, const CsrProduct<Types> &operands, bool by_column,
                       int packs, int line_bits) {
        if constexpr (Packs > 1)
            if (packs < Packs)
                return launch_groups<Width, Packs - 1>(device, operands, by_column, packs,
                                                       line_bits);
        const Groups groups =
            choose_groups(device, csr_.get(), operands.width / Width, Packs, line_bits);
        Grid grid{groups.strips *
                  spri_ceil_div(operands.items.count() << groups.lane_bits, block_size)};
        const bool turns_sums = by_column && groups.column_lane_bits > 1;
        if (turns_sums)
            grid.shared_bytes = ((block_size >> groups.lane_bits) + 1) * sizeof(Sum) *
                                (Packs * Width << groups.column_lane_bits);
        device.launch(turns_sums ? grouped_kernel<Types, Width, Packs, true>
                                 : grouped_kernel<Types, Width, Packs, false>,
                      grid, operands, groups);
    }

    Matrix csr_;
    Matrix original_; // its pattern with the old columns, for a plan that serves both orders
    spr_type storage_;
    int tile_threads_;
    int chunk_entries_;
    Array<Chunk> chunks_;
    Segments segments_;
};

spr_status make_csr(const spr_matrix *csr, const spri_request *request, bool lists_segments,
                    spri_multiplier **multiplier, spr_error *error) {
    return make_multiplier(csr, request, multiplier, error, [&](const Device &device, auto types) {
        return std::make_unique<CsrMultiplier<decltype(types)>>(device, csr, *request,
                                                                lists_segments);
    });
}

} // namespace
} // namespace spri

spr_status spri_make_segments(const spr_matrix *csr, const spri_request *request,
                              spri_multiplier **multiplier, spr_error *error) {
    return spri::make_csr(csr, request, true, multiplier, error);
}

spr_status spri_make_groups(const spr_matrix *csr, const spri_request *request,
                            spri_multiplier **multiplier, spr_error *error) {
    return spri::make_csr(csr, request, false, multiplier, error);
}
