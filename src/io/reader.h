/* What the reader of a file format is given, and what it leaves. */
#ifndef SPRI_IO_READER_H
#define SPRI_IO_READER_H

#include "core/progress.h"
#include "io/entries.h"
#include "io/metadata.h"
#include "io/stream/input.h"

typedef struct spri_reader {
    spr_context *context; /* a host */
    spr_read_options options;
    spri_progress progress;
    spr_error *error;
    spri_input *input;
    const char *path; /* of the bottom input, if that is a regular file */
    bool wants_array;
    /* A format's reader sets one of these two. */
    spr_matrix *matrix;
    spr_array *array;
    spr_metadata found;
} spri_reader;

spr_status spri_read_matrix_market(spri_reader *reader);
spr_status spri_read_edge_list(spri_reader *reader);
spr_status spri_read_edge_array(spri_reader *reader); /* an .npy */
spr_status spri_read_dimacs(spri_reader *reader);
spr_status spri_read_metis(spri_reader *reader);
spr_status spri_read_harwell_boeing(spri_reader *reader);
spr_status spri_read_npy(spri_reader *reader);
spr_status spri_read_petsc(spri_reader *reader);
spr_status spri_read_mat(spri_reader *reader);
spr_status spri_read_text_array(spri_reader *reader);

/* The input is an archive at the member `name`, the first of an .npz. */
spr_status spri_read_npz(spri_reader *reader, const char *name);

bool spri_looks_like_matrix_market(spri_text head);
bool spri_looks_like_harwell_boeing(spri_text head);
bool spri_looks_like_dimacs(spri_text head);
bool spri_looks_like_mat(spri_text head);
bool spri_looks_like_petsc(spri_text head);

/* Whether the first row of numbers has just one. */
bool spri_looks_like_vector(spri_text head);

/* verbatim.c. Runs the reader of an array, and keeps the bytes that it read if the options ask. */
spr_status spri_read_verbatim(spri_reader *reader, spr_status (*read)(spri_reader *reader));

/* These read an input whose compression has been removed: a file in any format, or an archive. */
spr_status spri_read_plain(spri_reader *reader, const char *name);
spr_status spri_read_archive(spri_reader *reader);

/* Refuses options that name another format than a binary file's signature does. */
spr_status spri_check_given_format(const spri_reader *reader, spr_format format);

/* Records the file's format, and refuses the options that would have no effect on it. */
spr_status spri_begin_format(spri_reader *reader, spr_format format);

static inline bool spri_has_base(const spr_read_options *options) {
    return options->index_base >= 0;
}

/* Whether the caller asks for the right-hand side that a matrix file holds. */
static inline bool spri_wants_own_b(const spr_read_options *options) {
    return options->member && (!strcmp(options->member, "*_b") || !strcmp(options->member, "b"));
}

/* Tells the caller of an assumption, and of the option that changes it. */
spr_status spri_note(spri_reader *reader, const char *format, ...) SPRI_PRINTF(2);

/* Frees what a format's reader left. */
void spri_discard_result(spri_reader *reader);

/* Refuses a size that `entries` do too little to back, as it would cost memory all the same. */
spr_status spri_check_dimension(const spri_reader *reader, double size, int64_t entries,
                                const char *advice);

/* Mirrors the reader's matrix, if the options say that it is one triangle. */
spr_status spri_complete_triangle(spri_reader *reader);

/* Keeps one line of comment, given without its marker. */
spr_status spri_keep_comment(spri_reader *reader, spri_text comment);

/* Takes the next line that is neither blank nor a comment, keeping the comments. */
spr_status spri_take_header_line(spri_reader *reader, const char *what, spri_text *line);

#endif
