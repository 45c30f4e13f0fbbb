// A matrix in the patch format, and the memory that holds it.
#pragma once

#include "cuda/multiply/patches/cut.cuh"

#include <string>

namespace spri {

template <class T>
class PatchMatrix {
public:
    // `csr` has values of type T, or f32 if T is double, or none. `old_of_new` may be null.
    PatchMatrix(const Device &device, const Patching &patching, const int *old_of_new);

    PatchView view() const {
        return {patches_.data(), first_rows_.data(), codes_.data(), values_.data(), chunks_.data()};
    }
    ColumnListsView columns(bool original) const {
        return (original ? original_columns_ : columns_).view();
    }
    Grid grid() const { return {patches_.size(), threads_, shared_bytes_}; }
    int run() const { return run_; }
    int64_t chunk_count() const { return chunks_.size(); }
    size_t bytes() const;
    size_t original_order_bytes() const { return original_columns_.bytes(); }
    const std::string &description() const { return description_; }

    // See spri_multiplier's `open`.
    void open_values(const Device &device, const spr_matrix *positions, size_t value_size,
                     spri_value_slots *slots);

private:
    void describe(const std::vector<Patch> &patches);

    int run_;
    int threads_;
    size_t shared_bytes_ = 0;
    Array<Cut> cuts_;
    Array<Patch> patches_;
    Array<uint16_t> first_rows_;
    ColumnLists columns_;
    ColumnLists original_columns_;
    Array<char> codes_;
    Array<char> values_;
    Array<Chunk> chunks_;
    std::string description_;
};

} // namespace spri
