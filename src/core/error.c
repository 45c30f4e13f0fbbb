#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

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
