// Encoding a CSR in the sliced format: split off the long rows, size the tiles, and write them.
#include "cuda/multiply/sliced/format.cuh"

#include "cuda/core/algorithms.cuh"
#include "cuda/multiply/sliced/codings.cuh"

#include <cstdio>
#include <numeric>

namespace spri {
namespace {

constexpr int chunk_overhead_steps = 6; // a chunk's header, reduction and store, in steps

// Even one tile of windows makes every block take shared memory, which L1 then lacks.
constexpr double least_share_of_windows = 0.1;

constexpr double least_share_to_mention = 0.005; // less would print as 0%

// The most steps in a tile. A small matrix gets short tiles, so that it still fills the GPU.
struct Grain {
    static constexpr int64_t tile_over_fair_share = 4; // of a resident thread's entries
    static constexpr int64_t fewest_slice_steps = 12;  // keeps most meshes' rows out of chunks
    // Shorter chunks spend their time on their overhead. Longer ones pay only in a matrix so large
    // that they are still an eighth of a slice.
    static constexpr int64_t fewest_chunk_steps = 8;
    static constexpr int64_t usual_chunk_steps = 32;
    static constexpr int64_t most_chunk_steps = 128;
    static constexpr int64_t long_chunks_in_a_slice = 8;

    int slice_steps;
    int chunk_entries;

    Grain(const Device &device, int64_t nnz) {
        const int64_t steps = tile_over_fair_share * nnz / device.limits().resident_threads();
        slice_steps =
            static_cast<int>(std::clamp<int64_t>(steps, fewest_slice_steps, long_row - 1));
        const int64_t chunk_steps =
            std::max(std::clamp(steps, fewest_chunk_steps, usual_chunk_steps),
                     std::min(steps / long_chunks_in_a_slice, most_chunk_steps));
        chunk_entries = static_cast<int>(chunk_steps) * warp_size;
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

struct Tiling {
    Csr a;
    Grain grain;
    const Chunk *chunks;
    const uint8_t *lengths;
    int chunk_count;
    int cols; // within which windows must end, so 0 rules them out

    __device__ Lane lane_of(int tile) const {
        const int *indices = static_cast<const int *>(a.cols.data);
        if (tile < chunk_count) {
            const Chunk chunk = chunks[tile];
            const int64_t skipped = int64_t{tile - chunk.first_of_row} * grain.chunk_entries;
            return {indices, a.begin(chunk.row) + skipped + lane_id(), warp_size,
                    chunk_lane_length(chunk), chunk.row};
        }
        const int row = (tile - chunk_count) * warp_size + lane_id();
        if (lengths[row] == long_row)
            return {indices, 0, 1, 0, row};
        return {indices, a.begin(row), 1, lengths[row], row};
    }
};

// Fills `lengths`, and lists the chunks of the rows that are too long.
Array<Chunk> split_rows(const Device &device, const Csr &a, Grain grain, int64_t padded_rows,
                        uint8_t *lengths) {
    const IndexArray storage(device, padded_rows + 1, false);
    const spri_indices counts = storage.view();
    device.for_each(padded_rows, [=] __device__(int64_t row) {
        const int length = row < a.rows ? static_cast<int>(a.length(row)) : 0;
        const bool chunked = length > longest_kept(length, grain);
        lengths[row] = static_cast<uint8_t>(chunked || row >= a.rows ? long_row : length);
        spri_set(counts, row, chunked ? (length - 1) / grain.chunk_entries + 1 : 0);
    });
    return list_chunks(device, a, counts, grain.chunk_entries);
}

void size_tiles(const Device &device, const Tiling &tiling, int tiles, TileHeader *headers,
                spri_indices value_starts, spri_indices code_starts, Count *entries_by_coding) {
    device.for_each(int64_t{tiles} * warp_size, [=] __device__(int64_t thread) {
        const int tile = static_cast<int>(thread / warp_size);
        const CsrTile given(tiling.lane_of(tile), tiling.cols);
        const Choice choice = choose_coding(given);
        if (lane_id() > 0)
            return;
        headers[tile] = choice.header;
        spri_set(value_starts, tile, spri_ceil_div(given.entries, value_unit));
        spri_set(code_starts, tile, spri_ceil_div(choice.code_bytes, code_unit));
        add_to(entries_by_coding + static_cast<int>(choice.header.coding), given.entries);
    });
    lengths_to_offsets(device, value_starts, tiles);
    lengths_to_offsets(device, code_starts, tiles);
    device.for_each(tiles, [=] __device__(int64_t tile) {
        headers[tile].values = static_cast<uint32_t>(spri_get(value_starts, tile));
        headers[tile].codes = static_cast<uint32_t>(spri_get(code_starts, tile));
    });
}

struct SampleTotals {
    Count entries;
    Count code_bytes;
    Count in_runs;
};

// How a CSR's value becomes a slot's.
struct CopyValue {
    Values to;
    Values from;
    __device__ void operator()(int64_t slot, int64_t entry) const { to.copy(slot, from, entry); }
};

struct WriteIndex {
    uint8_t *to;
    ValueSet set;
    __device__ void operator()(int64_t slot, int64_t entry) const {
        to[slot] = static_cast<uint8_t>(set.slot_of(entry));
    }
};

template <class Move>
__global__ void write_kernel(Tiling tiling, const TileHeader *headers, int tiles, char *codes,
                             Move move) {
    const auto tile =
        static_cast<int>((int64_t{blockIdx.x} * blockDim.x + threadIdx.x) / warp_size);
    if (tile >= tiles)
        return;
    const TileHeader header = headers[tile];
    const CsrTile given(tiling.lane_of(tile), tiling.cols);
    Codings::with(header.coding, [&](auto coding) {
        coding.write(given, header, codes + int64_t{header.codes} * code_unit,
                     [&](int slot, int64_t entry) {
                         move(int64_t{header.values} * value_unit + slot, entry);
                     });
    });
}

Tiling tiling_of(const Device &device, const spr_matrix *csr, const SlicedView &view) {
    return {Csr(csr),     Grain(device, csr->nnz), view.chunks,
            view.lengths, view.chunk_count,        static_cast<int>(csr->cols)};
}

} // namespace

SlicedEstimate estimate_sliced(const Device &device, const spr_matrix *csr) {
    constexpr int64_t most_samples = 1024;
    const Csr a(csr);
    const Grain grain(device, a.nnz);
    const int64_t slices = spri_ceil_div(a.rows, warp_size);
    const int64_t samples = std::min(slices, most_samples);
    const Result<SampleTotals> totals(device, {});
    device.for_each(samples * warp_size, [=, cols = static_cast<int>(csr->cols),
                                          totals = totals.data()] __device__(int64_t thread) {
        const int64_t row = thread / warp_size * slices / samples * warp_size + lane_id();
        const int length = row < a.rows ? static_cast<int>(a.length(row)) : 0;
        const int kept = length > longest_kept(length, grain) ? 0 : length;
        const Lane lane{static_cast<const int *>(a.cols.data), kept > 0 ? a.begin(row) : 0, 1, kept,
                        static_cast<int>(row)};
        const Choice choice = choose_coding(CsrTile(lane, cols));
        add_to(&totals->entries, length);
        add_to(&totals->code_bytes,
               (lane_id() == 0 ? choice.code_bytes : 0) + Count{sizeof(int)} * (length - kept));
        add_to(&totals->in_runs, has_runs(choice.header.coding) ? kept : 0);
    });
    const SampleTotals found = totals.read();
    const auto entries = static_cast<double>(std::max<Count>(found.entries, 1));
    return {static_cast<double>(found.code_bytes) / entries,
            static_cast<double>(found.in_runs) / entries};
}

template <class Move>
void SlicedMatrix::write_tiles(const Device &device, const spr_matrix *csr, Move move) const {
    device.launch(write_kernel<Move>, {spri_ceil_div(tile_count_, block_size / warp_size)},
                  tiling_of(device, csr, view()), headers_.data(), tile_count_, codes_.data(),
                  move);
}

SlicedMatrix::SlicedMatrix(const Device &device, const spr_matrix *csr) : dictionary_(device, csr) {
    const Csr a(csr);
    const int64_t slices = spri_ceil_div(a.rows, warp_size);
    lengths_ = Array<uint8_t>(device, slices * warp_size);
    chunks_ = split_rows(device, a, Grain(device, a.nnz), slices * warp_size, lengths_.data());
    chunk_count_ = static_cast<int>(chunks_.size());
    tile_count_ = chunk_count_ + static_cast<int>(slices);
    headers_ = Array<TileHeader>(device, tile_count_);

    const IndexArray value_starts(device, tile_count_ + 1, true);
    const IndexArray code_starts(device, tile_count_ + 1, true);
    const Array<Count> census(device, coding_count);
    const auto choose_codings = [&](const Tiling &tiling) {
        device.fill_bytes(census.data(), 0, census.bytes());
        size_tiles(device, tiling, tile_count_, headers_.data(), value_starts.view(),
                   code_starts.view(), census.data());
        device.download(entries_by_coding_, census.data(), census.bytes());
    };
    Tiling tiling = tiling_of(device, csr, view());
    choose_codings(tiling);
    if (const double share = share_of(Coding::windows);
        share > 0 && share < least_share_of_windows) {
        tiling.cols = 0;
        choose_codings(tiling);
    }
    const int64_t value_units = device.read(value_starts.view(), tile_count_);
    const int64_t code_units = device.read(code_starts.view(), tile_count_);
    if (std::max(value_units, code_units) > UINT32_MAX)
        throw Failure{SPRI_FAIL(
            device.error, SPR_ERROR_RANGE,
            "%" PRId64 " entries are too many for the tuned kernel; use cusparse", a.nnz)};
    slots_ = (value_units + 1) * value_unit;
    codes_ = Array<char>(device, code_units * code_unit + code_slack);
    if (dictionary_.values()) {
        values_ = Array<char>(device, slots_);
        write_tiles(
            device, csr,
            WriteIndex{reinterpret_cast<uint8_t *>(values_.data()), dictionary_.set_of(a.values)});
        return;
    }
    if (csr->type != SPR_PATTERN)
        values_ = Array<char>(device, slots_ * static_cast<int64_t>(a.values.size));
    write_tiles(device, csr, CopyValue{{values_.data(), a.values.size}, a.values});
}

void SlicedMatrix::open_values(const Device &device, const spr_matrix *positions, size_t value_size,
                               spri_value_slots *slots) {
    const Values from = Csr(positions).values;
    Device::require(
        spri_buffer_create(device.context, slots_, from.size, &slots->sources, device.error));
    device.fill_bytes(slots->sources.data, 0, slots_ * from.size); // for the slots between tiles
    write_tiles(device, positions, CopyValue{{slots->sources.data, from.size}, from});
    if (!values_.data() || dictionary_.values()) {
        values_ = Array<char>(device, slots_ * static_cast<int64_t>(value_size));
        dictionary_ = {};
    }
    slots->values = values_.data();
    slots->count = slots_;
}

SlicedView SlicedMatrix::view() const {
    return {headers_.data(), chunks_.data(),       lengths_.data(), codes_.data(),
            values_.data(),  dictionary_.values(), chunk_count_,    tile_count_};
}

size_t SlicedMatrix::bytes() const {
    return headers_.bytes() + chunks_.bytes() + lengths_.bytes() + codes_.bytes() +
           values_.bytes() + dictionary_.bytes();
}

double SlicedMatrix::share_of(Coding coding) const {
    const int64_t entries =
        std::accumulate(entries_by_coding_, entries_by_coding_ + coding_count, int64_t{0});
    return static_cast<double>(entries_by_coding_[static_cast<int>(coding)]) /
           static_cast<double>(std::max<int64_t>(entries, 1));
}

void SlicedMatrix::describe(char *text, size_t size) const {
    size_t length = 0;
    const auto append = [&](const char *format, auto... arguments) {
        length += std::snprintf(text + length, size - length, format, arguments...);
        length = std::min(length, size - 1);
    };
    append("sliced%s", !values_.data()        ? ", no values"
                       : dictionary_.values() ? ", 8-bit values"
                                              : "");
    Codings::for_each([&](auto coding) {
        if (const double share = share_of(coding.coding); share > least_share_to_mention)
            append(", %.0f%% %s", 100 * share, coding.name);
    });
    if (chunk_count_ > 0)
        append(", long rows in %d chunks", chunk_count_);
}

} // namespace spri
