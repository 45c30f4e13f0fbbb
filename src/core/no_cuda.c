/* Stands in for src/cuda in a build without nvcc. */
#include "core/backend.h"
#include "core/error.h"

static spr_status not_built(spr_error *error) {
    return SPRI_FAIL(error, SPR_ERROR_NO_DEVICE,
                     "this build has no CUDA support; install the CUDA toolkit and build again");
}

spr_status spri_cuda_attach(spr_context *context, int device, void *stream, spr_error *error) {
    (void)context, (void)device, (void)stream;
    return not_built(error);
}

spr_status spri_cuda_count(int *count, spr_error *error) {
    *count = 0;
    return not_built(error);
}

spr_status spri_cuda_describe(int device, spr_device_info *info, spr_error *error) {
    (void)device, (void)info;
    return not_built(error);
}
