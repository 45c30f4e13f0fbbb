#include "io/text/plain_entries.h"

#include "io/text/number.h"

enum { WORD_DIGITS = 8, MAX_DIGITS = 19, MAX_FIVES = 27 };

static const uint64_t POWERS_OF_TEN[WORD_DIGITS + 1] = {1,      10,      100,      1000,     10000,
                                                        100000, 1000000, 10000000, 100000000};

/* Appends up to eight digits to `number`, without a branch on each, and returns how many. */
SPRI_INLINE int take_word_of_digits(const char *at, uint64_t *number) {
    const uint64_t each_byte = UINT64_C(0x0101010101010101);
    uint64_t word;
    memcpy(&word, at, sizeof word);
    word ^= '0' * each_byte;
    const uint64_t non_digits = (word | (word + (0x80 - 10) * each_byte)) & (0x80 * each_byte);
    const int count = non_digits ? __builtin_ctzll(non_digits) / 8 : WORD_DIGITS;
    word = word << (32 - 4 * count) << (32 - 4 * count);
    word = (word * 10 + (word >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
    word = (word * 100 + (word >> 16)) & UINT64_C(0x0000ffff0000ffff);
    *number = *number * POWERS_OF_TEN[count] + (uint32_t)(word * 10000 + (word >> 32));
    return count;
}

/* Returns how many digits there are. With more than MAX_DIGITS in all, `number` is meaningless. */
SPRI_INLINE int take_digits(const char **at, uint64_t *number) {
    int total = 0;
    for (int count = WORD_DIGITS; count == WORD_DIGITS && total <= MAX_DIGITS; total += count)
        count = take_word_of_digits(*at + total, number);
    *at += total;
    return total;
}

/* mantissa / 10^places, correctly rounded. Dividing by 5^places in integers gives 62 bits or more
 * and a remainder, which is all that rounding needs; the power of two is then exact. */
SPRI_INLINE double divide_exactly(uint64_t mantissa, int places, const uint64_t *fives,
                                  bool single) {
    const int mantissa_shift = __builtin_clzll(mantissa);
    const int divisor_shift = __builtin_clzll(fives[places]);
    __extension__ const unsigned __int128 dividend = (unsigned __int128)(mantissa << mantissa_shift)
                                                     << 62;
    const uint64_t divisor = fives[places] << divisor_shift;
    const uint64_t quotient = (uint64_t)(dividend / divisor);
    const int64_t sticky = (int64_t)(quotient | (quotient * divisor != (uint64_t)dividend));
    const uint64_t scale_bits = (uint64_t)(1023 + divisor_shift - mantissa_shift - 62 - places)
                                << 52;
    double scale;
    memcpy(&scale, &scale_bits, sizeof scale);
    return (single ? (double)(float)sticky : (double)sticky) * scale;
}

/* Returns the number's end, or NULL. */
SPRI_INLINE const char *take_real(const char *first, const char *end, const uint64_t *fives,
                                  bool single, double *value) {
    const bool negative = *first == '-';
    const char *at = first + negative;
    uint64_t mantissa = 0;
    int digits = 1;
    if (spri_is_digit(at[0]) && at[1] == '.')
        mantissa = (uint64_t)(*at++ - '0');
    else
        digits = take_digits(&at, &mantissa);
    digits -= digits == 1 && mantissa == 0;
    int64_t places = 0;
    if (*at == '.') {
        at++;
        places = take_digits(&at, &mantissa);
        digits += (int)places;
    }
    if ((*at | ' ') == 'e') {
        const bool shrinks = at[1] == '-';
        uint64_t exponent = 0;
        at += 1 + (shrinks || at[1] == '+');
        const int count = take_word_of_digits(at, &exponent);
        at += count;
        places = count == 0 ? -1
                 : shrinks  ? places + (int64_t)exponent
                            : places - (int64_t)exponent;
    }
    if (digits > MAX_DIGITS || mantissa == 0 || places < 0 || places > MAX_FIVES)
        return spri_parse_real(first, end, single, value);
    *value = divide_exactly(mantissa, (int)places, fives, single) * (1 - 2 * negative);
    return at;
}

SPRI_INLINE bool take_separator(const char **at, char separator) {
    if (separator != ' ')
        return *(*at)++ == separator;
    const char *first = *at;
    while (**at == ' ' || **at == '\t')
        ++*at;
    return *at > first;
}

SPRI_INLINE bool take_index(const char **at, int64_t base, int64_t limit, int64_t *index) {
    uint64_t number = 0;
    const int digits = take_digits(at, &number);
    *index = (int64_t)(number - (uint64_t)base);
    return digits > 0 && digits < MAX_DIGITS && (uint64_t)*index < (uint64_t)limit;
}

SPRI_INLINE int64_t take_lines(spri_plain_format format, spri_text *text, spri_entries *entries,
                               spr_type type) {
    static const uint64_t FIVES[MAX_FIVES + 1] = {1,
                                                  5,
                                                  25,
                                                  125,
                                                  625,
                                                  3125,
                                                  15625,
                                                  78125,
                                                  390625,
                                                  1953125,
                                                  9765625,
                                                  48828125,
                                                  244140625,
                                                  1220703125,
                                                  6103515625,
                                                  30517578125,
                                                  152587890625,
                                                  762939453125,
                                                  3814697265625,
                                                  19073486328125,
                                                  95367431640625,
                                                  476837158203125,
                                                  2384185791015625,
                                                  11920928955078125,
                                                  59604644775390625,
                                                  298023223876953125,
                                                  1490116119384765625,
                                                  7450580596923828125};
    int64_t *rows = spri_row_indices(&entries->coo).data;
    int64_t *cols = spri_col_indices(&entries->coo).data;
    void *values = spri_values(&entries->coo);
    const int64_t first = entries->coo.nnz;
    const int64_t capacity = entries->capacity;
    const char *line = text->at;
    int64_t k = first;
    for (; k < capacity; k++) {
        const char *at = line;
        take_separator(&at, ' ');
        if (!take_index(&at, format.base, format.rows, &rows[k]) ||
            !take_separator(&at, format.separator) ||
            !take_index(&at, format.base, format.cols, &cols[k]) ||
            (type != SPR_PATTERN && !take_separator(&at, format.separator)))
            break;
        if (type == SPR_F64)
            at = take_real(at, text->end, FIVES, format.single, (double *)values + k);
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
