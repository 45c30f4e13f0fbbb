#include "cuda/multiply/sliced/dictionary.cuh"

namespace spri {
namespace {

// Adds every `stride`th value. False if they do not fit.
bool add_values(const Device &device, ValueSet set, int64_t count, int64_t stride) {
    const Result<int> overflowed(device, 0);
    device.for_each(count / stride, [=, overflowed = overflowed.data()] __device__(int64_t i) {
        if (!*overflowed && set.slot_of(i * stride) < 0)
            atomicExch(overflowed, 1);
    });
    return !overflowed.read();
}

// The low bytes of each key are the value.
void list_values(const Device &device, ValueSet set, void *values) {
    const size_t size = set.values.size;
    device.for_each(ValueSet::slots, [=] __device__(int64_t slot) {
        Values{values, size}.copy(slot, {set.keys + slot, size}, 0);
    });
}

} // namespace

Dictionary::Dictionary(const Device &device, const spr_matrix *csr) {
    constexpr int64_t sample = 8 * int64_t{ValueSet::slots};
    // Looking a value up is one more wait, which a product bound by its launch cannot hide.
    const bool is_small = csr->nnz < std::max(sample, 4 * device.limits().resident_threads());
    if (is_small || (csr->type != SPR_F32 && csr->type != SPR_F64))
        return;
    Array<ValueSet::Bits> keys(device, ValueSet::slots);
    device.fill_bytes(keys.data(), 0xff, keys.bytes());
    const ValueSet set{keys.data(), Csr(csr).values};
    if (!add_values(device, set, csr->nnz, csr->nnz / sample) ||
        !add_values(device, set, csr->nnz, 1))
        return;
    values_ = Array<char>(device, static_cast<int64_t>(ValueSet::slots * set.values.size));
    list_values(device, set, values_.data());
    keys_ = std::move(keys);
}

} // namespace spri
