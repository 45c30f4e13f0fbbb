// A block's view of the entries and items of its patch, while that is encoded.
#pragma once

#include "cuda/multiply/patches/block_set.cuh"
#include "cuda/multiply/patches/cut.cuh"

namespace spri {

// One step of one thread.
struct Slot {
    int thread;
    int batch;
    int i;     // in the batch
    int entry; // -1 for an empty row, a wait, and the padding after the last row
    bool ends_row;
    int pair; // the item, if it is one; or -1
};

struct Stretch {
    Items items;
    Cut first;
    Cut next;

    __device__ Stretch(const Items &items, const Cut *cuts, unsigned number = blockIdx.x)
        : items(items), first(cuts[number]), next(cuts[number + 1]) {}

    __device__ int row_of(int item) const {
        return items.row_of(item, first.row, next.row - !next.splits_row);
    }

    // With pairs, the x of a patch's own rows needs no list.
    __device__ bool owns(unsigned col) const {
        return items.pairs && col - first.row < static_cast<unsigned>(rows_between(first, next));
    }

    // The other columns, or the first of each run.
    __device__ void collect_columns(BlockSet<unsigned> &set) const {
        for (int64_t k = first.entry + int64_t{threadIdx.x} * items.run; k < next.entry;
             k += blockDim.x * items.run)
            if (const unsigned col = items.col(static_cast<int>(k)); !owns(col) && !set.insert(col))
                return;
    }

    // Calls visit(entry) for each that is stored, until that returns false.
    template <class Visit>
    __device__ void for_each_entry(Visit visit) const {
        const int begin = items.turns ? first.item : first.entry;
        const int end = items.turns ? next.item : next.entry;
        for (int64_t k = begin + int64_t{threadIdx.x}; k < end; k += blockDim.x)
            if (!visit(items.turns ? items.turns[k].entry : static_cast<int>(k)))
                return;
    }

    // Calls visit(Slot) for each. A slot that has a turn is visited as an empty one before.
    template <class Visit>
    __device__ void for_each_slot(const Patch &patch, Visit visit) const {
        const int count = patch.batch, stride = static_cast<int>(blockDim.x);
        for (int part = static_cast<int>(threadIdx.x); part < patch.threads * patch.batches;
             part += stride)
            if (items.turns)
#pragma unroll 1
                for (int i = 0; i < count; i++)
                    visit(Slot{part % patch.threads, part / patch.threads, i, -1, false, -1});
            else
                visit_in_order(part / patch.batches, part % patch.batches, count,
                               first.item + part * count, visit);
        if (!items.turns)
            return;
        __syncthreads();
        for (int k = static_cast<int>(threadIdx.x); k < next.item - first.item; k += stride) {
            const Turn turn = items.turns[first.item + k];
            visit(Slot{k / patch.share, turn.step / count, turn.step % count, turn.entry,
                       turn.ends_row != 0, turn.partner == no_partner ? -1 : first.item + k});
        }
    }

private:
    template <class Visit>
    __device__ void visit_in_order(int thread, int batch, int count, int item, Visit visit) const {
        int row = row_of(item);
#pragma unroll 1
        for (int i = 0; i < count; i++, item++) {
            const bool is_padding = item >= next.item;
            const bool is_empty = is_padding || items.a.length(row) == 0;
            const bool ends = !is_padding && item + 1 == min(items.starts[row + 1], next.item);
            visit(Slot{thread, batch, i, is_empty ? -1 : items.entry_of(item, row), ends, -1});
            row += ends;
        }
    }
};

} // namespace spri
