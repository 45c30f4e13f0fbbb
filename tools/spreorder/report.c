#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { INDENT = 2, VALUE_COLUMN = 24, JSON_DIGITS = 17 };

bool report_begin(report *out, bool json) {
    *out = (report){.json = json, .is_first = true, .depth = json};
    out->stream = open_memstream(&out->text, &out->length);
    if (out->stream && json)
        fputc('{', out->stream);
    return out->stream != NULL;
}

bool report_end(report *out, FILE *stream) {
    if (!out->stream)
        return true;
    if (out->json)
        fputs("\n}\n", out->stream);
    bool printed = fclose(out->stream) == 0;
    if (stream)
        printed = printed && fputs(out->text, stream) >= 0 && fflush(stream) == 0;
    free(out->text);
    return printed;
}

static void put_key(report *out, const char *key) {
    const int indent = INDENT * out->depth;
    if (!out->json)
        fprintf(out->stream, "%*s%-*s ", indent, "", VALUE_COLUMN - indent - 1, key);
    else
        fprintf(out->stream, "%s\n%*s", out->is_first ? "" : ",", indent, "");
    if (out->json && key)
        fprintf(out->stream, "\"%s\": ", key);
    out->is_first = false;
}

static void put_plain(report *out, const char *key, const char *value) {
    put_key(out, key);
    fprintf(out->stream, out->json ? "%s" : "%s\n", value ? value : out->json ? "null" : "-");
}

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

static void put_json_string(FILE *stream, const char *value) {
    fputc('"', stream);
    for (const unsigned char *at = (const unsigned char *)value; *at;) {
        const int length = character_length(at);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (*at < ' ')
            fprintf(stream, "\\u%04x", *at);
        else
            fprintf(stream, "%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", length,
                    (const char *)at);
        at += length ? length : 1;
    }
    fputc('"', stream);
}

void report_text(report *out, const char *key, const char *value) {
    if (!out->json || !value) {
        put_plain(out, key, value);
        return;
    }
    put_key(out, key);
    put_json_string(out->stream, value);
}

void report_count(report *out, const char *key, int64_t value) {
    char text[24];
    snprintf(text, sizeof text, "%" PRId64, value);
    put_plain(out, key, value < 0 ? NULL : text);
}

void report_real(report *out, const char *key, double value, int digits) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", out->json ? JSON_DIGITS : digits, value);
    put_plain(out, key, out->json && !isfinite(value) ? NULL : text);
}

void report_open(report *out, const char *key, char bracket) {
    if (out->json) {
        put_key(out, key);
        fputc(bracket, out->stream);
    } else if (key) {
        fprintf(out->stream, "%*s%s\n", INDENT * out->depth, "", key);
    }
    out->depth++;
    out->is_first = true;
}

void report_close(report *out, char bracket) {
    out->depth--;
    if (out->json)
        fprintf(out->stream, "\n%*s%c", INDENT * out->depth, "", bracket);
    out->is_first = false;
}
