#include "escape.h"

#include <iconv.h>
#include <resolv.h>
#include <stdbool.h>
#include <string.h>
#include <wchar.h>

typedef void (*put_ascii_fn)(FILE *stream, int character);

/* Decoding into room for one character shows whether the next is valid, and its length. */
static void put_text(FILE *stream, const char *text, put_ascii_fn put_ascii) {
    iconv_t decoder = iconv_open("WCHAR_T", "UTF-8");
    for (size_t left = strlen(text); left > 0;) {
        wchar_t character = 0;
        char *next = (char *)text, *to = (char *)&character;
        size_t room = sizeof character;
        iconv(decoder, &next, &left, &to, &room);
        if (next == text || character > 0x10ffff)
            fputs("\xef\xbf\xbd", stream);
        else if (character < 0x80)
            put_ascii(stream, (int)character);
        else
            fwrite(text, 1, (size_t)(next - text), stream);
        left -= next == text;
        text = next + (next == text);
    }
    iconv_close(decoder);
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

void put_shell_word(FILE *stream, const char *text) {
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/-_.,:=";
    const bool is_plain = *text && !text[strspn(text, PLAIN)];
    fputs(is_plain ? "" : "'", stream);
    for (const char *at = text; *at; at++)
        if (*at == '\'')
            fputs("'\\''", stream);
        else
            fputc(*at, stream);
    fputs(is_plain ? "" : "'", stream);
}

void put_base64(FILE *stream, const void *data, size_t bytes) {
    enum { PIECE = 3 << 8 };
    char digits[PIECE / 3 * 4 + 1];
    for (const unsigned char *at = data, *end = at + bytes; at < end; at += PIECE) {
        b64_ntop(at, end - at < PIECE ? (size_t)(end - at) : PIECE, digits, sizeof digits);
        fputs(digits, stream);
    }
}
