// Where a tile's values, and the x they multiply, come from.
#pragma once

#include "cuda/multiply/scalar.cuh"
#include "cuda/multiply/sliced/format.cuh"

namespace spri {

template <class T>
struct StoredValues {
    using Loaded = T;
    const T *values;

    __device__ StoredValues(const SlicedView &a, const TileHeader &header)
        : values(in_register(static_cast<const T *>(a.values) +
                             uint64_t{header.values} * value_unit)) {}
    __device__ Loaded load(unsigned at) const { return Scalar<T>::stream(values + at); }
    __device__ void skip(unsigned count) { values += count; }
    __device__ T times(Loaded value, T x) const { return value * x; }
};

template <class T>
struct NamedValues {
    using Loaded = T;
    const uint8_t *indices;
    const T *dictionary;

    __device__ NamedValues(const SlicedView &a, const TileHeader &header)
        : indices(in_register(static_cast<const uint8_t *>(a.values) +
                              uint64_t{header.values} * value_unit)),
          dictionary(in_register(static_cast<const T *>(a.dictionary))) {}
    __device__ Loaded load(unsigned at) const {
        return __ldg(dictionary + static_cast<int>(indices[at]));
    }
    __device__ void skip(unsigned count) { indices += count; }
    __device__ T times(Loaded value, T x) const { return value * x; }
};

template <class T>
struct Ones {
    struct Loaded {};

    __device__ Ones(const SlicedView &, const TileHeader &) {}
    __device__ Loaded load(unsigned) const { return {}; }
    __device__ void skip(unsigned) {}
    __device__ T times(Loaded, T x) const { return x; }
};

template <class T>
__device__ T x_at(const T *x, int col) {
    return Scalar<T>::read_only(x + col);
}

} // namespace spri
