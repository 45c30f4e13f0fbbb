#include "spreorder/base.h"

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
    }
    return "unknown";
}

const char *spr_layout_name(spr_layout layout) {
    switch (layout) {
    case SPR_CSR: return "CSR";
    case SPR_CSC: return "CSC";
    case SPR_COO: return "COO";
    case SPR_DENSE: return "dense";
    }
    return "unknown";
}

size_t spr_type_size(spr_type type) {
    switch (type) {
    case SPR_I32:
    case SPR_F32: return 4;
    case SPR_I64:
    case SPR_F64:
    case SPR_COMPLEX_F32: return 8;
    case SPR_COMPLEX_F64: return 16;
    default: return 0;
    }
}
