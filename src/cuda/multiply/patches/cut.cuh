// Cutting a matrix into patches that fit shared memory.
#pragma once

#include "cuda/multiply/patches/shape.cuh"

namespace spri {

// An item of a matrix with pairs.
struct alignas(8) Turn {
    int entry;        // -1 in a row with none left
    uint16_t partner; // the row that it also adds to, counted from its patch's first
    uint16_t step : 15;
    uint16_t ends_row : 1;
};
constexpr uint16_t no_partner = UINT16_MAX;

// A CSR of under 2^31 entries and rows together, seen as a sequence of items.
struct Items {
    Csr a;
    const int *starts; // each row's first item
    int run;
    bool pairs;
    int value_size; // of x
    Turn *turns;    // the items, once they have been paired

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

    // -1 if there is none.
    __device__ int entry_at(int row, int column) const {
        return static_cast<int>(spri_find(a.cols, a.begin(row), a.end(row), column));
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

__host__ __device__ inline int rows_between(Cut first, Cut next) {
    return next.row - first.row + next.splits_row;
}

// The cuts depend on the pattern and the shape alone, so a product's bits do too.
class Patching {
public:
    // The patches start at `first_rows`, if there are any, and wherever else they must.
    Patching(const Device &device, const spr_matrix *csr, int run, size_t value_size,
             PatchShape shape, const std::vector<int64_t> &first_rows);

    Items items() const {
        return {a_, starts_.data(), run_, shape_.pairs, static_cast<int>(value_size_), nullptr};
    }
    PatchShape shape() const { return shape_; }
    int count() const { return static_cast<int>(columns_.size()); }
    const std::vector<Cut> &cuts() const { return cuts_; }       // one more than the patches
    const std::vector<int> &columns() const { return columns_; } // distinct ones, or runs of them

private:
    int items_in(int patch) const { return cuts_[patch + 1].item - cuts_[patch].item; }
    double fullness(int patch) const;
    double cost(int patch) const;
    bool is_balanced() const;
    void cut_evenly(const Device &device);
    std::vector<double> relative_sizes(int count) const;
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
