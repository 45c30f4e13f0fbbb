#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void spri_error_set(spr_error *error, spr_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void spri_error_prefix(spr_error *error, const char *format, ...) {
    if (!error)
        return;
    /* Half the room at most, so that a long path cannot push the cause out. */
    char prefix[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    const spr_error cause = *error;
    spri_error_set(error, cause.status, "%s: %s", prefix, cause.message);
}

static size_t size_of(const void *sized) {
    size_t size;
    memcpy(&size, sized, sizeof size);
    return size;
}

static spr_status check_size(const void *given, const void *ours, const char *name,
                             spr_error *error) {
    if (size_of(given) > sizeof(size_t) && size_of(given) <= size_of(ours))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_ARGUMENT,
                     "%s has size %zu, not %zu: it lacks its _INIT macro, or comes from a newer "
                     "release",
                     name, size_of(given), size_of(ours));
}

static void copy_fields(void *to, const void *from, size_t size) {
    memcpy((char *)to + sizeof size, (const char *)from + sizeof size, size - sizeof size);
}

spr_status spri_read_options(void *defaults, const void *given, const char *name,
                             spr_error *error) {
    if (!given)
        return SPR_OK;
    SPRI_TRY(check_size(given, defaults, name, error));
    copy_fields(defaults, given, size_of(given));
    return SPR_OK;
}

spr_status spri_write_results(void *given, const void *results, const char *name,
                              spr_error *error) {
    SPRI_TRY(check_size(given, results, name, error));
    copy_fields(given, results, size_of(given));
    return SPR_OK;
}
