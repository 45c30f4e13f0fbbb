// A matrix in the patch format, and the memory that holds it.
#pragma once

#include "cuda/multiply/patches/deal.cuh"

#include <string>

namespace spri {

// What changes with a matrix's values.
struct EncodedItems {
    Array<Patch> patches;
    Array<uint16_t> first_rows;
    Array<char> codes;
    Array<char> values;
};

template <class T>
class PatchMatrix {
public:
    // The patching's values are of `storage`, which is T, or f32 if T is double; or it has none.
    // `old_of_new` may be null.
    PatchMatrix(const Device &device, const Patching &patching, spr_type storage,
                spri_mirroring mirroring, const int *old_of_new);

    PatchView view() const {
        return {encoded_.patches.data(), encoded_.first_rows.data(), chunks_.data()};
    }
    ColumnListsView columns(bool original) const {
        return (original ? original_columns_ : columns_).view();
    }
    Grid grid() const { return {encoded_.patches.size(), shape_.threads, shared_bytes_}; }
    int run() const { return run_; }
    PatchShape shape() const { return shape_; }
    spri_mirroring mirroring() const { return mirroring_; }
    int64_t chunk_count() const { return chunks_.size(); }
    size_t bytes() const;
    size_t original_order_bytes() const { return original_columns_.bytes(); }
    const std::string &description() const { return description_; }

    // See spri_multiplier's `open`. Nothing in the views or the grid changes.
    void open_values(const Device &device, const spr_matrix *positions, spri_value_slots *slots);

private:
    std::vector<Chunk> complete(std::vector<Patch> &patches) const;
    EncodedItems write_codes(const Device &device, Deal &deal, int *lists, int stride) const;
    void describe(const Deal &deal);

    int run_;
    PatchShape shape_;
    spr_type storage_;
    spri_mirroring mirroring_;
    std::vector<Cut> cuts_;
    std::vector<int> column_counts_;
    size_t shared_bytes_ = 0;
    EncodedItems encoded_;
    ColumnLists columns_;
    ColumnLists original_columns_;
    Array<Chunk> chunks_;
    std::string description_;
};

} // namespace spri
