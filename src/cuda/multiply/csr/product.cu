// The format "shares". It serves a dense x, an adjacency, and products too few to repay encoding.
#include "cuda/core/algorithms.cuh"
#include "cuda/formats/csr.cuh"
#include "cuda/multiply/csr/shares.cuh"
#include "cuda/multiply/multiplier.cuh"

#include <cstdio>

namespace spri {
namespace {

// A plan's wider operands go in panels, which bounds its workspace.
constexpr int64_t max_columns = 256;

// A longer strip would leave fewer of x's rows in L1. Once y far outgrows L2, twice as long a one
// gains more by reading the entries less often.
constexpr int64_t strip_bytes = 256;

// More packs in a lane mean fewer loads of entries, and more of x in flight. That pays while a
// group keeps this many lanes, and for the widest packs only in a product of so many terms.
constexpr int fewest_lanes_for_packs = 8;
constexpr int64_t fewest_terms_for_wide_packs = 1 << 27;

// Up to so many terms, launches take much of a product's time. It then reads an x that is stored by
// column where it lies, and lets up to half of its groups lead. In a larger one, few of them may.
constexpr int64_t strided_terms = 4000000, led_terms = 1 << 24;
constexpr int groups_to_a_leader = 16;

// A share has this many entries for each lane, so that a warp's loads of entries stay close.
constexpr int entries_for_a_lane = 8;

// Shorter rows gain less from a long share than they lose by fewer blocks, and the shortest scatter
// a warp's stores.
constexpr int64_t long_row_entries = 12, short_row_entries = 5;

// A small matrix has shorter shares, until it has this many tiles for each multiprocessor. Twice as
// many still run at once. A share this short is kept if that spares the second launch.
constexpr int64_t wanted_tiles = 2;
constexpr int most_led_share = 16;

// With more lanes, a row has too few tails for merging them to pay.
constexpr int most_merged_lanes = 2;

// A padded copy of x repays itself where its rows are read this often.
constexpr int64_t fewest_reads_to_pad = 13;

// Else a tile has at least these entries, which bounds the partial sums.
constexpr int64_t fewest_tile_entries = marked_entries * block_size / warp_size;

// The same CSR with other column indices, which need not be sorted.
Matrix renumber_columns(const Device &device, const spr_matrix *csr, spri_indices old_of_new) {
    spr_matrix like = *csr;
    like.parts[SPR_COL_INDICES] = {};
    Matrix renumbered(device, like);
    const Csr a(csr);
    device.for_each(a.nnz, [=, cols = spri_col_indices(renumbered.get())] __device__(int64_t k) {
        spri_set(cols, k, spri_mapped(old_of_new, a.col(k)));
    });
    return renumbered;
}

struct RowCounts {
    int filled;
    int longest;
};

// `targets` may be null.
RowCounts list_rows(const Device &device, const Csr &a, spri_indices old_of_new, int *rows,
                    int *targets, const Array<Mark> &marks) {
    const Array<int> ordinals(device, a.rows + 2); // which end with the counts
    int *before = ordinals.data();
    device.for_each(a.rows + 2, [=] __device__(int64_t row) {
        before[row] = row < a.rows && a.length(row) > 0;
    });
    lengths_to_offsets(device, spri_indices_of(before, false), a.rows);
    device.for_each(marks.size(), [=, marks = marks.data()] __device__(int64_t i) {
        const int64_t row = spri_lower_bound(a.offsets, 0, a.rows + 1, i * marked_entries + 1) - 1;
        marks[i] = {0, before[row]};
    });
    device.for_each(a.rows + 1, [=, marks = marks.data()] __device__(int64_t row) {
        const bool is_filled = row < a.rows && a.length(row) > 0;
        const int64_t at = is_filled ? before[row] : before[a.rows] + row - before[row];
        rows[at] = static_cast<int>(row);
        if (targets)
            targets[at] = row < a.rows ? static_cast<int>(spri_get(old_of_new, row)) : 0;
        if (!is_filled)
            return;
        if (a.length(row) > __ldcg(before + a.rows + 1))
            atomicMax(before + a.rows + 1, static_cast<int>(spri_min(a.length(row), INT_MAX)));
        atomicOr(
            reinterpret_cast<unsigned long long *>(&marks[(a.end(row) - 1) / marked_entries].ends),
            1ULL << (a.end(row) - 1) % marked_entries);
    });
    return device.read(reinterpret_cast<const RowCounts *>(before + a.rows));
}

bool is_aligned(const void *data) {
    return reinterpret_cast<uintptr_t>(data) % sizeof(uint4) == 0;
}

template <class T>
SharesProduct<T> describe_product(const SharesView &a, spri_edge_values values,
                                  const spri_product &given) {
    using Sum = SumOf<T>;
    SharesProduct<T> product{};
    product.a = a;
    product.values = values;
    if (values.data || values.winners)
        product.places = static_cast<const unsigned *>(given.places.data);
    product.value_bytes = spr_type_size(values.type);
    product.edge_bytes = product.value_bytes * values.heads;
    const bool is_run = is_aligned(values.data) && !product.places && values.heads == 1;
    product.source = !values.data                        ? Source::ones
                     : product.value_bytes < sizeof(Sum) ? Source::narrow
                     : is_run                            ? Source::run
                                                         : Source::sums;
    product.x = static_cast<const char *>(given.x);
    product.x_row_bytes = static_cast<unsigned>(given.x_stride * sizeof(T));
    product.x_col_bytes = given.x_col_stride * sizeof(T);
    product.y_col_bytes = given.y.col_stride * sizeof(T);
    product.y = static_cast<char *>(given.y.data);
    product.y_row_bytes = static_cast<unsigned>(given.y.row_stride * sizeof(T));
    product.y_width = static_cast<int>(given.y.cols);
    product.width = given.x_is_padded ? static_cast<int>(given.x_stride) : product.y_width;
    product.averages = given.reduction == SPR_REDUCE_MEAN;
    product.negates = given.reduction == SPR_REDUCE_MIN;
    product.alpha = Scalar<Sum>::from(product.negates ? spr_complex{-1, 0} : given.alpha);
    product.beta = Scalar<Sum>::from(given.beta);
    product.scales =
        given.alpha.real != 1 || given.alpha.imag != 0 || product.averages || product.negates;
    product.adds = given.beta.real != 0 || given.beta.imag != 0;
    product.partial = static_cast<Sum *>(given.scratch);
    return product;
}

int64_t most_tiles(const Limits &limits, int64_t nnz) {
    const int64_t shortest = batch_entries * block_size / warp_size;
    return std::max(
        spri_ceil_div(nnz, fewest_tile_entries),
        std::min(spri_ceil_div(nnz, shortest), 6 * wanted_tiles * limits.multiprocessors));
}

Tiling choose_tiling(const Limits &limits, const SharesView &a, int64_t width, int lanes,
                     int64_t strips) {
    Tiling tiling{};
    tiling.lanes = lanes;
    tiling.groups = block_size / lanes;
    tiling.share = std::min(entries_for_a_lane << spri_bits_below(lanes),
                            marked_entries / (a.nnz >= long_row_entries * a.filled_rows ? 1 : 2));
    if (a.nnz < short_row_entries * a.filled_rows)
        tiling.share = std::max(tiling.share / 2, entries_for_a_lane);
    const int most_lead = tiling.groups / (a.nnz * width <= led_terms ? 2 : groups_to_a_leader);
    const auto can_lead = [&](int share) { return a.longest_row <= most_lead * share; };
    const auto tiles = [&] { return spri_ceil_div(a.nnz, tiling.tile_entries()); };
    while (tiling.share > batch_entries &&
           tiles() * strips < wanted_tiles * limits.multiprocessors &&
           (tiling.share > most_led_share || can_lead(tiling.share / 2) || !can_lead(tiling.share)))
        tiling.share /= 2;
    while (tiles() > most_tiles(limits, a.nnz))
        tiling.share *= 2;
    if (can_lead(tiling.share))
        tiling.lead = static_cast<int>(spri_ceil_div(a.longest_row, tiling.share));
    tiling.merges_warps =
        lanes <= most_merged_lanes && a.longest_row >= 2 * tiling.share * warp_size / lanes;
    tiling.tiles = static_cast<unsigned>(tiles());
    tiling.blocks = tiling.tiles + spri_ceil_div(a.all_rows - a.filled_rows,
                                                 tiling.groups * empty_rows_in_a_share);
    return tiling;
}

template <int Width, int Packs, Fold How, class T>
void launch(const Device &device, SharesProduct<T> product) {
    const int64_t lanes_in_all = spri_ceil_div(product.width, Width * Packs);
    const int64_t row_bytes = product.width * sizeof(T);
    const int64_t bytes =
        strip_bytes * (row_bytes * product.a.all_rows > 2 * device.limits().cache_bytes ? 2 : 1);
    const int64_t strips =
        std::max(spri_ceil_div(lanes_in_all, warp_size), (row_bytes + bytes / 2) / bytes);
    product.tiling = choose_tiling(device.limits(), product.a, product.width,
                                   static_cast<int>(spri_ceil_div(lanes_in_all, strips)), strips);
    Grid grid{product.tiling.blocks * spri_ceil_div(lanes_in_all, product.tiling.lanes), block_size,
              block_size * Packs * Width * sizeof(SumOf<T>) + product.tiling.groups * sizeof(int2)};
    grid.starts_early = true;
    device.launch(shares_kernel<T, Width, Packs, How>, grid, product);
    if (product.tiling.lead > 0)
        return;
    grid.blocks = spri_ceil_div(int64_t{product.tiling.tiles} * product.width, block_size);
    grid.shared_bytes = 0;
    device.launch(seams_kernel < T, How == Fold::maximum ? How : Fold::sum >, grid, product);
}

template <class T>
void launch(const Device &device, const SharesProduct<T> &product, spr_reduction reduction) {
    if constexpr (sizeof(T) <= sizeof(float))
        if (product.width > product.y_width)
            return launch<widest_pack<T>, 1, Fold::sum_of_padded>(device, product);
    const bool is_by_row = product.x_col_bytes == sizeof(T) && product.y_col_bytes == sizeof(T);
    const size_t alignment =
        !is_by_row | alignment_of<T>(product.x, product.width / product.values.heads) |
        reinterpret_cast<uintptr_t>(product.y) | product.x_row_bytes | product.y_row_bytes;
    if constexpr (is_real<T>)
        if (reduction >= SPR_REDUCE_MAX || product.values.winners)
            return with_pack_width<T>(alignment, [&](auto found) {
                constexpr int width = decltype(found)::value == widest_pack<T> ? widest_pack<T> : 1;
                if (product.values.winners)
                    launch<width, 1, Fold::sum_of_winners>(device, product);
                else
                    launch<width, 1, Fold::maximum>(device, product);
            });
    with_pack_width<T>(alignment, [&](auto found) {
        constexpr int width = decltype(found)::value;
        constexpr int packs = width * sizeof(T) <= sizeof(float) ? 4 : 2;
        // Other lanes lack the registers.
        if constexpr (std::is_same_v<T, float> || (std::is_same_v<T, __nv_bfloat16> && packs == 4))
            if (product.values.heads == 1 &&
                product.width >= fewest_lanes_for_packs * packs * width &&
                (can_gather<T, width, packs> ||
                 (product.source != Source::sums &&
                  product.a.nnz * product.width >= fewest_terms_for_wide_packs)))
                return launch<width, packs, Fold::sum>(device, product);
        launch<width, 1, Fold::sum>(device, product);
    });
}

class SharesMultiplier : public Multiplier {
public:
    SharesMultiplier(const Device &device, const spr_matrix *given, const spri_request &request)
        : Multiplier(device), csr_(device, *given), storage_(request.types.storage),
          marks_(device, given->nnz / marked_entries + 1), rows_(device, given->rows + 1) {
        columns = max_columns;
        works_on_rows = true;
        strided_columns = strided_terms / (given->nnz + given->rows + 1);
        pads_x_from = given->nnz >= fewest_reads_to_pad * given->cols ? strided_columns + 1 : 0;
        partial_rows = 2 * most_tiles(device.limits(), given->nnz);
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
        if (!is_aligned(spri_col_indices(csr_.get()).data))
            csr_ = renumber_columns(device, given, spri_no_map());
        csr = csr_.get();
        if (request.row_map.data)
            original_rows_ = Array<int>(device, rows_.size());
        counts_ = list_rows(device, Csr(given), request.row_map, rows_.data(),
                            original_rows_.data(), marks_);
        count_bytes();
        std::snprintf(encoding, sizeof encoding, "CSR, in equal shares of the entries");
    }

    void multiply(const Device &device, const spri_product &product) override {
        const Matrix &indices = product.cols.data && original_.get() ? original_ : csr_;
        const SharesView a{
            spri_offsets(csr), static_cast<const unsigned *>(spri_col_indices(indices.get()).data),
            csr->nnz,          marks_.data(),
            rows_.data(),      product.rows.data ? original_rows_.data() : rows_.data(),
            counts_.filled,    static_cast<int>(csr->rows),
            counts_.longest};
        with_operand(product.type, [&](auto zero) {
            launch(device,
                   describe_product<decltype(zero)>(a, spri_values_for(csr, &product), product),
                   product.reduction);
        });
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        Device::require(spri_open_csr_values(csr_.get(), storage_, positions, slots, device.error));
        count_bytes();
    }

private:
    void count_bytes() {
        bytes = spr_matrix_bytes(csr) + marks_.bytes() + rows_.bytes() + original_rows_.bytes();
    }

    Matrix csr_;
    Matrix original_; // its pattern with the old columns, for a plan that serves both orders
    spr_type storage_;
    Array<Mark> marks_;
    Array<int> rows_;
    Array<int> original_rows_;
    RowCounts counts_{};
};

} // namespace
} // namespace spri

spr_status spri_make_shares(const spr_matrix *csr, const spri_request *request,
                            spri_multiplier **multiplier, spr_error *error) {
    return spri::guarded(csr->context, error, [&](const spri::Device &device) {
        *multiplier = new spri::SharesMultiplier(device, csr, *request);
    });
}
