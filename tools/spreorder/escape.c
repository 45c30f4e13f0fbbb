#include "escape.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* The length of the valid UTF-8 character at `text`, or 0. */
static int character_length(const unsigned char *text) {
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    const int length = *text < 0x80   ? 1
                       : *text < 0xc0 ? 0
                       : *text < 0xe0 ? 2
                       : *text < 0xf0 ? 3
                                      : 4;
    uint32_t code = *text & (0xffU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code < LEAST[length] || code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? 0
                                                                                         : length;
}

typedef void (*put_ascii_fn)(FILE *stream, int character);

static void put_text(FILE *stream, const char *text, put_ascii_fn put_ascii) {
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        const int length = character_length(at);
        if (length == 0)
            fputs("\xef\xbf\xbd", stream);
        else if (length == 1)
            put_ascii(stream, *at);
        else
            fwrite(at, 1, (size_t)length, stream);
        at += length ? length : 1;
    }
}

static void put_as_it_is(FILE *stream, int character) {
    fputc(character, stream);
}

void put_utf8_text(FILE *stream, const char *text) {
    put_text(stream, text, put_as_it_is);
}

static void put_in_html(FILE *stream, int character) {
    if (strchr("&<>\"'", character))
        fprintf(stream, "&#%d;", character);
    else
        fputc(character >= ' ' || character == '\n' || character == '\t' ? character : '?', stream);
}

void put_html_text(FILE *stream, const char *text) {
    put_text(stream, text, put_in_html);
}

static void put_in_csv(FILE *stream, int character) {
    fprintf(stream, "%s%c", character == '"' ? "\"" : "", character);
}

/* A spreadsheet would run a cell that starts like a formula, unless an apostrophe leads. */
void put_csv_text(FILE *stream, const char *text) {
    fputs(*text && strchr("=+-@\t\r", *text) ? "\"'" : "\"", stream);
    put_text(stream, text, put_in_csv);
    fputc('"', stream);
}

static void put_in_terminal(FILE *stream, int character) {
    fputc(character < ' ' || character == 0x7f ? '?' : character, stream);
}

void put_terminal_text(FILE *stream, const char *text) {
    put_text(stream, text, put_in_terminal);
}

static const char BASE64[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void put_shell_word(FILE *stream, const char *text) {
    bool is_plain = *text;
    for (const char *at = text; *at; at++)
        is_plain = is_plain && (strchr(BASE64, *at) || strchr("-_.,:=", *at));
    fputs(is_plain ? "" : "'", stream);
    for (const char *at = text; *at; at++)
        if (*at == '\'')
            fputs("'\\''", stream);
        else
            fputc(*at, stream);
    fputs(is_plain ? "" : "'", stream);
}

void put_base64(FILE *stream, const void *data, size_t bytes) {
    const unsigned char *from = data;
    for (size_t at = 0; at < bytes; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++)
            bits = bits << 8 | (at + i < bytes ? from[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc(at + i <= bytes ? BASE64[bits >> (18 - 6 * i) & 63] : '=', stream);
    }
}
