#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

void set_error(spr_error *error, spr_status status, const char *format, ...) {
    spr_error made = {.status = status};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(made.message, sizeof made.message, format, arguments);
    va_end(arguments);
    *error = made;
}
