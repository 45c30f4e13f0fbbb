// A matrix's distinct values, where they are so few that a byte can index them.
#pragma once

#include "cuda/formats/csr.cuh"
#include "multiply/kernels.h"

namespace spri {

// A hash set of bit patterns, in which a value's slot is its index.
struct ValueSet {
    static constexpr unsigned slots = 256;
    using Bits = unsigned long long;
    static constexpr Bits vacant = ~Bits{0};

    Bits *keys;
    Values values; // of 4 or 8 bytes

    // The slot of entry k's value, which is added if new. -1 if there is no room.
    __device__ int slot_of(int64_t k) const {
        const Bits bits = values.size == sizeof(Bits)
                              ? static_cast<const Bits *>(values.data)[k]
                              : static_cast<const unsigned *>(values.data)[k];
        const auto home = static_cast<unsigned>(spri_mix(bits));
        for (unsigned probe = 0; probe < slots && bits != vacant; probe++) {
            Bits *key = keys + (home + probe) % slots;
            const Bits held = *key == vacant ? atomicCAS(key, vacant, bits) : *key;
            if (held == bits || held == vacant)
                return static_cast<int>(key - keys);
        }
        return -1;
    }
};

class Dictionary {
public:
    Dictionary() = default;
    // Empty if the values are too many, or if a dictionary would not speed the product.
    Dictionary(const Device &device, const spr_matrix *csr);

    const void *values() const { return values_.data(); } // by slot; null if empty
    size_t bytes() const { return keys_.bytes() + values_.bytes(); }
    ValueSet set_of(Values values) const { return {keys_.data(), values}; }

private:
    Array<ValueSet::Bits> keys_;
    Array<char> values_;
};

} // namespace spri
