/* Turning text, however it was saved, into UTF-8 with newlines. */
#include "io/stream/layers.h"

#include <errno.h>
#include <iconv.h>

typedef struct utf16_input {
    spri_input base;
    iconv_t converter;
    char converted[1 << 12]; /* so that a caller may ask for less than a character */
    size_t begin;
    size_t end;
} utf16_input;

static spr_status pull_utf16(spri_input *input, char *to, size_t room, size_t *got,
                             spr_error *error) {
    utf16_input *self = (utf16_input *)input;
    if (self->begin == self->end) {
        spri_text ahead;
        SPRI_TRY(spri_input_peek(input->below, sizeof self->converted, &ahead, error));
        char *from = (char *)ahead.at;
        char *next = self->converted;
        size_t left =
            (size_t)spri_min((int64_t)spri_text_length(ahead), sizeof self->converted / 2);
        size_t free_bytes = sizeof self->converted;
        iconv(self->converter, &from, &left, &next, &free_bytes);
        if (next == self->converted && left > 0)
            return SPRI_FAIL(error, SPR_ERROR_PARSE, "the UTF-16 text is damaged or cut short");
        input->below->begin += (size_t)(from - ahead.at);
        self->begin = 0;
        self->end = (size_t)(next - self->converted);
    }
    *got = (size_t)spri_min((int64_t)room, (int64_t)(self->end - self->begin));
    memcpy(to, self->converted + self->begin, *got);
    self->begin += *got;
    return SPR_OK;
}

static void close_utf16(spri_input *input) {
    iconv_close(((utf16_input *)input)->converter);
}

static spr_status push_utf16(spri_input **top, spr_error *error) {
    SPRI_TRY(spri_input_push(top, sizeof(utf16_input), pull_utf16, error));
    utf16_input *self = (utf16_input *)*top;
    self->converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)self->converter == -1)
        return SPRI_FAIL(error, SPR_ERROR_UNSUPPORTED, "cannot decode UTF-16: %s", strerror(errno));
    self->base.close = close_utf16;
    return SPR_OK;
}

static spr_status pull_with_newlines(spri_input *input, char *to, size_t room, size_t *got,
                                     spr_error *error) {
    SPRI_TRY(spri_input_read(input->below, to, room, got, error));
    for (size_t i = 0; i < *got; i++)
        if (to[i] == '\r')
            to[i] = '\n';
    return SPR_OK;
}

spr_status spri_push_text_decoders(spri_input **top, spr_error *error) {
    spri_text head;
    SPRI_TRY(spri_input_peek(*top, SPRI_WINDOW, &head, error));
    if (spri_text_starts(head, "\xff\xfe", 2) || spri_text_starts(head, "\xfe\xff", 2))
        SPRI_TRY(push_utf16(top, error));
    else if (spri_text_starts(head, "\xef\xbb\xbf", 3))
        (*top)->begin += 3;
    SPRI_TRY(spri_input_peek(*top, SPRI_WINDOW, &head, error));
    const size_t length = spri_text_length(head);
    if (!memchr(head.at, '\n', length) && length > 1 && memchr(head.at, '\r', length - 1))
        return spri_input_push(top, sizeof **top, pull_with_newlines, error);
    return SPR_OK;
}
