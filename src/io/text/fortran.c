#include "io/text/fortran.h"

enum { MAX_WIDTH = 100, MAX_NUMBER = 9999 };

/* A bracketed group, or a bare word. */
static spri_text take_group(spri_text *line) {
    if (!spri_skip_blanks(line) || *line->at != '(')
        return spri_take_word(line);
    const char *first = line->at;
    int depth = 0;
    do {
        depth += (*line->at == '(') - (*line->at == ')');
    } while (++line->at < line->end && depth > 0);
    return (spri_text){first, line->at};
}

static int take_number(spri_text *text, int otherwise) {
    int64_t number;
    spri_skip_blanks(text);
    const char *stop = spri_parse_integer(text->at, text->end, &number);
    if (!stop || number > MAX_NUMBER || number < -MAX_NUMBER)
        return otherwise;
    text->at = stop;
    spri_skip_blanks(text);
    return (int)number;
}

static bool take_one_of(spri_text *text, const char *characters) {
    const bool found = text->at < text->end && *text->at && strchr(characters, *text->at);
    text->at += found;
    return found;
}

static bool parse_format(spri_text text, spri_fortran_format *format) {
    *format = (spri_fortran_format){.per_line = 1};
    while (text.at < text.end && format->width == 0) {
        const int count = take_number(&text, 1);
        if (take_one_of(&text, "Pp")) {
            format->scale = count;
        } else if (take_one_of(&text, "Xx")) {
            format->skipped += count;
        } else if (take_one_of(&text, "(")) {
            format->indent += format->skipped;
            format->skipped = 0;
            format->per_line *= count;
        } else if (take_one_of(&text, "IiEeDdFfGg")) {
            take_one_of(&text, "SsNn");
            format->per_line *= count;
            format->group = count;
            format->width = take_number(&text, -1);
        } else if (!take_one_of(&text, ",")) {
            return false;
        }
        if (format->per_line < 1 || format->per_line > MAX_NUMBER || format->skipped < 0 ||
            format->indent + format->skipped > MAX_NUMBER)
            return false;
    }
    if (take_one_of(&text, "."))
        format->decimals = take_number(&text, 0);
    if (take_one_of(&text, "Ee"))
        take_number(&text, 0);
    while (take_one_of(&text, ") ")) {
    }
    return text.at == text.end && format->width > 0 && format->width <= MAX_WIDTH &&
           format->decimals >= 0;
}

spr_status spri_take_fortran_format(spri_text *line, spri_fortran_format *format,
                                    spr_error *error) {
    const spri_text text = take_group(line);
    if (parse_format(text, format))
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_PARSE,
                     "'%s' is not a Fortran format of one repeated field, such as (5E16.8)",
                     spri_excerpt_of(text).text);
}

/* Rewrites a field as C would have it. The exponent may lack its letter, as in 1.5-100. */
static bool parse_real(char *text, size_t length, const spri_fortran_format *format, bool single,
                       double *value) {
    size_t mantissa = text[0] == '-' || text[0] == '+';
    if (spri_is_digit(text[mantissa]) || text[mantissa] == '.') {
        mantissa += strspn(text + mantissa, "0123456789.");
        int64_t exponent = -format->scale;
        const char *digits =
            text + mantissa + (mantissa < length && strchr("EeDdQq", text[mantissa]));
        if (mantissa < length &&
            (spri_parse_integer(digits, text + length, &exponent) != text + length ||
             exponent < -INT32_MAX))
            return false;
        if (!memchr(text, '.', mantissa))
            exponent -= format->decimals;
        text[mantissa] = 'e';
        length = (size_t)(spri_format_integer(text + mantissa + 1, exponent) - text);
    }
    return spri_parse_real(text, text + length, single, value) == text + length;
}

/* Fortran ignores the blanks within a field. */
static bool parse_field(spri_text field, const spri_fortran_format *format, spr_type type,
                        bool single, spri_value *value) {
    char text[MAX_WIDTH + SPRI_NUMBER_CHARS + 2];
    size_t length = 0;
    if (spri_text_length(field) > MAX_WIDTH)
        return false;
    for (const char *at = field.at; at < field.end; at++)
        if (!spri_is_blank(*at))
            text[length++] = *at;
    text[length] = 0;
    return type == SPR_I64
               ? spri_parse_integer(text, text + length, &value->integer) == text + length
               : parse_real(text, length, format, single, &value->parts[0]);
}

static int64_t start_of_field(const spri_fortran_format *format, int width, int index) {
    return format->indent + (int64_t)(index / format->group + 1) * format->skipped +
           (int64_t)index * width;
}

static bool has_numbers_between_blanks(spri_text text, const spri_fortran_format *format, int count,
                                       spr_type type) {
    spri_value unused;
    for (int i = 0; i < count; i++)
        if (!parse_field(spri_take_word(&text), format, type, false, &unused))
            return false;
    return !spri_skip_blanks(&text);
}

spri_fortran_line spri_begin_fortran_line(spri_text text, const spri_fortran_format *format,
                                          int count, spr_type type) {
    if (has_numbers_between_blanks(text, format, count, type))
        return (spri_fortran_line){text, 0};
    while (text.end > text.at && spri_is_blank(text.end[-1]))
        text.end--;
    const int narrow = format->width - 1;
    const bool is_narrow = narrow > 0 && (int64_t)spri_text_length(text) ==
                                             start_of_field(format, narrow, count - 1) + narrow;
    return (spri_fortran_line){text, format->width - is_narrow};
}

spr_status spri_take_fortran_field(spri_fortran_line *line, const spri_fortran_format *format,
                                   int index, spr_type type, bool single, spri_value *value,
                                   spr_error *error) {
    const int64_t available = (int64_t)spri_text_length(line->text);
    const int64_t first = start_of_field(format, line->width, index);
    const spri_text field =
        line->width == 0 ? spri_take_word(&line->text)
                         : (spri_text){line->text.at + spri_min(first, available),
                                       line->text.at + spri_min(first + line->width, available)};
    if (parse_field(field, format, type, single, value))
        return SPR_OK;
    if (line->width == 0)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "'%s' is not a number that fits f32",
                         spri_excerpt_of(field).text);
    return SPRI_FAIL(error, SPR_ERROR_PARSE, "columns %" PRId64 " to %" PRId64 ", '%s', are not %s",
                     first + 1, first + line->width, spri_excerpt_of(field).text,
                     type == SPR_I64 ? "an integer" : "a number");
}
