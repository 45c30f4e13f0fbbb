/* Streams of bytes. A decoder is an input that reads from another. */
#ifndef SPRI_IO_STREAM_INPUT_H
#define SPRI_IO_STREAM_INPUT_H

#include "core/buffer.h"
#include "spreorder/io.h"

/* How much can be looked at before it is taken; also the longest line of a header. */
enum { SPRI_WINDOW = 1 << 20 };

typedef struct spri_text {
    const char *at;
    const char *end;
} spri_text;

typedef struct spri_input spri_input;

/* Gives up to `room` bytes; none means the end. */
typedef spr_status (*spri_pull_fn)(spri_input *input, char *to, size_t room, size_t *got,
                                   spr_error *error);

/* Each kind of input begins with this. */
struct spri_input {
    spri_pull_fn pull;
    void (*close)(spri_input *input); /* may be NULL */
    spri_input *below;
    int64_t size; /* -1 if unknown */
    int64_t pulled;
    int64_t lines_taken;
    bool ended;
    char *window; /* bytes pulled but not yet taken lie in [begin, end) */
    size_t begin;
    size_t end;
};

/* Puts a zeroed input of `bytes` on top of `*top`, which may be NULL. */
spr_status spri_input_push(spri_input **top, size_t bytes, spri_pull_fn pull, spr_error *error);

spr_status spri_input_open(spr_source source, spri_input **input, spr_error *error);

/* Closes `*top` and those below it, down to but not including `keep`. */
void spri_input_close(spri_input **top, const spri_input *keep);

/* The bytes ahead, without taking them: at least `wanted` unless the input ends first. */
spr_status spri_input_peek(spri_input *input, size_t wanted, spri_text *ahead, spr_error *error);

/* Fills `to` unless the input ends first. */
spr_status spri_input_read(spri_input *input, void *to, size_t room, size_t *got, spr_error *error);

/* The offset of the next byte to be taken. */
static inline int64_t spri_input_position(const spri_input *input) {
    return input->pulled - (int64_t)(input->end - input->begin);
}

/* The next line, without its ending, valid until the next call. `line->at` is NULL at the end. */
spr_status spri_input_peek_line(spri_input *input, spri_text *line, spr_error *error);
spr_status spri_input_take_line(spri_input *input, spri_text *line, spr_error *error);

/* Reads every layer to its end, so that each checks its checksum. */
spr_status spri_input_drain(spri_input *input, spr_error *error);

/* Of the bottom layer; negative if unknown. */
double spri_input_fraction(const spri_input *input);

static inline size_t spri_text_length(spri_text text) {
    return (size_t)(text.end - text.at);
}

static inline bool spri_text_starts(spri_text text, const char *bytes, size_t length) {
    return spri_text_length(text) >= length && memcmp(text.at, bytes, length) == 0;
}

static inline bool spri_same_text(spri_text a, spri_text b) {
    return spri_text_length(a) == spri_text_length(b) &&
           spri_text_starts(a, b.at, spri_text_length(b));
}

#endif
