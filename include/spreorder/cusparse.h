/** @file
 * Hands GPU objects to your own cuSPARSE code. This header alone needs the CUDA toolkit, so
 * spreorder.h leaves it out. Its functions are inline: they call the cuSPARSE that you link.
 *
 * A descriptor points into the object's memory. Destroy it with cusparseDestroySpMat or
 * cusparseDestroyDnVec before you free the object. */
#ifndef SPREORDER_CUSPARSE_H
#define SPREORDER_CUSPARSE_H

#include "spreorder/array.h"
#include "spreorder/layout.h"

#include <cusparse.h>
#include <stdio.h>

static inline spr_status spr_cusparse_fail_(spr_error *error, spr_status status, const char *why) {
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "cuSPARSE descriptor: %s", why);
    }
    return status;
}

static inline spr_status spr_cusparse_check_(cusparseStatus_t status, spr_error *error) {
    if (status == CUSPARSE_STATUS_SUCCESS)
        return SPR_OK;
    return spr_cusparse_fail_(error, SPR_ERROR_EXTERNAL, cusparseGetErrorString(status));
}

/** Sets `result` to cuSPARSE's name for `type`.
 * @retval SPR_ERROR_MISMATCH The type is not floating-point. */
static inline spr_status spr_cusparse_type(spr_type type, cudaDataType *result, spr_error *error) {
    switch (type) {
    case SPR_F32: *result = CUDA_R_32F; return SPR_OK;
    case SPR_F64: *result = CUDA_R_64F; return SPR_OK;
    case SPR_COMPLEX_F32: *result = CUDA_C_32F; return SPR_OK;
    case SPR_COMPLEX_F64: *result = CUDA_C_64F; return SPR_OK;
    default:
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH,
                                  "the values must be floating-point; cast them first");
    }
}

/* Describes a BSR or a sliced ELL, which cuSPARSE has from CUDA 12.1 Update 1 on. */
static inline spr_status spr_cusparse_padded_(const spr_matrix *matrix, cusparseIndexType_t width,
                                              cudaDataType type,
                                              cusparseConstSpMatDescr_t *descriptor,
                                              spr_error *error) {
#if CUSPARSE_VERSION >= 12100
    spr_layout_view a = SPR_LAYOUT_VIEW_INIT;
    const spr_status status = spr_matrix_get_layout_view(matrix, &a, error);
    if (status != SPR_OK)
        return status;
    const void *offsets = a.buffers[SPR_OFFSETS], *cols = a.buffers[SPR_COL_INDICES];
    if (a.layout == SPR_SLICED_ELL)
        return spr_cusparse_check_(cusparseCreateConstSlicedEll(
                                       descriptor, a.rows, a.cols, a.nnz,
                                       a.parameters[SPR_SLICED_CELLS], a.parameters[SPR_SLICE_ROWS],
                                       offsets, cols, a.buffers[SPR_VALUES], width, width,
                                       CUSPARSE_INDEX_BASE_ZERO, type),
                                   error);
    const int64_t height = a.parameters[SPR_BLOCK_ROWS], across = a.parameters[SPR_BLOCK_COLS];
    return spr_cusparse_check_(cusparseCreateConstBsr(descriptor, a.rows / height, a.cols / across,
                                                      a.parameters[SPR_BLOCK_COUNT], height, across,
                                                      offsets, cols, a.buffers[SPR_VALUES], width,
                                                      width, CUSPARSE_INDEX_BASE_ZERO, type,
                                                      CUSPARSE_ORDER_ROW),
                               error);
#else
    (void)matrix, (void)width, (void)type, (void)descriptor;
    return spr_cusparse_fail_(error, SPR_ERROR_UNSUPPORTED,
                              "this cuSPARSE has no BSR or sliced ELL");
#endif
}

/** Makes a new `descriptor` of a CSR, CSC, COO, BSR or sliced ELL `matrix`.
 * @retval SPR_ERROR_MISMATCH The matrix is not on a GPU, or cuSPARSE lacks its layout, type or
 * widths.
 * @retval SPR_ERROR_UNSUPPORTED This cuSPARSE is too old for BSR and sliced ELL.
 * @retval SPR_ERROR_EXTERNAL cuSPARSE failed. */
static inline spr_status spr_cusparse_matrix(const spr_matrix *matrix,
                                             cusparseConstSpMatDescr_t *descriptor,
                                             spr_error *error) {
    *descriptor = NULL;
    if (!matrix || spr_context_device(spr_matrix_context(matrix)) < 0)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH, "the matrix is not on a GPU");
    const spr_matrix_view a = spr_matrix_get_view(matrix);
    if (a.layout == SPR_DENSE)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH, "the matrix is dense");
    if (a.layout == SPR_ELL || a.layout >= SPR_FIRST_OWN_LAYOUT)
        return spr_cusparse_fail_(
            error, SPR_ERROR_MISMATCH,
            "cuSPARSE takes CSR, CSC, COO, BSR and sliced ELL; convert it first");
    if (a.widths == SPR_64_32 && a.layout != SPR_COO)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH,
                                  "cuSPARSE takes no mixed widths; cast to SPR_64_64 first");
    cudaDataType type = CUDA_R_64F;
    const spr_status status = spr_cusparse_type(a.type, &type, error);
    if (status != SPR_OK)
        return status;

    const cusparseIndexType_t width =
        a.widths == SPR_64_64 ? CUSPARSE_INDEX_64I : CUSPARSE_INDEX_32I;
    if (a.layout == SPR_BSR || a.layout == SPR_SLICED_ELL)
        return spr_cusparse_padded_(matrix, width, type, descriptor, error);
    const cusparseIndexBase_t base = CUSPARSE_INDEX_BASE_ZERO;
    cusparseStatus_t created;
    if (a.layout == SPR_CSR)
        created = cusparseCreateConstCsr(descriptor, a.rows, a.cols, a.nnz, a.offsets,
                                         a.col_indices, a.values, width, width, base, type);
    else if (a.layout == SPR_CSC)
        created = cusparseCreateConstCsc(descriptor, a.rows, a.cols, a.nnz, a.offsets,
                                         a.row_indices, a.values, width, width, base, type);
    else
        created = cusparseCreateConstCoo(descriptor, a.rows, a.cols, a.nnz, a.row_indices,
                                         a.col_indices, a.values, width, base, type);
    return spr_cusparse_check_(created, error);
}

/** Makes a new `descriptor` of `vector`.
 * @retval SPR_ERROR_MISMATCH It is not a writable, contiguous vector of floating-point values on
 * a GPU.
 * @retval SPR_ERROR_EXTERNAL cuSPARSE failed. */
static inline spr_status spr_cusparse_vector(spr_array *vector, cusparseDnVecDescr_t *descriptor,
                                             spr_error *error) {
    *descriptor = NULL;
    if (!vector || spr_context_device(spr_array_context(vector)) < 0)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH, "the array is not on a GPU");
    const spr_array_view x = spr_array_get_view(vector);
    void *data = spr_array_data(vector);
    if (x.cols != 1 || (x.storage == SPR_ROW_MAJOR && x.leading_dimension != 1) || data != x.data)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH,
                                  "the array is not a writable, contiguous vector");
    cudaDataType type = CUDA_R_64F;
    const spr_status status = spr_cusparse_type(x.type, &type, error);
    if (status != SPR_OK)
        return status;
    return spr_cusparse_check_(cusparseCreateDnVec(descriptor, x.rows, data, type), error);
}

/** Makes a new `descriptor` of `array` as a dense matrix.
 * @retval SPR_ERROR_MISMATCH It is not a writable array of floating-point values on a GPU.
 * @retval SPR_ERROR_EXTERNAL cuSPARSE failed. */
static inline spr_status spr_cusparse_dense(spr_array *array, cusparseDnMatDescr_t *descriptor,
                                            spr_error *error) {
    *descriptor = NULL;
    if (!array || spr_context_device(spr_array_context(array)) < 0)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH, "the array is not on a GPU");
    const spr_array_view x = spr_array_get_view(array);
    void *data = spr_array_data(array);
    if (data != x.data)
        return spr_cusparse_fail_(error, SPR_ERROR_MISMATCH, "the array is not writable");
    cudaDataType type = CUDA_R_64F;
    const spr_status status = spr_cusparse_type(x.type, &type, error);
    if (status != SPR_OK)
        return status;
    const cusparseOrder_t order =
        x.storage == SPR_ROW_MAJOR ? CUSPARSE_ORDER_ROW : CUSPARSE_ORDER_COL;
    return spr_cusparse_check_(
        cusparseCreateDnMat(descriptor, x.rows, x.cols, x.leading_dimension, data, type, order),
        error);
}

#endif
