#include "io/text/cells.h"

enum { MAX_NUMBER = 400 };

/* What a spreadsheet writes for a formula that failed starts like a comment. */
static bool is_failed_formula(spri_text text) {
    static const char *const CODES[] = {"#N/A",  "#DIV/0!", "#VALUE!", "#NUM!",
                                        "#REF!", "#NAME?",  "#NULL!"};
    for (int i = 0; i < SPRI_COUNT(CODES); i++)
        if (spri_text_starts(text, CODES[i], strlen(CODES[i])))
            return true;
    return false;
}

static bool starts_comment(spri_text text) {
    return *text.at == '%' || (*text.at == '#' && !is_failed_formula(text));
}

bool spri_is_idle_row(spri_text line) {
    for (; line.at < line.end; line.at++)
        if (!spri_is_blank(*line.at) && *line.at != ',' && *line.at != ';' && *line.at != '"')
            return starts_comment(line) || *line.at == '\x1a';
    return true;
}

static bool is_padding(char c, char separator) {
    return spri_is_blank(c) && (c != separator || separator == ' ');
}

static bool ends_cell(char c, char separator) {
    return separator == ' ' ? spri_is_blank(c) : c == separator;
}

static bool take_cell(spri_text *line, char separator, bool may_be_comment, spri_text *cell) {
    const char *at = line->at;
    while (at && at < line->end && is_padding(*at, separator))
        at++;
    if (!at || at == line->end || (may_be_comment && starts_comment((spri_text){at, line->end}))) {
        line->at = NULL;
        return false;
    }
    const char *first = at;
    for (bool quoted = false; at < line->end && (quoted || !ends_cell(*at, separator)); at++)
        quoted ^= *at == '"';
    line->at = at < line->end ? at + 1 : NULL;
    while (at > first && spri_is_blank(at[-1]))
        at--;
    const bool has_quotes = at - first >= 2 && *first == '"' && at[-1] == '"';
    *cell = (spri_text){first + has_quotes, at - has_quotes};
    return true;
}

bool spri_take_cell(spri_text *line, char separator, spri_text *cell) {
    return take_cell(line, separator, separator == ' ', cell);
}

bool spri_take_needed_cell(spri_text *line, char separator, spri_text *cell) {
    return take_cell(line, separator, false, cell);
}

int64_t spri_count_cells(spri_text line, char separator) {
    int64_t count = 0;
    for (spri_text cell; spri_take_cell(&line, separator, &cell);)
        count += cell.at < cell.end;
    return count;
}

bool spri_looks_like_value(spri_text line) {
    static const char MINUS_SIGN[] = "\xe2\x88\x92";
    while (spri_skip_blanks(&line) && *line.at && strchr("\"'([$", *line.at))
        line.at++;
    if (spri_text_starts(line, MINUS_SIGN, strlen(MINUS_SIGN)) || is_failed_formula(line))
        return true;
    spri_text word = {line.at, line.at};
    while (word.end < line.end && !strchr("\",;| \t\r", *word.end))
        word.end++;
    double unused;
    const char *stop = spri_parse_real(word.at, word.end, false, &unused);
    return stop == word.end || spri_text_is_one_of(word, "na n/a null none");
}

spri_text spri_first_cell(spri_text line, char separator) {
    spri_text cell = {line.end, line.end};
    spri_take_cell(&line, separator, &cell);
    return cell;
}

bool spri_starts_with_row_name(spri_text header, spri_text row, char separator) {
    const int64_t names = spri_count_cells(header, separator);
    if (names == 0 || spri_text_length(spri_first_cell(row, separator)) == 0)
        return false;
    const int64_t cells = spri_count_cells(row, separator);
    const char last = row.end[row.end[-1] == '\r' ? -2 : -1];
    if (spri_text_length(spri_first_cell(header, separator)) == 0)
        return cells > names || last == separator;
    return cells == names + 1 && *row.at == '"' && last != '"';
}

/* NumPy 2 prints a number as np.float64(2.5), and Python a complex one as (1+2j). */
static spri_text unwrapped(spri_text cell) {
    if (cell.at == cell.end || cell.end[-1] != ')')
        return cell;
    const char *open = memchr(cell.at, '(', spri_text_length(cell));
    const bool is_complex = open == cell.at && cell.end - open > 2 && cell.end[-2] == 'j';
    return is_complex || (open && spri_text_starts(cell, "np.", 3))
               ? (spri_text){open + 1, cell.end - 1}
               : cell;
}

bool spri_is_complex_cell(spri_text cell) {
    cell = unwrapped(cell);
    return spri_text_length(cell) > 1 && (cell.end[-1] == 'j' || cell.end[-1] == 'i');
}

static bool is_complex(spri_text cell, bool single, spri_value *value) {
    const char *unit = cell.end - 1;
    const char *middle = spri_parse_real(cell.at, unit, single, &value->parts[0]);
    if (middle == unit) {
        *value = (spri_value){.parts = {0, value->parts[0]}};
        return true;
    }
    return middle && (*middle == '+' || *middle == '-') &&
           spri_parse_real(middle, unit, single, &value->parts[1]) == unit;
}

static bool is_number(spri_text cell, spr_type type, bool single, spri_value *value) {
    if (type == SPR_COMPLEX_F64 && spri_is_complex_cell(cell))
        return is_complex(cell, single, value);
    double real;
    if (spri_parse_real(cell.at, cell.end, single && type != SPR_I64, &real) != cell.end)
        return false;
    if (type != SPR_I64) {
        *value = (spri_value){.parts = {real, 0}};
        return true;
    }
    /* NumPy and pandas write whole numbers as 3.0 or 3.000e+00. */
    if (real != trunc(real) || fabs(real) >= 0x1p53)
        return false;
    value->integer = (int64_t)real;
    return true;
}

spr_status spri_parse_cell(spri_text cell, spri_dialect dialect, spr_type type, bool single,
                           spri_value *value, spr_error *error) {
    spri_text number = unwrapped(cell);
    const size_t length = spri_text_length(number);
    if (type == SPR_I64 && spri_parse_integer(number.at, number.end, &value->integer) == number.end)
        return SPR_OK;
    const bool has_comma = memchr(number.at, ',', length);
    if (dialect.decimal_mark == '.' ? has_comma
                                    : dialect.decimal_mark == ',' && memchr(number.at, '.', length))
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "'%s' is not a number with a decimal %s; " SPRI_SET(
                             "decimal_mark", "%s") " sets the other mark",
                         spri_excerpt_of(cell).text, has_comma ? "point" : "comma",
                         has_comma ? "comma" : "point");
    char copy[MAX_NUMBER];
    if (has_comma && length <= sizeof copy) {
        for (size_t i = 0; i < length; i++)
            copy[i] = (char)(number.at[i] == ',' ? '.' : number.at[i]);
        number = (spri_text){copy, copy + length};
    }
    if (is_number(number, type, single, value))
        return SPR_OK;
    const char *remedy = "";
    if (error && type == SPR_I64 && is_number(number, SPR_F64, false, value) &&
        value->parts[0] != trunc(value->parts[0]))
        remedy = "; " SPRI_SET("type", "f64") " reads fractions";
    else if (error && spri_is_complex_cell(number) && is_complex(number, false, value))
        remedy = "; " SPRI_SET("type", "cf64") " reads complex numbers";
    return SPRI_FAIL(error, SPR_ERROR_PARSE, "'%s' is not %s%s", spri_excerpt_of(cell).text,
                     type == SPR_I64 ? "a 64-bit integer"
                     : single        ? "a number that fits f32"
                                     : "a number that fits f64",
                     remedy);
}

void spri_observe_cell(spri_evidence *evidence, spri_text cell) {
    evidence->is_complex |= spri_is_complex_cell(cell);
    int64_t integer = 0;
    if (spri_parse_integer(cell.at, cell.end, &integer) != cell.end)
        evidence->has_other_number |= cell.at < cell.end;
    else if (!evidence->inexact.at && !spri_is_exact_as_double(integer))
        evidence->inexact = cell;
    if (cell.at < cell.end && (*cell.at == '-' || *cell.at == '+'))
        cell.at++;
    const char *comma = memchr(cell.at, ',', spri_text_length(cell));
    evidence->point |= memchr(cell.at, '.', spri_text_length(cell)) != NULL;
    if (!comma)
        return;
    if (comma > cell.at && comma - cell.at <= 3 && *cell.at != '0' && cell.end - comma == 4)
        evidence->ambiguous = cell;
    else
        evidence->comma = true;
}

/* Semicolons between cells are how spreadsheets make room for decimal commas. */
static spr_status settle_mark(const spri_evidence *evidence, char given, spri_dialect *dialect,
                              spr_error *error) {
    const bool semicolons = dialect->separator == ';';
    if (given)
        dialect->decimal_mark = given;
    else if (evidence->comma || (semicolons && evidence->ambiguous.at))
        dialect->decimal_mark = ',';
    else if (evidence->ambiguous.at && !evidence->point)
        return SPRI_FAIL(error, SPR_ERROR_PARSE,
                         "the comma in '%s' may mark decimals or thousands; " SPRI_SET(
                             "decimal_mark", "comma") " says it marks decimals",
                         spri_excerpt_of(evidence->ambiguous).text);
    else
        dialect->decimal_mark = semicolons && !evidence->point ? 0 : '.';
    return SPR_OK;
}

spr_status spri_settle_numbers(spri_reader *reader, const spri_evidence *evidence,
                               spri_dialect *dialect, spr_type *type) {
    const spr_type wanted = reader->options.type;
    const bool needs_integers =
        wanted == SPR_TYPE_AUTO && evidence->inexact.at && !evidence->has_other_number;
    if (*type != SPR_I64)
        *type = spri_is_integer(wanted) || needs_integers         ? SPR_I64
                : spri_is_complex(wanted) || evidence->is_complex ? SPR_COMPLEX_F64
                                                                  : SPR_F64;
    if (evidence->inexact.at && *type == SPR_F64 && wanted == SPR_TYPE_AUTO)
        SPRI_TRY(spri_note(reader,
                           "integers such as %s were rounded to f64, as others are fractions",
                           spri_excerpt_of(evidence->inexact).text));
    return settle_mark(evidence, reader->options.decimal_mark, dialect, reader->error);
}

spr_status spri_peek_sample(spri_input *input, spri_text *sample, spr_error *error) {
    SPRI_TRY(spri_input_peek(input, SPRI_WINDOW, sample, error));
    if (spri_text_length(*sample) < SPRI_WINDOW)
        return SPR_OK;
    sample->end = memrchr(sample->at, '\n', SPRI_WINDOW);
    if (!sample->end)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "line %" PRId64 ": no end within %d bytes",
                         input->lines_taken + 1, SPRI_WINDOW);
    return SPR_OK;
}
