#include "io/text/fields.h"

spri_text spri_take_word(spri_text *line) {
    spri_skip_blanks(line);
    const char *first = line->at;
    while (line->at < line->end && !spri_is_blank(*line->at))
        line->at++;
    return (spri_text){first, line->at};
}

spri_text spri_take_line(spri_text *text) {
    const char *newline = memchr(text->at, '\n', spri_text_length(*text));
    const spri_text line = {text->at, newline ? newline : text->end};
    text->at = newline ? newline + 1 : text->end;
    return line;
}

int spri_count_words(spri_text line) {
    int count = 0;
    for (; spri_skip_blanks(&line) && *line.at != '%'; count++)
        spri_take_word(&line);
    return count;
}

bool spri_text_is(spri_text text, const char *word) {
    for (; text.at < text.end && *word; text.at++, word++)
        if ((*text.at >= 'A' && *text.at <= 'Z' ? *text.at - 'A' + 'a' : *text.at) != *word)
            return false;
    return text.at == text.end && !*word;
}

bool spri_text_is_one_of(spri_text text, const char *blank_separated_words) {
    spri_text words = {blank_separated_words, strchr(blank_separated_words, 0)};
    while (spri_skip_blanks(&words))
        if (spri_text_is(text, spri_excerpt_of(spri_take_word(&words)).text))
            return true;
    return false;
}

spri_excerpt spri_excerpt_of(spri_text text) {
    spri_excerpt excerpt = {{0}};
    const size_t room = sizeof excerpt.text - sizeof "...";
    size_t length = 0;
    for (; text.at < text.end && length < room; text.at++)
        excerpt.text[length++] =
            (char)(*text.at >= ' ' && *text.at <= '~' && *text.at != '`' ? *text.at : '?');
    if (text.at < text.end)
        memcpy(excerpt.text + length, "...", sizeof "...");
    return excerpt;
}

void spri_explain_word(spri_text line, const char *what, spr_error *error) {
    if (spri_skip_blanks(&line))
        spri_error_set(error, SPR_ERROR_PARSE, "'%s' is not %s",
                       spri_excerpt_of(spri_take_word(&line)).text, what);
    else
        spri_error_set(error, SPR_ERROR_PARSE, "the line ends where %s should be", what);
}

spr_status spri_check_count(int64_t count, const char *what, spr_error *error) {
    if (count < 0 || count > INT64_MAX / 64)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "%" PRId64 " cannot be %s", count, what);
    return SPR_OK;
}

spr_status spri_take_count(spri_text *line, const char *what, int64_t *count, spr_error *error) {
    SPRI_TRY(spri_take_integer(line, what, count, error));
    return spri_check_count(*count, what, error);
}

spr_status spri_on_line(int64_t number, spr_status status, spr_error *error) {
    if (status != SPR_OK)
        spri_error_prefix(error, "line %" PRId64, number);
    return status;
}
