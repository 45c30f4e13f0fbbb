#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

void set_error(spr_error *error, spr_status status, const char *format, ...) {
    error->status = status;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
