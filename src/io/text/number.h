/* Numbers in text: exact, and free of the locale. A parser returns the end of what it read, or
 * NULL if there is no such number or it is too large for its type. */
#ifndef SPRI_IO_TEXT_NUMBER_H
#define SPRI_IO_TEXT_NUMBER_H

#include "spreorder/base.h"

SPR_BEGIN_C

enum { SPRI_NUMBER_CHARS = 32 }; /* room for any number that these write */

/* Takes a leading + and a D exponent too. With `single`, rounds once, to a float. */
const char *spri_parse_real(const char *at, const char *end, bool single, double *value);

static inline bool spri_is_digit(char c) {
    return c >= '0' && c <= '9';
}

const char *spri_parse_integer(const char *at, const char *end, int64_t *value);

/* The fewest digits that read back to the same bits. These return the end. */
char *spri_format_integer(char *to, int64_t value);
char *spri_format_real(char *to, double value, bool single);

SPR_END_C
#endif
