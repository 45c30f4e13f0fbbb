// The store that ends every product.
#pragma once

#include "cuda/multiply/scalar.cuh"
#include "cuda/multiply/streaming.cuh"

namespace spri {

// Writes alpha * sum + beta * y. It goes by parts, as y may be aligned only to them.
template <class T>
class Output {
public:
    explicit Output(const spri_product &product)
        : alpha_(Scalar<T>::from(product.alpha)), beta_(Scalar<T>::from(product.beta)),
          y_(static_cast<typename Scalar<T>::Part *>(product.y.data)),
          row_stride_(product.y.row_stride), col_stride_(product.y.col_stride), rows_(product.rows),
          scales_(product.alpha.real != 1 || product.alpha.imag != 0),
          adds_(product.beta.real != 0 || product.beta.imag != 0),
          is_plain_(spri_is_plain(&product)) {}

    __device__ void store(int64_t row, T sum, int col = 0) const {
        if (is_plain_)
            return Scalar<T>::store(y_, row, sum);
        store_from(start_of(row), sum, col);
    }

    __device__ int64_t start_of(int64_t row) const {
        return (rows_.data ? spri_get(rows_, row) : row) * row_stride_;
    }

    // Stores sum_of(i) in row base + i, for i from `first` to `end` in strides of the block.
    template <class SumOf>
    __device__ void store_range(int base, unsigned first, unsigned end, SumOf sum_of) const {
        if (is_plain_) {
#pragma unroll 1
            for (unsigned i = first; i < end; i += blockDim.x)
                Scalar<T>::store(y_, base + i, sum_of(i));
            return;
        }
        constexpr int in_flight = 4;
#pragma unroll 1
        for (; first < end; first += in_flight * blockDim.x) {
            int rows[in_flight];
#pragma unroll
            for (int i = 0; i < in_flight; i++) {
                rows[i] = static_cast<int>(base + min(first + i * blockDim.x, end - 1));
                if (rows_.data)
                    rows[i] = __ldg(static_cast<const int *>(rows_.data) + rows[i]);
            }
#pragma unroll
            for (int i = 0; i < in_flight && first + i * blockDim.x < end; i++)
                store_from(rows[i] * row_stride_, sum_of(first + i * blockDim.x), 0);
        }
    }

    // The whole block asks L2 for the map of `count` rows.
    __device__ void prefetch_rows(int first, unsigned count) const {
        constexpr unsigned in_a_sector = 32 / sizeof(int);
        if (rows_.data)
            for (unsigned row = threadIdx.x * in_a_sector; row < count;
                 row += blockDim.x * in_a_sector)
                prefetch_sector(static_cast<const int *>(rows_.data) + first + row);
    }

    __device__ void store_from(int64_t row_start, T sum, int col) const {
        const int64_t at = row_start + col * col_stride_;
        if (scales_)
            sum = alpha_ * sum;
        Scalar<T>::store(y_, at, adds_ ? sum + beta_ * Scalar<T>::load(y_, at) : sum);
    }

private:
    T alpha_;
    T beta_;
    typename Scalar<T>::Part *y_;
    int64_t row_stride_;
    int64_t col_stride_;
    spri_indices rows_;
    bool scales_;
    bool adds_;
    bool is_plain_;
};

// The same x, with plain sums going to `sums`.
inline spri_product into(void *sums, spri_product product) {
    product.alpha = {1, 0};
    product.beta = {0, 0};
    product.y = spri_row_major(sums, product.y.rows, 1);
    product.rows = product.inverse_rows = spri_no_map();
    return product;
}

// Finishes such a product, writing y in its own order.
template <class T>
void store_sums(const Device &device, const T *sums, spri_product product) {
    const spri_indices sources = product.inverse_rows;
    product.rows = spri_no_map();
    const Output<T> output(product);
    device.for_each(product.y.rows, [=] __device__(int64_t row) {
        output.store(row, sums[sources.data ? spri_get(sources, row) : row]);
    });
}

// Where y outgrows the cache, each scattered store would have its line read back first. So the sums
// are stored as they come, and a second kernel gathers them.
template <class T>
class OrderedStores {
public:
    OrderedStores(const Device &device, const spr_matrix *csr, const spri_request &request) {
        if (request.row_map.data && spri_outgrows_cache(static_cast<double>(csr->rows * sizeof(T)),
                                                        device.limits().cache_bytes))
            sums_ = Array<T>(device, csr->rows);
    }

    size_t bytes() const { return sums_.bytes(); }

    template <class Launch>
    void run(const Device &device, const spri_product &product, Launch launch) const {
        if (!product.rows.data || !sums_.data())
            return launch(product);
        launch(into(sums_.data(), product));
        store_sums(device, sums_.data(), product);
    }

private:
    Array<T> sums_;
};

} // namespace spri
