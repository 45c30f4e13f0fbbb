#include "formats/kernels.h"

spr_status spri_gather(spr_context *context, spri_dense to, spri_dense from, spri_indices map,
                       size_t value_size, spr_error *error) {
    SPRI_TRY(spri_formats(context)->gather(context, to, from, map, value_size, error));
    return spr_context_synchronize(context, error);
}

spr_status spri_cast_values(spr_context *context, spr_type to_type, void *to, spr_type from_type,
                            const void *from, int64_t count, bool conjugate, spr_error *error) {
    int64_t failed;
    SPRI_TRY(spri_formats(context)->cast(context, to_type, to, from_type, from, count, conjugate,
                                         &failed, error));
    if (failed < 0)
        return SPR_OK;
    const size_t size = spr_type_size(from_type);
    union {
        int32_t i32;
        int64_t i64;
        float f32[2];
        double f64[2];
    } bytes;
    SPRI_TRY(spri_copy(spri_host_of(context), &bytes, context,
                       (const char *)from + (size_t)failed * size, size, error));
    const spr_complex value = spri_load_value(from_type, &bytes, 0);
    if (spri_is_complex(from_type))
        return SPRI_FAIL(error, SPR_ERROR_RANGE, "value %" PRId64 ", %g%+gi, does not fit %s",
                         failed, value.real, value.imag, spr_type_name(to_type));
    return SPRI_FAIL(error, SPR_ERROR_RANGE, "value %" PRId64 ", %.17g, does not fit %s", failed,
                     value.real, spr_type_name(to_type));
}

spr_status spri_read_index(spr_context *context, spri_indices array, int64_t at, int64_t *value,
                           spr_error *error) {
    int32_t narrow = 0;
    SPRI_TRY(spri_copy(spri_host_of(context), array.wide ? (void *)value : (void *)&narrow, context,
                       spri_indices_from(array, at).data, spri_index_size(array.wide), error));
    if (!array.wide)
        *value = narrow;
    return SPR_OK;
}

spr_status spri_fail_sum(int64_t row, int64_t col, spr_error *error) {
    return SPRI_FAIL(error, SPR_ERROR_RANGE,
                     "the repeated entries at (%" PRId64 ", %" PRId64
                     "), counting from 0, sum past the range of their type",
                     row, col);
}

spr_status spri_check_pointer(spr_context *context, const void *data, spr_type type,
                              const char *name, spr_error *error) {
    const size_t alignment = spr_type_size(type) / (spri_is_complex(type) ? 2 : 1);
    if ((uintptr_t)data & (alignment - 1))
        return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "`%s` is not aligned to %zu bytes", name,
                         alignment);
    return context->backend->check_pointer(context, data, name, error);
}
