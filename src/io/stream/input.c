#include "io/stream/input.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { LEAST_PULL = 1 << 16 };

spr_source spr_from_path(const char *path) {
    return (spr_source){.name = path};
}

/* A source with neither stream nor data is a path, so a missing one must not look like that. */
spr_source spr_from_stream(FILE *stream, const char *name) {
    return (spr_source){.name = !stream ? NULL : name ? name : "stream", .stream = stream};
}

spr_source spr_from_memory(const void *data, size_t bytes, const char *name) {
    if (!data && bytes > 0)
        return (spr_source){0};
    return (spr_source){.name = name ? name : "memory", .data = data ? data : "", .bytes = bytes};
}

typedef struct source_input {
    spri_input base;
    spr_source source;
    bool owns_stream;
} source_input;

static spr_status pull_source(spri_input *input, char *to, size_t room, size_t *got,
                              spr_error *error) {
    const spr_source *source = &((source_input *)input)->source;
    if (source->data) {
        *got = (size_t)spri_min((int64_t)room, input->size - input->pulled);
        memcpy(to, (const char *)source->data + input->pulled, *got);
        return SPR_OK;
    }
    *got = fread(to, 1, room, source->stream);
    if (ferror(source->stream))
        return SPRI_FAIL_SYSTEM(error, errno, "cannot read");
    return SPR_OK;
}

static void close_source(spri_input *input) {
    const source_input *self = (source_input *)input;
    if (self->owns_stream)
        fclose(self->source.stream);
}

spr_status spri_input_push(spri_input **top, size_t bytes, spri_pull_fn pull, spr_error *error) {
    spri_input *input = spri_new(bytes + SPRI_WINDOW, error);
    if (!input)
        return SPR_ERROR_MEMORY;
    *input = (spri_input){.pull = pull, .below = *top, .size = -1, .window = (char *)input + bytes};
    *top = input;
    return SPR_OK;
}

spr_status spri_input_open(spr_source source, spri_input **input, spr_error *error) {
    SPRI_TRY(spri_input_push(input, sizeof(source_input), pull_source, error));
    source_input *self = (source_input *)*input;
    self->source = source;
    self->base.close = close_source;
    if (source.data)
        self->base.size = (int64_t)source.bytes;
    if (source.data || source.stream)
        return SPR_OK;
    self->source.stream = fopen(source.name, "rbe");
    self->owns_stream = self->source.stream != NULL;
    struct stat facts;
    if (!self->owns_stream || fstat(fileno(self->source.stream), &facts) != 0)
        return SPRI_FAIL_SYSTEM(error, errno, "cannot open");
    if (S_ISDIR(facts.st_mode))
        return SPRI_FAIL_SYSTEM(error, EISDIR, "this is a folder, not a file");
    if (S_ISREG(facts.st_mode) && facts.st_size > 0)
        self->base.size = facts.st_size;
    return SPR_OK;
}

void spri_input_close(spri_input **top, const spri_input *keep) {
    while (*top != keep) {
        spri_input *input = *top;
        *top = input->below;
        if (input->close)
            input->close(input);
        free(input);
    }
}

static spr_status pull(spri_input *input, char *to, size_t room, size_t *got, spr_error *error) {
    *got = 0;
    if (!input->ended)
        SPRI_TRY(input->pull(input, to, room, got, error));
    input->ended = *got == 0;
    input->pulled += (int64_t)*got;
    return SPR_OK;
}

spr_status spri_input_peek(spri_input *input, size_t wanted, spri_text *ahead, spr_error *error) {
    if (input->end - input->begin < wanted && !input->ended) {
        memmove(input->window, input->window + input->begin, input->end - input->begin);
        input->end -= input->begin;
        input->begin = 0;
        while (input->end < wanted && !input->ended) {
            size_t got;
            SPRI_TRY(pull(input, input->window + input->end,
                          (size_t)spri_max((int64_t)wanted, LEAST_PULL) - input->end, &got, error));
            input->end += got;
        }
    }
    *ahead = (spri_text){input->window + input->begin, input->window + input->end};
    return SPR_OK;
}

spr_status spri_input_read(spri_input *input, void *to, size_t room, size_t *got,
                           spr_error *error) {
    *got = (size_t)spri_min((int64_t)room, (int64_t)(input->end - input->begin));
    memcpy(to, input->window + input->begin, *got);
    input->begin += *got;
    while (*got < room && !input->ended) {
        size_t more;
        SPRI_TRY(pull(input, (char *)to + *got, room - *got, &more, error));
        *got += more;
    }
    return SPR_OK;
}

spr_status spri_input_peek_line(spri_input *input, spri_text *line, spr_error *error) {
    SPRI_TRY(spri_input_peek(input, 0, line, error));
    if (!memchr(line->at, '\n', spri_text_length(*line)))
        SPRI_TRY(spri_input_peek(input, SPRI_WINDOW, line, error));
    const char *newline = memchr(line->at, '\n', spri_text_length(*line));
    if (newline)
        line->end = newline;
    else if (spri_text_length(*line) == SPRI_WINDOW)
        return SPRI_FAIL(error, SPR_ERROR_PARSE, "line %" PRId64 ": no end within %d bytes",
                         input->lines_taken + 1, SPRI_WINDOW);
    else if (line->at == line->end)
        *line = (spri_text){NULL, NULL};
    return SPR_OK;
}

spr_status spri_input_take_line(spri_input *input, spri_text *line, spr_error *error) {
    SPRI_TRY(spri_input_peek_line(input, line, error));
    if (!line->at)
        return SPR_OK;
    input->begin += spri_text_length(*line);
    input->begin += input->begin < input->end;
    input->lines_taken++;
    while (line->end > line->at && line->end[-1] == '\r')
        line->end--;
    return SPR_OK;
}

spr_status spri_input_drain(spri_input *input, spr_error *error) {
    for (; input->below; input = input->below) {
        for (size_t got; !input->ended;)
            SPRI_TRY(pull(input, input->window, SPRI_WINDOW, &got, error));
        input->begin = input->end;
    }
    return SPR_OK;
}

double spri_input_fraction(const spri_input *input) {
    while (input->below)
        input = input->below;
    return input->size > 0 ? (double)spri_min(input->pulled, input->size) / (double)input->size
                           : -1;
}
