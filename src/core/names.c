#include "core/names.h"

#include <string.h>

#define TEXT_OF(token) #token
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *spr_version(void) {
    return VERSION_TEXT(SPR_VERSION_MAJOR, SPR_VERSION_MINOR, SPR_VERSION_PATCH);
}

const char *spr_status_name(spr_status status) {
    switch (status) {
    case SPR_OK: return "ok";
    case SPR_ERROR_ARGUMENT: return "bad argument";
    case SPR_ERROR_DATA: return "bad data";
    case SPR_ERROR_MISMATCH: return "mismatched operands";
    case SPR_ERROR_RANGE: return "out of range";
    case SPR_ERROR_PARSE: return "malformed file";
    case SPR_ERROR_IO: return "input or output failed";
    case SPR_ERROR_MEMORY: return "out of memory";
    case SPR_ERROR_DEVICE_MEMORY: return "out of device memory";
    case SPR_ERROR_NO_DEVICE: return "no device";
    case SPR_ERROR_DEVICE: return "device failure";
    case SPR_ERROR_NO_ROUTE: return "no route";
    case SPR_ERROR_UNSUPPORTED: return "unsupported";
    case SPR_ERROR_EXTERNAL: return "external library failed";
    case SPR_ERROR_CANCELLED: return "cancelled";
    case SPR_ERROR_SINGULAR: return "singular";
    case SPR_ERROR_NOT_POSITIVE_DEFINITE: return "not positive definite";
    case SPR_ERROR_BREAKDOWN: return "breakdown";
    case SPR_ERROR_NOT_CONVERGED: return "not converged";
    }
    return "unknown";
}

const char *spr_type_name(spr_type type) {
    switch (type) {
    case SPR_TYPE_AUTO: return "auto";
    case SPR_PATTERN: return "pattern";
    case SPR_I32: return "i32";
    case SPR_I64: return "i64";
    case SPR_F32: return "f32";
    case SPR_F64: return "f64";
    case SPR_COMPLEX_F32: return "cf32";
    case SPR_COMPLEX_F64: return "cf64";
    case SPR_F16: return "f16";
    case SPR_BF16: return "bf16";
    }
    return "unknown";
}

size_t spr_type_size(spr_type type) {
    switch (type) {
    case SPR_F16:
    case SPR_BF16: return 2;
    case SPR_I32:
    case SPR_F32: return 4;
    case SPR_I64:
    case SPR_F64:
    case SPR_COMPLEX_F32: return 8;
    case SPR_COMPLEX_F64: return 16;
    default: return 0;
    }
}

spr_status spri_check_name(const char *what, const char *name, spr_error *error) {
    const size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");
    if (length == 0 || length >= SPRI_NAME_SIZE || name[length])
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                         "%s's name is 1 to %d letters, digits, - and _, not '%s'", what,
                         SPRI_NAME_SIZE - 1, name);
    return SPR_OK;
}
