// Encoding a CSR in the sliced format: split off the long rows, choose each tile's coding, and
// write the tiles.
#include "cuda/multiply/sliced_format.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/core/atomics.cuh"

#include <cstdio>
#include <numeric>

namespace spri {
namespace {

constexpr int chunk_overhead_steps = 6; // a chunk's header, reduction and store, in steps
constexpr int max_run = 4;

__device__ cg::thread_block_tile<warp_size> this_warp() {
    return cg::tiled_partition<warp_size>(cg::this_thread_block());
}

__device__ int warp_min(int value) {
    return cg::reduce(this_warp(), value, cg::less<int>());
}

__device__ int warp_max(int value) {
    return cg::reduce(this_warp(), value, cg::greater<int>());
}

__device__ int warp_total(int value) {
    return cg::reduce(this_warp(), value, cg::plus<int>());
}

// The most steps in a tile. A small matrix gets short tiles, so that it still fills the GPU.
struct Grain {
    int slice_steps;
    int chunk_entries;

    Grain(const Device &device, int64_t nnz) {
        const int64_t steps = 4 * nnz / device.limits().resident_threads();
        slice_steps = static_cast<int>(std::clamp<int64_t>(steps, 12, long_row - 1));
        chunk_entries = static_cast<int>(std::clamp<int64_t>(steps, 8, 32)) * warp_size;
    }
};

// A slice takes as many steps as its longest row, while a row in chunks takes a 32nd of its length
// and some overhead. Each lane prices its own length as the limit, and the cheapest wins.
__device__ int longest_kept(int length, Grain grain) {
    const int always_kept = min(warp_size, grain.slice_steps);
    const int limit = max(min(length, grain.slice_steps), always_kept);
    int cost = limit;
    for (int lane = 0; lane < warp_size; lane++) {
        const int other = __shfl_sync(all_lanes, length, lane);
        if (other > limit)
            cost += min(other, 2 * long_row) / warp_size + chunk_overhead_steps;
    }
    const int cheapest = warp_min(cost);
    return warp_max(cost == cheapest ? limit : 0);
}

// One lane's entries in the CSR.
struct Lane {
    const int *cols;
    int64_t first;
    int stride;
    int length;
    int row;

    __device__ int64_t entry(int k) const { return first + int64_t{k} * stride; }
    __device__ int col(int k) const { return cols[entry(k)]; }
};

struct Tiling {
    Csr a;
    Grain grain;
    const Chunk *chunks;
    const uint8_t *lengths;
    int chunk_count;

    __device__ Lane lane_of(int tile) const {
        const int *cols = static_cast<const int *>(a.cols.data);
        if (tile < chunk_count) {
            const Chunk chunk = chunks[tile];
            const int64_t skipped = int64_t{tile - chunk.first_of_row} * grain.chunk_entries;
            return {cols, a.begin(chunk.row) + skipped + lane_id(), warp_size,
                    chunk_lane_length(chunk), chunk.row};
        }
        const int row = (tile - chunk_count) * warp_size + lane_id();
        if (lengths[row] == long_row)
            return {cols, 0, 1, 0, row};
        return {cols, a.begin(row), 1, lengths[row], row};
    }
};

// Calls visit(step, diagonal, k) for each diagonal of a slice in rising order, where k is the
// lane's entry on it, or -1. Returns their number, giving up once it is over `limit`.
template <class Visit>
__device__ int walk_diagonals(const Lane &lane, int limit, Visit visit) {
    int step = 0;
    for (int k = 0; step <= limit; step++) {
        const int mine = k < lane.length ? lane.col(k) - lane.row : INT32_MAX;
        const int offset = warp_min(mine);
        if (offset == INT32_MAX)
            break;
        visit(step, Diagonal{offset, __ballot_sync(all_lanes, mine == offset)},
              mine == offset ? k : -1);
        k += mine == offset;
    }
    return step;
}

// The longest run length such that all lanes consist of runs of adjacent columns, and every step
// from run to run fits 16 bits. 0 if even single steps do not.
__device__ int longest_run(const Lane &lane, int base) {
    unsigned possible = 0;
    for (int run = 1; run <= max_run; run++)
        possible |= static_cast<unsigned>(lane.length % run == 0) << run;
    for (int k = 0, previous = base; k < lane.length && possible; k++) {
        const int step = lane.col(k) - previous;
        previous += step;
#pragma unroll
        for (int run = 1; run <= max_run; run++)
            if (k % run == 0 ? step > UINT16_MAX - (run - 1) : step != 1)
                possible &= ~(1U << run);
    }
    for (int run = max_run; run > 0; run--)
        if (__all_sync(all_lanes, (possible >> run) & 1))
            return run;
    return 0;
}

struct Choice {
    TileHeader header;
    int entries;
    int code_bytes;
};

__device__ Choice choose_coding(const Lane &lane) {
    const int entries = warp_total(lane.length);
    const int longest = warp_max(lane.length);
    const int base = warp_min(lane.length > 0 ? lane.col(0) : INT32_MAX);
    const auto choice = [&](Coding coding, int steps, int code_bytes) {
        return Choice{{0, 0, base, static_cast<uint16_t>(steps), coding}, entries, code_bytes};
    };
    const int run = longest_run(lane, base);
    const Choice by_entry =
        run == 0 ? choice(Coding::absolute, longest, entries * int{sizeof(int)})
                 : choice(static_cast<Coding>(static_cast<int>(Coding::steps) + run - 1),
                          longest / run, entries / run * int{sizeof(uint16_t)});
    if (lane.stride > 1)
        return by_entry;
    // Half-empty diagonals would cost more in steps than they save in bytes.
    const int limit = min(2 * longest, by_entry.code_bytes / int{sizeof(Diagonal)});
    const int diagonals = walk_diagonals(lane, limit, [](int, Diagonal, int) {});
    if (diagonals > limit)
        return by_entry;
    if (entries == diagonals * warp_size)
        return choice(Coding::full_diagonals, diagonals, diagonals * int{sizeof(int)});
    return choice(Coding::diagonals, diagonals, diagonals * int{sizeof(Diagonal)});
}

__device__ void write_diagonals(const Lane &lane, const TileHeader &header, char *codes,
                                Values from, Values to) {
    int64_t next = int64_t{header.values} * value_unit;
    walk_diagonals(lane, header.steps, [&](int step, Diagonal diagonal, int k) {
        if (lane_id() == 0 && header.coding == Coding::diagonals)
            reinterpret_cast<Diagonal *>(codes)[step] = diagonal;
        else if (lane_id() == 0)
            reinterpret_cast<int *>(codes)[step] = diagonal.offset;
        if (k >= 0)
            to.copy(next + rank_among(diagonal.lanes), from, lane.entry(k));
        next += __popc(diagonal.lanes);
    });
}

__device__ void write_entries(const Lane &lane, const TileHeader &header, char *codes, Values from,
                              Values to) {
    const bool absolute = header.coding == Coding::absolute;
    const int run =
        absolute ? 1 : static_cast<int>(header.coding) - static_cast<int>(Coding::steps) + 1;
    const int64_t first_value = int64_t{header.values} * value_unit;
    for (int step = 0, next = 0, previous = header.base; step < header.steps; step++) {
        const int k = step * run;
        const unsigned lanes = __ballot_sync(all_lanes, k < lane.length);
        if (k < lane.length) {
            const int rank = rank_among(lanes);
            if (absolute)
                reinterpret_cast<int *>(codes)[next + rank] = lane.col(k);
            else
                reinterpret_cast<uint16_t *>(codes)[next + rank] =
                    static_cast<uint16_t>(lane.col(k) - previous);
            previous = lane.col(k);
            for (int i = 0; i < run; i++)
                to.copy(first_value + next * run + i * __popc(lanes) + rank, from,
                        lane.entry(k + i));
        }
        next += __popc(lanes);
    }
}

// Fills `lengths`, and lists the chunks of the rows that are too long.
Array<Chunk> split_rows(const Device &device, const Csr &a, Grain grain, int64_t padded_rows,
                        uint8_t *lengths) {
    const IndexArray storage(device, padded_rows + 1, false);
    const spri_indices first_chunks = storage.view();
    device.for_each(padded_rows, [=] __device__(int64_t row) {
        const int length = row < a.rows ? static_cast<int>(a.length(row)) : 0;
        const bool chunked = length > longest_kept(length, grain);
        lengths[row] = static_cast<uint8_t>(chunked || row >= a.rows ? long_row : length);
        spri_set(first_chunks, row, chunked ? (length - 1) / grain.chunk_entries + 1 : 0);
    });
    lengths_to_offsets(device, first_chunks, padded_rows);
    const int64_t count = device.read(first_chunks, padded_rows);
    Array<Chunk> chunks(device, count);
    device.for_each(count, [=, chunks = chunks.data()] __device__(int64_t index) {
        const int64_t row = spri_lower_bound(first_chunks, 0, padded_rows, index + 1) - 1;
        const int64_t first = spri_get(first_chunks, row);
        const int64_t left = a.length(row) - (index - first) * grain.chunk_entries;
        chunks[index] = {
            static_cast<int>(row), static_cast<int>(spri_min(left, grain.chunk_entries)),
            static_cast<int>(first), static_cast<int>(spri_get(first_chunks, row + 1) - first)};
    });
    return chunks;
}

void size_tiles(const Device &device, const Tiling &tiling, int tiles, TileHeader *headers,
                spri_indices value_starts, spri_indices code_starts, Count *entries_by_coding) {
    device.for_each(int64_t{tiles} * warp_size, [=] __device__(int64_t thread) {
        const int tile = static_cast<int>(thread / warp_size);
        const Choice choice = choose_coding(tiling.lane_of(tile));
        if (lane_id() > 0)
            return;
        headers[tile] = choice.header;
        spri_set(value_starts, tile, spri_ceil_div(choice.entries, value_unit));
        spri_set(code_starts, tile, spri_ceil_div(choice.code_bytes, code_unit));
        add_to(entries_by_coding + static_cast<int>(choice.header.coding), choice.entries);
    });
    lengths_to_offsets(device, value_starts, tiles);
    lengths_to_offsets(device, code_starts, tiles);
}

void write_tiles(const Device &device, const Tiling &tiling, int tiles, TileHeader *headers,
                 spri_indices value_starts, spri_indices code_starts, char *codes, Values values) {
    device.for_each(tiles, [=] __device__(int64_t tile) {
        headers[tile].values = static_cast<uint32_t>(spri_get(value_starts, tile));
        headers[tile].codes = static_cast<uint32_t>(spri_get(code_starts, tile));
    });
    device.for_each(int64_t{tiles} * warp_size, [=] __device__(int64_t thread) {
        const int tile = static_cast<int>(thread / warp_size);
        const TileHeader header = headers[tile];
        const Lane lane = tiling.lane_of(tile);
        char *own_codes = codes + int64_t{header.codes} * code_unit;
        if (header.coding <= Coding::diagonals)
            write_diagonals(lane, header, own_codes, tiling.a.values, values);
        else
            write_entries(lane, header, own_codes, tiling.a.values, values);
    });
}

} // namespace

SlicedMatrix::SlicedMatrix(const Device &device, const spr_matrix *csr)
    : is_pattern_(csr->type == SPR_PATTERN) {
    const Csr a(csr);
    const Grain grain(device, a.nnz);
    const int64_t slices = spri_ceil_div(a.rows, warp_size);
    lengths_ = Array<uint8_t>(device, slices * warp_size);
    chunks_ = split_rows(device, a, grain, slices * warp_size, lengths_.data());
    chunk_count_ = static_cast<int>(chunks_.bytes() / sizeof(Chunk));
    tile_count_ = chunk_count_ + static_cast<int>(slices);
    headers_ = Array<TileHeader>(device, tile_count_);

    const Tiling tiling{a, grain, chunks_.data(), lengths_.data(), chunk_count_};
    const IndexArray value_starts(device, tile_count_ + 1, true);
    const IndexArray code_starts(device, tile_count_ + 1, true);
    const Array<Count> census(device, coding_count);
    device.fill_bytes(census.data(), 0, census.bytes());
    size_tiles(device, tiling, tile_count_, headers_.data(), value_starts.view(),
               code_starts.view(), census.data());
    device.download(entries_by_coding_, census.data(), census.bytes());
    const int64_t value_units = device.read(value_starts.view(), tile_count_);
    const int64_t code_units = device.read(code_starts.view(), tile_count_);
    if (std::max(value_units, code_units) > UINT32_MAX)
        throw Failure{SPRI_FAIL(
            device.error, SPR_ERROR_RANGE,
            "%" PRId64 " entries are too many for the tuned kernel; use cusparse", a.nnz)};
    values_ =
        Array<char>(device, (value_units + 1) * value_unit * static_cast<int64_t>(a.values.size));
    codes_ = Array<char>(device, code_units * code_unit + code_slack);
    write_tiles(device, tiling, tile_count_, headers_.data(), value_starts.view(),
                code_starts.view(), codes_.data(), {values_.data(), a.values.size});
}

SlicedView SlicedMatrix::view() const {
    return {headers_.data(),
            chunks_.data(),
            lengths_.data(),
            codes_.data(),
            is_pattern_ ? nullptr : values_.data(),
            chunk_count_,
            tile_count_};
}

size_t SlicedMatrix::bytes() const {
    return headers_.bytes() + chunks_.bytes() + lengths_.bytes() + codes_.bytes() + values_.bytes();
}

double SlicedMatrix::share_of(Coding coding) const {
    const int64_t entries =
        std::accumulate(entries_by_coding_, entries_by_coding_ + coding_count, int64_t{0});
    return static_cast<double>(entries_by_coding_[static_cast<int>(coding)]) /
           static_cast<double>(std::max<int64_t>(entries, 1));
}

void SlicedMatrix::describe(char *text, size_t size) const {
    static const char *const names[coding_count] = {"full diagonals", "diagonals", "32-bit columns",
                                                    "16-bit steps",   "runs of 2", "runs of 3",
                                                    "runs of 4"};

    size_t length = 0;
    const auto append = [&](const char *format, auto... arguments) {
        length += std::snprintf(text + length, size - length, format, arguments...);
        length = std::min(length, size - 1);
    };
    append("sliced%s", is_pattern_ ? ", no values" : "");
    for (int coding = 0; coding < coding_count; coding++)
        if (const double share = share_of(static_cast<Coding>(coding)); share > 0.005)
            append(", %.0f%% %s", 100 * share, names[coding]);
    if (chunk_count_ > 0)
        append(", long rows in %d chunks", chunk_count_);
}

} // namespace spri
