#include "cuda/core/cusparse_library.cuh"

#include <dlfcn.h>

namespace spri {

void *CusparseLibrary::open() {
    const std::string name = "libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR);
    for (const std::string &path : {name, SPRI_CUDA_LIBRARY_DIR "/" + name})
        if (void *opened = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL))
            return opened;
    failure = name + " was not found; install the CUDA toolkit, or set LD_LIBRARY_PATH";
    return nullptr;
}

void *CusparseLibrary::find(const char *name) {
    void *function = module ? dlsym(module, name) : nullptr;
    if (module && !function)
        failure = std::string("this cuSPARSE is too old: it lacks ") + name;
    return function;
}

const CusparseLibrary &cusparse() {
    static const CusparseLibrary loaded{};
    return loaded;
}

const CusparseLibrary &load_cusparse(const Device &device) {
    if (!cusparse().failure.empty())
        throw Failure{SPRI_FAIL(device.error, SPR_ERROR_UNSUPPORTED, "cannot use cuSPARSE: %s",
                                cusparse().failure.c_str())};
    return cusparse();
}

void check(const Device &device, cusparseStatus_t status) {
    if (status == CUSPARSE_STATUS_SUCCESS)
        return;
    const spr_status ours =
        status == CUSPARSE_STATUS_ALLOC_FAILED ? SPR_ERROR_DEVICE_MEMORY : SPR_ERROR_EXTERNAL;
    throw Failure{SPRI_FAIL(device.error, ours, "cuSPARSE failed: %s",
                            cusparse().cusparseGetErrorString(status))};
}

cusparseHandle_t shared_cusparse_handle(const Device &device) {
    Attachment &attachment = device.attachment();
    const std::lock_guard<std::mutex> lock(attachment.mutex);
    if (!attachment.object) {
        cusparseHandle_t handle = nullptr;
        check(device, load_cusparse(device).cusparseCreate(&handle));
        const std::shared_ptr<cusparseContext> owned(handle, cusparse().cusparseDestroy);
        check(device, cusparse().cusparseSetStream(handle, device.stream));
        attachment.object = owned;
    }
    return static_cast<cusparseHandle_t>(attachment.object.get());
}

} // namespace spri
