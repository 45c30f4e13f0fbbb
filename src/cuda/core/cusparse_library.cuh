// cuSPARSE is large, so it is loaded on first use.
#pragma once

#include "cuda/core/device.cuh"

#include <cusparse.h>

#include <string>

namespace spri {

// NOLINTBEGIN(bugprone-macro-parentheses): `name` is being declared
#define SPRI_CUSPARSE_FUNCTION(name)                                                               \
    decltype(&::name) name = reinterpret_cast<decltype(&::name)>(find(#name))

// NOLINTEND(bugprone-macro-parentheses)

struct CusparseLibrary {
    std::string failure;
    void *module = open();

    SPRI_CUSPARSE_FUNCTION(cusparseCreate);
    SPRI_CUSPARSE_FUNCTION(cusparseDestroy);
    SPRI_CUSPARSE_FUNCTION(cusparseSetStream);
    SPRI_CUSPARSE_FUNCTION(cusparseGetErrorString);
    SPRI_CUSPARSE_FUNCTION(cusparseCreateCsr);
    SPRI_CUSPARSE_FUNCTION(cusparseSpMatSetValues);
    SPRI_CUSPARSE_FUNCTION(cusparseDestroySpMat);
    SPRI_CUSPARSE_FUNCTION(cusparseCreateDnVec);
    SPRI_CUSPARSE_FUNCTION(cusparseDnVecSetValues);
    SPRI_CUSPARSE_FUNCTION(cusparseDestroyDnVec);
    SPRI_CUSPARSE_FUNCTION(cusparseSpMV_bufferSize);
    SPRI_CUSPARSE_FUNCTION(cusparseSpMV);
    SPRI_CUSPARSE_FUNCTION(cusparseDgtsv2_bufferSizeExt);
    SPRI_CUSPARSE_FUNCTION(cusparseDgtsv2);
    SPRI_CUSPARSE_FUNCTION(cusparseZgtsv2_bufferSizeExt);
    SPRI_CUSPARSE_FUNCTION(cusparseZgtsv2);
#if CUDART_VERSION >= 12040
    SPRI_CUSPARSE_FUNCTION(cusparseSpMV_preprocess);
#endif

private:
    void *open();
    void *find(const char *name);
};

// The first throws if the library cannot be used. The second is for after that.
const CusparseLibrary &load_cusparse(const Device &device);
const CusparseLibrary &cusparse();

void check(const Device &device, cusparseStatus_t status);

// A handle on the context's stream, which lasts as long as the context.
cusparseHandle_t shared_cusparse_handle(const Device &device);

} // namespace spri
