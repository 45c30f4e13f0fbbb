/* Taking a line apart. Messages name the cause; the caller puts the line's number in front. */
#ifndef SPRI_IO_TEXT_FIELDS_H
#define SPRI_IO_TEXT_FIELDS_H

#include "io/entries.h"
#include "io/stream/input.h"
#include "io/text/number.h"

static inline bool spri_is_blank(char c) {
    return c == ' ' || c == '\t' || c == '\r' || c == '\f' || c == '\v';
}

/* Returns whether anything is left. */
static inline bool spri_skip_blanks(spri_text *line) {
    while (line->at < line->end && spri_is_blank(*line->at))
        line->at++;
    return line->at < line->end;
}

/* Takes the blanks that start a line, and then the % or # if it is a comment. */
static inline bool spri_take_comment_mark(spri_text *line) {
    const bool is_comment = spri_skip_blanks(line) && (*line->at == '%' || *line->at == '#');
    line->at += is_comment;
    return is_comment;
}

/* Takes the next blank-separated word, which is empty at the end of the line. */
spri_text spri_take_word(spri_text *line);

/* Takes the next line of a longer text. */
spri_text spri_take_line(spri_text *text);

int spri_count_words(spri_text line);

/* In any letter case. */
bool spri_text_is(spri_text text, const char *word);
bool spri_text_is_one_of(spri_text text, const char *blank_separated_words);

/* The start of a text, safe to print. It has no backquotes, as those mark options in messages. */
typedef struct spri_excerpt {
    char text[48];
} spri_excerpt;
spri_excerpt spri_excerpt_of(spri_text text);

/* Says why the next word is not `what`, such as "a row index". */
void spri_explain_word(spri_text line, const char *what, spr_error *error);

/* Takes a number that ended at `stop`, if that is also the end of its word. */
static inline spr_status spri_accept(spri_text *line, const char *stop, const char *what,
                                     spr_error *error) {
    if (!stop || (stop < line->end && !spri_is_blank(*stop))) {
        spri_explain_word(*line, what, error);
        return SPR_ERROR_PARSE;
    }
    line->at = stop;
    return SPR_OK;
}

static inline spr_status spri_take_integer(spri_text *line, const char *what, int64_t *value,
                                           spr_error *error) {
    spri_skip_blanks(line);
    return spri_accept(line, spri_parse_integer(line->at, line->end, value), what, error);
}

/* An index from 1 to `limit`, returned counting from 0. */
static inline spr_status spri_take_index(spri_text *line, const char *what, int64_t limit,
                                         int64_t *index, spr_error *error) {
    SPRI_TRY(spri_take_integer(line, what, index, error));
    if (*index < 1 || *index > limit)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "%" PRId64 " is %s outside 1 to %" PRId64, *index,
                         what, limit);
    --*index;
    return SPR_OK;
}

/* A size in a header. */
spr_status spri_check_count(int64_t count, const char *what, spr_error *error);
spr_status spri_take_count(spri_text *line, const char *what, int64_t *count, spr_error *error);

/* A value of a list's type. With `single`, real parts are rounded to floats. */
static inline spr_status spri_take_value(spri_text *line, spr_type type, bool single,
                                         spri_value *value, spr_error *error) {
    if (type == SPR_I64)
        return spri_take_integer(line, "a 64-bit integer", &value->integer, error);
    for (int part = 0; part < (type == SPR_PATTERN ? 0 : type == SPR_F64 ? 1 : 2); part++) {
        spri_skip_blanks(line);
        SPRI_TRY(spri_accept(line,
                             spri_parse_real(line->at, line->end, single, &value->parts[part]),
                             part     ? "an imaginary part"
                             : single ? "a number that fits f32"
                                      : "a number that fits f64",
                             error));
    }
    return SPR_OK;
}

/* Only a % comment may follow. */
static inline spr_status spri_expect_end(spri_text line, spr_error *error) {
    if (!spri_skip_blanks(&line) || *line.at == '%')
        return SPR_OK;
    return SPRI_FAIL(error, SPR_ERROR_PARSE, "one field too many: '%s'",
                     spri_excerpt_of(spri_take_word(&line)).text);
}

/* Puts the line's number in front of a failure's message. Returns `status`. */
spr_status spri_on_line(int64_t number, spr_status status, spr_error *error);

#endif
