// Cutting a matrix into patches that fit shared memory.
#pragma once

#include "cuda/multiply/patches/format.cuh"

namespace spri {

// A CSR of under 2^31 entries and rows together, seen as a sequence of items.
struct Items {
    Csr a;
    const int *starts; // each row's first item
    int run;

    __device__ int row_of(int item, int first_row, int last_row) const {
        const spri_indices rising = spri_indices_of(const_cast<int *>(starts), false);
        return static_cast<int>(spri_lower_bound(rising, first_row + 1, last_row + 1, item + 1)) -
               1;
    }

    // The item's first entry. An empty row's item gives the row's end.
    __device__ int entry_of(int item, int row) const {
        return static_cast<int>(a.begin(row)) + (item - starts[row]) * run;
    }

    __device__ unsigned col(int entry) const {
        return static_cast<const unsigned *>(a.cols.data)[entry];
    }
};

// The `starts` of Items.
Array<int> count_items(const Device &device, const Csr &a, int run);

// The first item of a patch.
struct Cut {
    int item;
    int row;
    int entry;
    bool splits_row;
};

// How the patches fill the GPU.
struct PatchShape {
    int threads;        // of a block
    int shared_bytes;   // that it may use
    int blocks_at_once; // a wave
    int least_waves;
};

// The cuts depend on the pattern and the shape alone, so a product's bits do too.
class Patching {
public:
    Patching(const Device &device, const spr_matrix *csr, int run, size_t value_size,
             PatchShape shape);

    Items items() const { return {a_, starts_.data(), run_}; }
    PatchShape shape() const { return shape_; }
    int count() const { return static_cast<int>(columns_.size()); }
    const std::vector<Cut> &cuts() const { return cuts_; }       // one more than the patches
    const std::vector<int> &columns() const { return columns_; } // distinct ones, or runs of them

    static int rows_between(Cut first, Cut next) { return next.row - first.row + next.splits_row; }

private:
    int items_in(int patch) const { return cuts_[patch + 1].item - cuts_[patch].item; }
    double fullness(int patch) const;
    double cost(int patch) const;
    bool is_balanced() const;
    void balance(const Device &device, int least);
    void recut(const Device &device, const std::vector<double> &weights,
               const std::vector<double> &sizes);
    bool split_overfull(const Device &device);
    void place(const Device &device, std::vector<Cut> wanted, const std::vector<int> &known);

    Csr a_;
    int run_;
    size_t value_size_;
    PatchShape shape_;
    Array<int> starts_;
    int room_; // in shared memory, in values
    int most_columns_;
    std::vector<Cut> cuts_;
    std::vector<int> columns_;
};

// The greatest length, up to max_patch_run, such that every row consists of runs of that many
// adjacent columns.
int find_run(const Device &device, const spr_matrix *csr);

} // namespace spri
