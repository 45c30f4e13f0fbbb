// cuSPARSE's product at its best: preprocessed, and by the faster of its algorithms.
#pragma once

#include "gpu_cache.cuh"

inline void check(cusparseStatus_t status) {
    require(status == CUSPARSE_STATUS_SUCCESS, cusparseGetErrorString(status));
}

inline cusparseHandle_t cusparse() {
    static cusparseHandle_t handle = nullptr;
    if (!handle)
        check(cusparseCreate(&handle));
    return handle;
}

// 1 or 0, in any of the floating-point types.
inline const void *scalar(spr_type type, int value) {
    static const float singles[] = {0, 0, 1, 0};
    static const double doubles[] = {0, 0, 1, 0};
    const int at = 2 * value;
    if (type == SPR_F32 || type == SPR_COMPLEX_F32)
        return singles + at;
    return doubles + at;
}

inline double cusparse_seconds(cusparseConstSpMatDescr_t a, cusparseSpMVAlg_t algorithm,
                               spr_array *x, spr_array *y, Cache cache = Cache::warm) {
    const spr_type type = spr_array_get_view(x).type;
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    cudaDataType cuda_type = CUDA_R_64F;
    cusparseDnVecDescr_t in = nullptr;
    cusparseDnVecDescr_t out = nullptr;
    check(spr_cusparse_type(type, &cuda_type, &error));
    check(spr_cusparse_vector(x, &in, &error));
    check(spr_cusparse_vector(y, &out, &error));
    const auto call = [&](auto function, auto last) {
        check(function(cusparse(), plain, scalar(type, 1), a, in, scalar(type, 0), out, cuda_type,
                       algorithm, last));
    };
    size_t bytes = 0;
    call(cusparseSpMV_bufferSize, &bytes);
    const Owned<void> workspace = device_bytes(bytes);
#if CUDART_VERSION >= 12040
    call(cusparseSpMV_preprocess, workspace.get());
#endif
    const double seconds =
        product_seconds(spr_array_context(x), cache, [&] { call(cusparseSpMV, workspace.get()); });
    check(cusparseDestroyDnVec(out));
    check(cusparseDestroyDnVec(in));
    check(cusparseDestroySpMat(a));
    return seconds;
}

inline double cusparse_csr_seconds(const spr_matrix *a, spr_array *x, spr_array *y,
                                   Cache cache = Cache::warm) {
    const auto valued =
        make<spr_matrix>(spr_matrix_cast, a, spr_array_get_view(x).type, SPR_WIDTHS_AUTO);
    double best = INFINITY;
    for (const cusparseSpMVAlg_t algorithm : {CUSPARSE_SPMV_CSR_ALG1, CUSPARSE_SPMV_CSR_ALG2}) {
        cusparseConstSpMatDescr_t descriptor = nullptr;
        check(spr_cusparse_matrix(valued.get(), &descriptor, &error));
        best = std::min(best, cusparse_seconds(descriptor, algorithm, x, y, cache));
    }
    return best;
}

// The fastest of the algorithms that take these operands.
inline double cusparse_spmm_seconds(const spr_matrix *a, spr_array *x, spr_array *y) {
    const spr_type type = spr_array_get_view(x).type;
    const cusparseOperation_t plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    cudaDataType cuda_type = CUDA_R_64F;
    cusparseDnMatDescr_t in = nullptr;
    cusparseDnMatDescr_t out = nullptr;
    check(spr_cusparse_type(type, &cuda_type, &error));
    check(spr_cusparse_dense(x, &in, &error));
    check(spr_cusparse_dense(y, &out, &error));
    double best = INFINITY;
    for (const auto algorithm : {CUSPARSE_SPMM_CSR_ALG3, CUSPARSE_SPMM_CSR_ALG1,
                                 CUSPARSE_SPMM_CSR_ALG2, CUSPARSE_SPMM_ALG_DEFAULT}) {
        cusparseConstSpMatDescr_t matrix = nullptr;
        check(spr_cusparse_matrix(a, &matrix, &error));
        const auto call = [&](auto function, auto last) {
            return function(cusparse(), plain, plain, scalar(type, 1), matrix, in, scalar(type, 0),
                            out, cuda_type, algorithm, last);
        };
        size_t bytes = 0;
        if (call(cusparseSpMM_bufferSize, &bytes) == CUSPARSE_STATUS_SUCCESS) {
            const Owned<void> workspace = device_bytes(bytes);
            call(cusparseSpMM_preprocess, workspace.get());
            if (call(cusparseSpMM, workspace.get()) == CUSPARSE_STATUS_SUCCESS)
                best = std::min(best, queued_seconds(spr_array_context(x), [&] {
                                    check(call(cusparseSpMM, workspace.get()));
                                }));
        }
        check(cusparseDestroySpMat(matrix));
    }
    check(cusparseDestroyDnMat(out));
    check(cusparseDestroyDnMat(in));
    return best;
}

// x[j] = 1 + j mod 7, or with `poison` all NaN.
inline Owned<spr_array> vector_on(spr_context *gpu, spr_type type, int64_t length, bool poison) {
    std::vector<double> values(length);
    for (int64_t j = 0; j < length; j++)
        values[j] = poison ? NAN : static_cast<double>(1 + j % 7);
    const auto doubles =
        make<spr_array>(spr_array_import, gpu, spr_vector_view(SPR_F64, length, values.data()));
    return make<spr_array>(spr_array_cast, doubles.get(), type);
}
