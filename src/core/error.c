#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { ROOM = sizeof((spr_error){0}).message };

static const char *in_c(const char *word) {
    static const char *const SPELLINGS[][2] = {
        {"fields", "source_field, target_field, weight_field"},
        {"text", "SPR_FORMAT_TEXT"},
        {"edges", "SPR_FORMAT_EDGE_LIST"},
        {"metis", "SPR_FORMAT_METIS"},
        {"general", "SPR_GENERAL"},
        {"symmetric", "SPR_SYMMETRIC"},
        {"hermitian", "SPR_HERMITIAN"},
        {"yes", "SPR_HEADER_PRESENT"},
        {"no", "SPR_HEADER_ABSENT"},
        {"point", "'.'"},
        {"comma", "','"},
        {"i64", "SPR_I64"},
        {"f32", "SPR_F32"},
        {"f64", "SPR_F64"},
        {"cf32", "SPR_COMPLEX_F32"},
        {"cf64", "SPR_COMPLEX_F64"},
        {"lu", "SPR_SOLVER_LU"},
        {"qr", "SPR_SOLVER_QR"}};
    for (size_t i = 0; i < sizeof SPELLINGS / sizeof *SPELLINGS; i++)
        if (strcmp(word, SPELLINGS[i][0]) == 0)
            return SPELLINGS[i][1];
    return word;
}

/* Appends the SPRI_SET at `text` to the message, as C would write it. Returns its length, or 0 if
 * `text` starts with none. */
static int take_advice(spr_error *error, const char *text) {
    spr_advice advice = {0};
    char value[64] = "";
    int length = 0;
    if (sscanf(text, SPRI_SET("%15[a-z_0-9]", "%63[^\003]") "%n", advice.option, value, &length) <
        2)
        sscanf(text, SPRI_OPTION("%15[a-z_0-9]") "%n", advice.option, &length);
    if (length == 0)
        return 0;
    const size_t begin = strlen(error->message);
    const bool is_list = strchr(value, ',');
    const size_t end = begin + (size_t)snprintf(error->message + begin, ROOM - begin, "`%s%s%s%s`",
                                                in_c(advice.option),
                                                is_list  ? " = {"
                                                : *value ? " = "
                                                         : "",
                                                in_c(value), is_list ? "}" : "");
    if (end < ROOM && strlen(value) < sizeof advice.value && error->advice_count < SPR_MAX_ADVICE) {
        memcpy(advice.value, value, sizeof advice.value);
        advice.begin = (uint16_t)begin;
        advice.end = (uint16_t)end;
        error->advice[error->advice_count++] = advice;
    }
    return length;
}

__attribute__((format(printf, 2, 0))) static void append(spr_error *error, const char *format,
                                                         va_list arguments) {
    char text[ROOM];
    vsnprintf(text, sizeof text, format, arguments);
    for (const char *at = text; *at;) {
        const int taken = take_advice(error, at);
        const int plain = taken ? 0 : 1 + (int)strcspn(at + 1, "\001");
        const size_t end = strlen(error->message);
        snprintf(error->message + end, ROOM - end, "%.*s", plain, at);
        at += taken + plain;
    }
}

#define APPEND_ARGUMENTS(error, format)                                                            \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        append(error, format, arguments);                                                          \
        va_end(arguments);                                                                         \
    } while (0)

/* An argument may be the old message, so that is replaced last. */
void spri_error_set(spr_error *error, spr_status status, const char *format, ...) {
    if (!error)
        return;
    spr_error made = {.status = status};
    APPEND_ARGUMENTS(&made, format);
    *error = made;
}

void spri_error_append(spr_error *error, const char *format, ...) {
    if (error)
        APPEND_ARGUMENTS(error, format);
}

void spri_error_set_system(spr_error *error, int code, const char *format, ...) {
    spr_error made = {SPR_ERROR_IO, .system_error = code};
    APPEND_ARGUMENTS(&made, format);
    spri_error_append(&made, ": %s", strerror(code));
    spri_error_copy(error, &made);
}

void spri_error_prefix(spr_error *error, const char *format, ...) {
    if (!error)
        return;
    spr_error made = {error->status, .system_error = error->system_error};
    APPEND_ARGUMENTS(&made, format);
    made.message[ROOM / 2] = 0; /* so that a long path cannot push the cause out */
    const size_t shift = strlen(made.message) + strlen(": ");
    spri_error_append(&made, ": %s", error->message);
    for (int i = 0; i < error->advice_count && made.advice_count < SPR_MAX_ADVICE; i++) {
        spr_advice advice = error->advice[i];
        advice.begin = (uint16_t)(advice.begin + shift);
        advice.end = (uint16_t)(advice.end + shift);
        if (advice.end < ROOM)
            made.advice[made.advice_count++] = advice;
    }
    *error = made;
}
