// Products through cuSPARSE's generic API.
#include "cuda/core/cusparse_library.cuh"
#include "cuda/formats/csr.cuh"
#include "cuda/multiply/multiplier.cuh"
#include "spreorder/cusparse.h"

#include <cstdio>

namespace spri {
namespace {

// The one CSR algorithm that gives the same bits every time.
constexpr cusparseSpMVAlg_t algorithm = CUSPARSE_SPMV_CSR_ALG2;
constexpr cusparseOperation_t as_stored = CUSPARSE_OPERATION_NON_TRANSPOSE;

struct Descriptors {
    cusparseHandle_t handle = nullptr;
    cusparseSpMatDescr_t a = nullptr;
    cusparseDnVecDescr_t x = nullptr;
    cusparseDnVecDescr_t y = nullptr;

    ~Descriptors() {
        if (y)
            cusparse().cusparseDestroyDnVec(y);
        if (x)
            cusparse().cusparseDestroyDnVec(x);
        if (a)
            cusparse().cusparseDestroySpMat(a);
        if (handle)
            cusparse().cusparseDestroy(handle);
    }
};

// Before CUDA 13.1, 32-bit indices overflow somewhere near 2^31 entries.
constexpr int64_t most_narrow_entries = 1 << 30;

// cuSPARSE has no patterns and no mixed widths.
Matrix as_cusparse_takes_it(const Device &device, const spr_matrix *csr, spr_type type) {
    spr_matrix *cast = nullptr;
    const bool is_narrow = csr->widths == SPR_32_32 && csr->nnz <= most_narrow_entries;
    Device::require(
        spri_matrix_cast(csr, type, is_narrow ? SPR_32_32 : SPR_64_64, false, &cast, device.error));
    return Matrix(cast);
}

// cuSPARSE 13.0's CSR product has lost a row when its last block spanned exactly 32 rows. Showing
// it the last rows as empty avoids that case, whatever the matrix.
constexpr int64_t hidden_rows = 33;

// A warp for each hidden row. beta must be 0.
template <class T>
void multiply_hidden_rows(const Device &device, const Csr &a, const spri_product &product) {
    const auto *values = static_cast<const T *>(a.values.data);
    const auto *x = static_cast<const T *>(product.x);
    const Output<T> output(product);
    device.for_each(spri_min(hidden_rows, a.rows) * warp_size, [=] __device__(int64_t thread) {
        const int64_t row = a.rows - 1 - thread / warp_size;
        T sum{};
        for (int64_t k = a.begin(row) + lane_id(); k < a.end(row); k += warp_size)
            sum = sum + values[k] * x[a.col(k)];
        sum = warp_sum(sum);
        if (lane_id() == 0)
            output.store(row, sum);
    });
}

void hide_last_rows(const Device &device, const Csr &a, int64_t shown_nnz, spri_indices offsets) {
    device.for_each(a.rows + 1, [=] __device__(int64_t row) {
        spri_set(offsets, row, spri_min(a.begin(row), shown_nnz));
    });
}

template <class T>
class CusparseMultiplier : public Multiplier {
public:
    CusparseMultiplier(const Device &device, const spr_matrix *csr, spr_type type)
        : Multiplier(device), csr_(as_cusparse_takes_it(device, csr, type)),
          shown_offsets_(device, csr->rows + 1, spri_offsets(csr_.get()).wide),
          sums_(device, csr->rows) {
        Device::require(spr_cusparse_type(type, &type_, device.error));
        if (const int64_t shown =
                device.read(spri_offsets(csr), spri_max(csr->rows - hidden_rows, 0));
            shown > 0)
            describe(device, shown);
        bytes = spr_matrix_bytes(csr_.get()) +
                (csr->rows + 1) * spri_index_size(spri_offsets(csr_.get()).wide) +
                workspace_.bytes() + sums_.bytes();
        std::snprintf(encoding, sizeof encoding, "CSR, cuSPARSE's algorithm 2");
    }

    void multiply(const Device &device, const spri_product &product) override {
        // cuSPARSE wants y contiguous and aligned.
        if (!product.rows.data && product.y.row_stride == 1 && product.beta.real == 0 &&
            product.beta.imag == 0 && reinterpret_cast<uintptr_t>(product.y.data) % 16 == 0)
            return overwrite(device, product);
        overwrite(device, into(sums_.data(), product));
        store_sums(device, sums_.data(), product);
    }

    void open_values(const Device &device, const spr_matrix *positions,
                     spri_value_slots *slots) override {
        Device::require(
            spri_open_csr_values(csr_.get(), csr_->type, positions, slots, device.error));
        if (held_.a)
            check(device, cusparse().cusparseSpMatSetValues(held_.a, slots->values));
    }

private:
    void describe(const Device &device, int64_t shown_nnz) {
        const CusparseLibrary &api = cusparse();
        const spr_matrix *a = csr_.get();
        const cusparseIndexType_t width =
            a->widths == SPR_32_32 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
        const Array<T> x(device, a->cols);
        const T one = Scalar<T>::from({1, 0});
        const T zero{};
        const spri_indices offsets = shown_offsets_.view();
        hide_last_rows(device, Csr(a), shown_nnz, offsets);
        check(device, api.cusparseCreate(&held_.handle));
        check(device, api.cusparseSetStream(held_.handle, device.stream));
        check(device, api.cusparseCreateCsr(&held_.a, a->rows, a->cols, shown_nnz, offsets.data,
                                            spri_col_indices(a).data, spri_values(a), width, width,
                                            CUSPARSE_INDEX_BASE_ZERO, type_));
        check(device, api.cusparseCreateDnVec(&held_.x, a->cols, x.data(), type_));
        check(device, api.cusparseCreateDnVec(&held_.y, a->rows, sums_.data(), type_));
        size_t needed = 0;
        check(device, api.cusparseSpMV_bufferSize(held_.handle, as_stored, &one, held_.a, held_.x,
                                                  &zero, held_.y, type_, algorithm, &needed));
        workspace_ = Array<char>(device, static_cast<int64_t>(needed));
#if CUDART_VERSION >= 12040
        check(device,
              api.cusparseSpMV_preprocess(held_.handle, as_stored, &one, held_.a, held_.x, &zero,
                                          held_.y, type_, algorithm, workspace_.data()));
#endif
    }

    void overwrite(const Device &device, const spri_product &product) {
        const CusparseLibrary &api = cusparse();
        const T alpha = Scalar<T>::from(product.alpha);
        const T zero{};
        if (held_.a) {
            check(device, api.cusparseSetStream(held_.handle, device.stream));
            check(device, api.cusparseDnVecSetValues(held_.x, const_cast<void *>(product.x)));
            check(device, api.cusparseDnVecSetValues(held_.y, product.y.data));
            check(device, api.cusparseSpMV(held_.handle, as_stored, &alpha, held_.a, held_.x, &zero,
                                           held_.y, type_, algorithm, workspace_.data()));
        } else { // cuSPARSE would leave y unwritten for a matrix with no entries
            device.fill_bytes(product.y.data, 0, sums_.bytes());
        }
        multiply_hidden_rows<T>(device, Csr(csr_.get()), product);
    }

    Matrix csr_;
    IndexArray shown_offsets_;
    Array<T> sums_;
    Array<char> workspace_;
    cudaDataType type_ = CUDA_R_64F;
    Descriptors held_;
};

} // namespace
} // namespace spri

spr_status spri_make_cusparse(const spr_matrix *csr, const spri_request *request,
                              spri_multiplier **multiplier, spr_error *error) {
    using namespace spri;
    if (csr->rows >= SPRI_CUSPARSE_ROWS)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED,
                         "the cusparse kernel takes under 2^30 rows, not %" PRId64, csr->rows);
    return make_multiplier(csr, request, multiplier, error, [&](const Device &device, auto types) {
        load_cusparse(device);
        return std::make_unique<CusparseMultiplier<OnlyType<decltype(types)>>>(
            device, csr, request->types.operand);
    });
}
