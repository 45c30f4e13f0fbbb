/* Reporting failures as the library does. */
#ifndef SPREORDER_TOOL_ERRORS_H
#define SPREORDER_TOOL_ERRORS_H

#include <spreorder/base.h>

void set_error(spr_error *error, spr_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#define FAIL(error, status, ...) (set_error(error, status, __VA_ARGS__), (status))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const spr_status tried_ = (call);                                                          \
        if (tried_ != SPR_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

#endif
