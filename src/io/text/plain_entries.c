#include "io/text/plain_entries.h"

#include "io/text/number.h"

enum { WORD_DIGITS = 8, MAX_DIGITS = 19, MAX_FIVES = 27 };

// clang-format off
static const uint64_t POWERS_OF_TEN[WORD_DIGITS + 1] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
static const uint64_t POWERS_OF_FIVE[MAX_FIVES + 1] = {
    1, 5, 25, 125, 625, 3125, 15625, 78125, 390625, 1953125, 9765625, 48828125, 244140625,
    1220703125, 6103515625, 30517578125, 152587890625, 762939453125, 3814697265625,
    19073486328125, 95367431640625, 476837158203125, 2384185791015625, 11920928955078125,
    59604644775390625, 298023223876953125, 1490116119384765625, 7450580596923828125};
// clang-format on

/* The number in a word of eight digit values, the first in its lowest byte. */
SPRI_INLINE uint64_t value_of_word(uint64_t word) {
    word = (word * (10 * 0x100 + 1)) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * (100 * 0x10000 + 1)) >> 16 & UINT64_C(0x0000ffff0000ffff);
    return (word * (10000 * UINT64_C(0x100000000) + 1)) >> 32;
}

/* Appends digits to `number`, eight at a time, and returns how many. With more than MAX_DIGITS in
 * all, `number` is meaningless. */
SPRI_INLINE int64_t take_digits(const char **at, uint64_t *number) {
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    const char *first = *at;
    for (;; *at += WORD_DIGITS) {
        uint64_t word;
        memcpy(&word, *at, sizeof word);
        word ^= '0' * each_byte;
        const uint64_t non_digits = (word | (word + (0x80 - 10) * each_byte)) & (0x80 * each_byte);
        if (non_digits & 0x80)
            return *at - first;
        if (non_digits) {
            const int count = __builtin_ctzll(non_digits) >> 3;
            *number = *number * POWERS_OF_TEN[count] + value_of_word(word << (64 - 8 * count));
            *at += count;
            return *at - first;
        }
        *number = *number * POWERS_OF_TEN[WORD_DIGITS] + value_of_word(word);
    }
}

/* (high * 2^64 + low) / divisor, where that fits 64 bits. */
SPRI_INLINE uint64_t divide_wide(uint64_t high, uint64_t low, uint64_t divisor) {
#ifdef __x86_64__
    __asm__("divq %2" : "+a"(low), "+d"(high) : "r"(divisor) : "cc");
    return low;
#else
    return (uint64_t)(__extension__((unsigned __int128)high << 64 | low) / divisor);
#endif
}

/* mantissa / 10^places, correctly rounded. Dividing by 5^places in integers gives 62 bits or more
 * and a remainder, which is all that rounding needs; the power of two is then exact. */
SPRI_INLINE double divide_exactly(uint64_t mantissa, int places, bool single) {
    const int mantissa_shift = __builtin_clzll(mantissa);
    const int divisor_shift = __builtin_clzll(POWERS_OF_FIVE[places]);
    const uint64_t dividend = mantissa << mantissa_shift;
    const uint64_t divisor = POWERS_OF_FIVE[places] << divisor_shift;
    const uint64_t quotient = divide_wide(dividend >> 2, dividend << 62, divisor);
    const int64_t sticky = (int64_t)(quotient | (quotient * divisor != dividend << 62));
    const uint64_t scale_bits = (uint64_t)(1023 + divisor_shift - mantissa_shift - 62 - places)
                                << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (single ? (double)(float)sticky : (double)sticky) * scale;
}

/* Returns the number's end, or NULL. It stands beside spri_parse_real for speed alone: on lines
 * with 17-digit values, GCC 12's from_chars and an inlined fast_float 3.9 both take a third longer.
 */
SPRI_INLINE const char *take_real(const char *first, const char *end, bool single, double *value) {
    const bool negative = *first == '-';
    const char *at = first + negative;
    uint64_t mantissa = 0;
    int64_t digits = 1;
    if (spri_is_digit(at[0]) && at[1] == '.')
        mantissa = (uint64_t)(*at++ - '0');
    else
        digits = take_digits(&at, &mantissa);
    digits -= digits == 1 && mantissa == 0;
    int64_t places = 0;
    if (*at == '.') {
        at++;
        places = take_digits(&at, &mantissa);
        digits += places;
    }
    if ((*at | ' ') == 'e') {
        const bool shrinks = at[1] == '-';
        at += 1 + (shrinks || at[1] == '+');
        if (!spri_is_digit(*at))
            return NULL;
        int exponent = *at++ - '0';
        if (spri_is_digit(*at))
            exponent = 10 * exponent + (*at++ - '0');
        places = spri_is_digit(*at) ? -1 : shrinks ? places + exponent : places - exponent;
    }
    if (digits > MAX_DIGITS || mantissa == 0 || places < 0 || places > MAX_FIVES)
        return spri_parse_real(first, end, single, value);
    *value = divide_exactly(mantissa, (int)places, single) * (1 - 2 * negative);
    return at;
}

SPRI_INLINE bool take_separator(const char **at, char separator) {
    if (**at == separator && (*at)[1] > ' ') {
        ++*at;
        return true;
    }
    if (separator != ' ')
        return false;
    const char *first = *at;
    while (**at == ' ' || **at == '\t')
        ++*at;
    return *at > first;
}

SPRI_INLINE bool take_index(const char **at, const spri_plain_format *format, int64_t limit,
                            int64_t *index) {
    if (format->leaves_padded_ids && (*at)[0] == '0' && spri_is_digit((*at)[1]))
        return false;
    uint64_t number = 0;
    const int64_t digits = take_digits(at, &number);
    *index = (int64_t)(number - (uint64_t)format->base);
    return digits > 0 && digits < MAX_DIGITS && (uint64_t)*index < (uint64_t)limit;
}

SPRI_INLINE int64_t take_lines(spri_plain_format format, spri_text *text, spri_entries *entries,
                               spr_type type) {
    int64_t *rows = spri_row_indices(&entries->coo).data;
    int64_t *cols = spri_col_indices(&entries->coo).data;
    void *values = spri_values(&entries->coo);
    const int64_t first = entries->coo.nnz;
    const int64_t capacity = entries->capacity;
    const char *line = text->at;
    int64_t k = first;
    for (; k < capacity; k++) {
        const char *at = line;
        while (*at == ' ')
            at++;
        if (!take_index(&at, &format, format.rows, &rows[k]) ||
            !take_separator(&at, format.separator) ||
            !take_index(&at, &format, format.cols, &cols[k]) ||
            (type != SPR_PATTERN && !take_separator(&at, format.separator)))
            break;
        if (type == SPR_F64)
            at = take_real(at, text->end, format.single, (double *)values + k);
        else if (type == SPR_I64)
            at = spri_parse_integer(at, text->end, (int64_t *)values + k);
        if (!at || at[*at == '\r'] != '\n')
            break;
        line = at + 1 + (*at == '\r');
    }
    text->at = line;
    entries->coo.nnz = k;
    return k - first;
}

int64_t spri_take_plain_entries(const spri_plain_format *format, spri_text *text,
                                spri_entries *entries) {
    switch (format->separator ? entries->coo.type : SPR_TYPE_AUTO) {
    case SPR_PATTERN: return take_lines(*format, text, entries, SPR_PATTERN);
    case SPR_I64: return take_lines(*format, text, entries, SPR_I64);
    case SPR_F64: return take_lines(*format, text, entries, SPR_F64);
    default: return 0;
    }
}
