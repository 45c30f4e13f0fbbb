/* Reporting failures, and checking the arguments that every entry point shares. */
#ifndef SPRI_CORE_ERROR_H
#define SPRI_CORE_ERROR_H

#include "spreorder/base.h"

#include <inttypes.h>

SPR_BEGIN_C

#define SPRI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Returns a failure to the caller. For functions that hold nothing to release. */
#define SPRI_TRY(call)                                                                             \
    do {                                                                                           \
        const spr_status tried_ = (call);                                                          \
        if (tried_ != SPR_OK)                                                                      \
            return tried_;                                                                         \
    } while (0)

/* Put these into a message to name an option, alone or with a value. Both become an spr_advice,
 * and C's spelling in the text. Control characters mark them, as users' text has none. */
#define SPRI_SET(option, value) "\001" option "\002" value "\003"
#define SPRI_OPTION(option) SPRI_SET(option, "")

void spri_error_set(spr_error *error, spr_status status, const char *format, ...) SPRI_PRINTF(3);

/* Records a failure and yields its status. A macro, so that analysers see which status. */
#define SPRI_FAIL(error, status, ...) (spri_error_set(error, status, __VA_ARGS__), (status))

/* The same for a failure of the system, whose errno is `code`. */
void spri_error_set_system(spr_error *error, int code, const char *format, ...) SPRI_PRINTF(3);
#define SPRI_FAIL_SYSTEM(error, ...) (spri_error_set_system(error, __VA_ARGS__), SPR_ERROR_IO)

/* These add to the message of a failure that has been recorded. */
void spri_error_prefix(spr_error *error, const char *format, ...) SPRI_PRINTF(2);
void spri_error_append(spr_error *error, const char *format, ...) SPRI_PRINTF(2);

static inline spr_status spri_error_copy(spr_error *to, const spr_error *cause) {
    if (to)
        *to = *cause;
    return cause->status;
}

#define SPRI_REQUIRE(argument, error)                                                              \
    do {                                                                                           \
        if (!(argument))                                                                           \
            return SPRI_FAIL(error, SPR_ERROR_ARGUMENT, "%s: `%s` is NULL", __func__, #argument);  \
    } while (0)

/* Checks an output handle, and clears it so that it is NULL after any failure. */
#define SPRI_REQUIRE_OUTPUT(output, error)                                                         \
    do {                                                                                           \
        SPRI_REQUIRE(output, error);                                                               \
        *(output) = NULL;                                                                          \
    } while (0)

SPR_END_C
#endif
