// Finding the GPUs, or why there is none.
#include "cuda/core/device.cuh"

#include <cstdio>

spr_status spri::check_exists(int device, spr_error *error) {
    int count = 0;
    SPRI_TRY(spri_cuda_count(&count, error));
    if (device < 0 || device >= count)
        return SPRI_FAIL(error, SPR_ERROR_NO_DEVICE, "there is no cuda:%d; the last GPU is cuda:%d",
                         device, count - 1);
    return SPR_OK;
}

spr_status spri_cuda_count(int *count, spr_error *error) {
    const cudaError_t code = cudaGetDeviceCount(count);
    if (code == cudaSuccess && *count > 0)
        return SPR_OK;
    *count = 0;
    cudaGetLastError();
    int driver = 0;
    cudaDriverGetVersion(&driver);
    if (driver == 0)
        return SPRI_FAIL(error, SPR_ERROR_NO_DEVICE, "no NVIDIA driver is installed");
    if (code == cudaErrorInsufficientDriver)
        return SPRI_FAIL(error, SPR_ERROR_NO_DEVICE,
                         "the NVIDIA driver supports CUDA %d.%d, but this build needs CUDA %d",
                         driver / 1000, driver % 1000 / 10, CUDART_VERSION / 1000);
    return SPRI_FAIL(error, SPR_ERROR_NO_DEVICE, "no usable GPU: %s",
                     cudaGetErrorString(code == cudaSuccess ? cudaErrorNoDevice : code));
}

spr_status spri_cuda_describe(int device, spr_device_info *info, spr_error *error) {
    SPRI_TRY(spri::check_exists(device, error));
    cudaDeviceProp properties{};
    if (const cudaError_t code = cudaGetDeviceProperties(&properties, device); code != cudaSuccess)
        return SPRI_FAIL(error, SPR_ERROR_DEVICE, "cannot query cuda:%d: %s", device,
                         cudaGetErrorString(code));
    std::snprintf(info->name, sizeof info->name, "%s", properties.name);
    info->memory_bytes = properties.totalGlobalMem;
    info->cache_bytes = static_cast<size_t>(properties.l2CacheSize);
    info->multiprocessors = properties.multiProcessorCount;
    info->capability_major = properties.major;
    info->capability_minor = properties.minor;
    return SPR_OK;
}
